#include <algorithm>
#include <memory_resource>
#include <numeric>
#include <throng/core/thread_pool.hpp>
#include <throng/matching.hpp>
#include "common/bench.hpp"
#include "common/metered_memory.hpp"
#include "matching/workloads.hpp"

namespace {

using bench::Assignment;
using bench::Family;

void time_match(benchmark::State& state, const Assignment& problem, const auto& costs,
                throng::ExecutorRef executor = {}) {
  const auto capacities = problem.capacities();
  bench::MeteredMemory memory;
  for (auto _ : state) {
    state.counters["answer"] = throng::match(costs, capacities, {&memory, executor})->cost;
  }
  state.counters["peak MB"] = static_cast<double>(memory.peak) / 1e6;
}

void time_points(benchmark::State& state, const Assignment& problem, throng::ExecutorRef executor) {
  const auto from = problem.points(true);
  const auto to = problem.points(false);
  time_match(state, problem,
             problem.family == Family::box_to_blade ? throng::squared_distances(from, to)
                                                    : throng::distances(from, to),
             executor);
}

void time_function(benchmark::State& state, const Assignment& problem) {
  const auto from = problem.points(true);
  const auto to = problem.points(false);
  const auto cost = [&](std::size_t i, std::size_t j) { return throng::length(from[i] - to[j]); };
  time_match(state, problem, throng::cost_function(from.size(), to.size(), cost));
}

/// Each row has twenty random candidates.
void time_lists(benchmark::State& state, const Assignment& problem) {
  std::vector<std::size_t> starts{0};
  std::vector<int> candidates;
  std::vector<double> costs;
  for (throng::Random random; std::ssize(starts) <= problem.rows; starts.push_back(costs.size())) {
    for (int entry = 0; entry < 20; ++entry) {
      candidates.push_back(random.below(problem.columns));
      costs.push_back(random.uniform());
    }
  }
  time_match(
      state, problem,
      throng::SparseCosts{static_cast<std::size_t>(problem.columns), starts, candidates, costs});
}

struct Edit {
  bool of_rows;
  bool redrawn;  ///< Or else a point moves by up to a hundredth of the world's width.

  /// Changes one line in a hundred, and returns which.
  std::vector<int> apply(const Assignment& problem, std::vector<throng::Vec3f>& moving,
                         const std::vector<throng::Vec3f>& fixed, std::vector<double>& cells,
                         throng::Random& random) const {
    const auto fresh = problem.points(of_rows, random.bits());
    std::vector<int> changed;
    while (changed.size() < moving.size() / 100) {
      const std::size_t line = random.below(moving.size());
      changed.push_back(static_cast<int>(line));
      const throng::Vec3f step{random.uniform(-0.01F, 0.01F), random.uniform(-0.01F, 0.01F), 0};
      moving[line] = redrawn ? fresh[line] : moving[line] + step;
      for (std::size_t other = 0; other < fixed.size(); ++other) {
        cells[of_rows ? line * fixed.size() + other : other * moving.size() + line] =
            problem.is_drawn() ? problem.draw(random) : problem.cost(moving[line], fixed[other]);
      }
    }
    return changed;
  }
};

void time_resolves(benchmark::State& state, const Assignment& problem, Edit edit, bool warm) {
  auto cells = problem.cells();
  auto moving = problem.points(edit.of_rows);
  const auto fixed = problem.points(!edit.of_rows);
  const auto capacities = problem.capacities();
  throng::MatchSolver solver;
  solver.solve(problem.matrix(cells.data()), {.capacities = capacities}).value();
  throng::Random random(1);
  for (auto _ : state) {
    state.PauseTiming();
    const auto changed = edit.apply(problem, moving, fixed, cells, random);
    throng::MatchOptions options{.capacities = capacities};
    if (warm) {
      (edit.of_rows ? options.changes.emplace().rows : options.changes.emplace().columns) = changed;
    }
    state.ResumeTiming();
    solver.solve(problem.matrix(cells.data()), options).value();
  }
  state.counters["answer"] = solver.matching().cost;
}

void add_resolves(const Assignment& problem, Edit edit) {
  const auto title = problem.title(std::string("warm, ") + (edit.of_rows ? "rows " : "columns ") +
                                   (edit.redrawn ? "redrawn," : "moved,"));
  for (const bool warm : {true, false}) {
    bench::add(title, warm ? "throng" : "cold", [=](auto& state) {
      time_resolves(state, problem, edit, warm);
    })->Iterations(6);
  }
}

const bench::Cases throng_cases([] {
  using enum Family;
  for (const Assignment& problem : bench::dense_assignments()) {
    bench::add(problem.title(), "throng", [=](auto& state) {
      time_match(state, problem, problem.matrix(problem.cells().data()));
    });
  }
  for (const Assignment& problem : {Assignment{box_to_blade, 256, 256},
                                    {box_to_blade, 5000, 5000},
                                    {box_to_blade, 20'000, 20'000},
                                    {distance, 5000, 5000},
                                    {distance, 20'000, 20'000},
                                    {distance, 10'000, 500, 20},
                                    {distance, 50'000, 1000, 50},
                                    {distance, 100'000, 2000, 50}}) {
    bench::add(problem.title("points"), "throng",
               [=](auto& state) { time_points(state, problem, {}); });
    bench::add(problem.title("points"), "two threads", [=](auto& state) {
      throng::ThreadPool pool(2);
      time_points(state, problem, pool);
    });
  }
  for (const Assignment& problem : {Assignment{distance, 10'000, 500, 20}, {distance, 3000, 100}}) {
    bench::add(problem.title("function"), "throng",
               [=](auto& state) { time_function(state, problem); });
  }
  for (const Assignment& problem :
       {Assignment{uniform, 100'000, 100'000}, {uniform, 100'000, 2000, 40}}) {
    bench::add(problem.title("20 candidates"), "throng",
               [=](auto& state) { time_lists(state, problem); });
  }
  for (const Assignment& problem : {Assignment{uniform, 2000, 2000},
                                    {distance, 2000, 2000},
                                    {box_to_blade, 2000, 2000},
                                    {distance, 10'000, 500, 20}}) {
    for (const bool of_rows : {true, false}) {
      add_resolves(problem, {of_rows, true});
      if (!problem.is_drawn()) {
        add_resolves(problem, {of_rows, false});
      }
    }
  }
});

}  // namespace
