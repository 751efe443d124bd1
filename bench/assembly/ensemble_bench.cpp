#include <chrono>
#include <cstring>
#include <numeric>
#include <throng/assembly.hpp>
#include "assembly/workloads.hpp"
#include "common/bench.hpp"

namespace bench::assembly {
namespace {

using throng::Ensemble;

throng::Ports ports_named(const std::string& shape, std::size_t count) {
  return throng::Ports::create({.positions = shape_named(shape, count), .spacing = 0.1F}).value();
}

template <class Swarm>
Swarm in_the_box(const std::vector<Vec3f>& starts) {
  auto swarm = Swarm::create({.agents = static_cast<int>(starts.size()), .speed = speed}).value();
  swarm.set_positions(starts).value();
  return swarm;
}

double milliseconds_of(const auto& fn) {
  const auto start = std::chrono::steady_clock::now();
  fn();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Steps while `more()`, and reports the number of steps and the longest.
void step_while(benchmark::State& state, auto& swarm, const auto& more) {
  double longest = 0;
  int steps = 0;
  for (; more(); ++steps) {
    longest = std::max(longest, milliseconds_of([&] { swarm.step(frame).value(); }));
  }
  state.counters["steps"] = steps;
  state.counters["longest_ms"] = longest;
}

void time_assembly(benchmark::State& state, const std::string& shape,
                   const std::vector<Vec3f>& starts) {
  const auto ports = ports_named(shape, starts.size());
  for (auto _ : state) {
    auto swarm = in_the_box<Ensemble<>>(starts);
    swarm.assemble(ports).value();
    step_while(state, swarm, [&] { return swarm.busy(); });
    state.counters["answer"] = static_cast<double>(swarm.count(throng::AgentActivity::docked));
  }
}

template <class Matcher>
void time_plan(benchmark::State& state, const std::string& shape, std::size_t count) {
  auto swarm = in_the_box<Ensemble<Matcher>>(in_box(count, 1));
  const auto ports = ports_named(shape, count);
  for (auto _ : state) {
    state.counters["trigger_ms"] = milliseconds_of([&] { swarm.assemble(ports).value(); });
    step_while(state, swarm, [&] { return swarm.phase() == throng::AssemblyPhase::planning; });
  }
}

/// Reports how far the planned cost is above the least.
void time_accuracy(benchmark::State& state, const std::string& shape, std::size_t count) {
  const auto agents = in_box(count, 1);
  const auto ports = shape_named(shape, count);
  const auto cost_by = [&](const throng::LeastSquares& matcher) {
    std::vector<std::uint32_t> port_of(count);
    const throng::PortMatching task{agents, ports, port_of, {}};
    matcher(task).finish();
    double cost = 0;
    for (std::size_t agent = 0; agent < count; ++agent) {
      cost += (agents[agent] - ports[port_of[agent]]).squaredNorm();
    }
    return cost;
  };
  const double least = cost_by({.exact_limit = count});
  for (auto _ : state) {
    state.counters["excess_percent"] = 100 * (cost_by({}) / least - 1);
  }
}

/// So slowly that no agent arrives, or so fast that all are docked.
void time_step(benchmark::State& state, std::size_t count, bool docked) {
  const auto in_order = [](const throng::PortMatching& task) {
    std::iota(task.port_of.begin(), task.port_of.end(), 0);
  };
  auto swarm = in_the_box<Ensemble<decltype(in_order)>>(in_box(count, 1));
  swarm.set_speed(docked ? 1e4F : 1e-3F).value();
  swarm.assemble(ports_named("ball", count)).value();
  swarm.step(frame, {}).value();
  swarm.step(frame).value();
  float angle = 0;
  for (auto _ : state) {
    swarm.set_anchor({.rotation = throng::Rotation::about({0, 1, 0}, angle += 0.01F)}).value();
    swarm.step(frame).value();
  }
}

/// The state that a host draws: a position and an orientation for each agent.
void time_copy(benchmark::State& state, std::size_t count) {
  const std::vector<char> from(count * (sizeof(Vec3f) + sizeof(throng::Rotation)), 1);
  std::vector<char> to(from.size(), 2);
  for (auto _ : state) {
    std::memcpy(to.data(), from.data(), from.size());
    benchmark::DoNotOptimize(to.data());
    benchmark::ClobberMemory();
  }
}

template <class Rule>
void time_growth(benchmark::State& state, int agents, double seed_chance) {
  const Vec3f box = Vec3f::Constant(0.3F * std::cbrt(static_cast<float>(agents)));
  for (auto _ : state) {
    auto swarm =
        Ensemble<throng::NearestPort, Rule>::create({.agents = agents, .box = box, .speed = speed})
            .value();
    swarm.grow({.seed_chance = seed_chance}).value();
    step_while(state, swarm, [&] { return swarm.busy(); });
    state.counters["docked"] = static_cast<double>(swarm.count(throng::AgentActivity::docked));
  }
}

void add_for_count(std::size_t count) {
  const std::string of = ", " + std::to_string(count);
  for (const std::string shape : {"shield", "sword", "same box"}) {
    add("assembly/least-squares plan, " + (shape + of), "throng",
        [=](auto& state) { time_plan<throng::LeastSquares>(state, shape, count); });
  }
  if (count < 10'000) {
    return;
  }
  add("assembly/nearest-port plan, shield" + of, "throng",
      [=](auto& state) { time_plan<throng::NearestPort>(state, "shield", count); });
  for (const bool docked : {false, true}) {
    const std::string title = (docked ? "assembly/turning step" : "assembly/flight step") + of;
    add(title, "throng", [=](auto& state) { time_step(state, count, docked); });
    add(title, "memcpy", [=](auto& state) { time_copy(state, count); });
  }
  const int agents = static_cast<int>(count);
  add("assembly/growth, all sides, about 10 seeds" + of, "throng",
      [=](auto& state) { time_growth<throng::AllSides>(state, agents, 10.0 / agents); });
  add("assembly/growth, planar, 1% seeds" + of, "throng",
      [=](auto& state) { time_growth<throng::Planar>(state, agents, 0.01); });
  add("assembly/growth, most recent, 1% seeds" + of, "throng",
      [=](auto& state) { time_growth<throng::MostRecent>(state, agents, 0.01); });
}

const Cases ensemble_cases([] {
  for_each_assembly([](const std::string& title, const std::string& shape, std::size_t count) {
    add(title, "throng", [=](auto& state) { time_assembly(state, shape, in_box(count, 1)); });
  });
  for (const std::string shape : {"ball", "shell"}) {
    add("assembly/nearest port from one point, " + shape + ", 100000", "throng",
        [=](auto& state) { time_assembly(state, shape, std::vector<Vec3f>(100'000, {0, 0, 0})); });
  }
  for (const std::size_t count : {5000U, 10'000U, 100'000U, 1'000'000U}) {
    add_for_count(count);
  }
  for (const std::string shape : {"shield", "sword", "shell", "same box"}) {
    add("assembly/accuracy, " + shape + ", 20000", "throng", [=](auto& state) {
      time_accuracy(state, shape, 20'000);
    })->Iterations(1);
  }
});

}  // namespace
}  // namespace bench::assembly
