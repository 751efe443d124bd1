#include <array>
#include <cmath>
#include <cstdint>
#include <vector>
#include "matching/problems.hpp"

namespace {

using test::must;
using throng::Budget;
using throng::MatchSolver;

static_assert(throng::Restorable<MatchSolver>);

/// Random problems whose minimums can be met.
std::vector<test::Problem> solvable_problems(std::size_t count, int most) {
  std::vector<test::Problem> problems;
  for (throng::Random random(7); problems.size() < count;) {
    if (auto problem = test::random_problem(random, most);
        throng::match(problem.costs, problem.options())) {
      problems.push_back(std::move(problem));
    }
  }
  return problems;
}

std::uint64_t solve_in_slices(MatchSolver& solver, const test::Problem& problem, Budget budget) {
  must(solver.begin(problem.costs, problem.options()));
  std::uint64_t units = 0;
  while (solver.solving()) {
    units += must(solver.advance(problem.costs, budget)).units;
  }
  return units;
}

test::Problem crowded_problem(test::Family family = test::Family::distance) {
  throng::Random random(8);
  return {test::random_costs(random, family, 300, 300)};
}

}  // namespace

TEST_CASE("an answer is the same bits in every context, however it is sliced") {
  auto problems = solvable_problems(40, 300);
  throng::Random random(9);
  problems.push_back({test::random_costs(random, test::Family::distance, 1000, 1100) / 7});
  for (auto& problem : problems) {
    problem.costs /= random.chance(0.5) ? 1 : 3;
    const auto expected = must(throng::match(problem.costs, problem.options()));
    MatchSolver solver;
    const std::uint64_t units = solve_in_slices(solver, problem, {});
    for (const throng::Context& context : test::contexts()) {
      MatchSolver other(context);
      must(other.solve(problem.costs, problem.options()));
      CHECK(other.state_hash() == solver.state_hash());
      CHECK(solve_in_slices(other, problem, Budget::units(random.below(50'000U))) == units);
      CHECK(test::same_bits(other.matching(), expected));
    }
  }
}

TEST_CASE("a slice stays near its budget, and the last answer stands until the end") {
  const auto problem = crowded_problem();
  MatchSolver solver;
  must(solver.solve(Eigen::MatrixXd::Ones(2, 2)));
  must(solver.begin(problem.costs));
  int slices = 0;
  for (; solver.solving(); ++slices) {
    CHECK(solver.matching().pairs == 2);
    const Eigen::MatrixXd moved = problem.costs;
    CHECK(must(solver.advance(moved, Budget::units(10'000))).units < 25'000);
  }
  CHECK(slices > 5);
  CHECK(test::flaw_in(solver.matching(), problem) == "");
}

TEST_CASE("a solve that fails or is canceled changes nothing") {
  auto problem = crowded_problem();
  MatchSolver solver;
  must(solver.solve(problem.costs));
  const auto before = solver.state_hash();
  must(solver.begin(problem.costs));
  must(solver.advance(problem.costs, Budget::units(20'000)));
  CHECK(test::fails_with(solver.advance(Eigen::MatrixXd(3, 3)), "differ in kind or shape"));
  CHECK(test::fails_with(solver.reserve(5, 5), "under way"));
  const std::vector<int> changed{299, 300};
  CHECK(test::fails_with(solver.begin(problem.costs, {.changes = {{.rows = changed}}}), "row 300"));
  CHECK(solver.solving());
  solver.cancel();
  problem.costs(299, 299) = std::nan("");
  const auto last = std::span(changed).first(1);
  CHECK(test::fails_with(solver.solve(problem.costs, {.changes = {{.rows = last}}}), "is NaN"));
  CHECK(test::fails_with(solver.solve(problem.costs, {.changes = {{.columns = last}}}), "is NaN"));
  CHECK(!solver.solving());
  CHECK(solver.state_hash() == before);
}

TEST_CASE("a solver that has made room allocates nothing, and takes nothing from the heap") {
  const auto problems = solvable_problems(60, 200);
  using Rows = Eigen::Matrix<double, -1, -1, Eigen::RowMajor>;
  test::CountingResource memory;
  MatchSolver solver({.memory = &memory});
  must(solver.reserve(200, 200));
  for (const auto& problem : problems) {
    const Rows costs = problem.costs;
    const auto cell = [&](std::size_t i, std::size_t j) {
      return costs(static_cast<int>(i), static_cast<int>(j));
    };
    const auto function = throng::cost_function(static_cast<std::size_t>(costs.rows()),
                                                static_cast<std::size_t>(costs.cols()), cell);
    const auto before = memory.allocations + test::heap_allocations();
    must(solver.solve(function, problem.options()));
    CHECK(memory.allocations + test::heap_allocations() == before);
  }
}

TEST_CASE("a reused solver allocates nothing") {
  for (const auto& problem : solvable_problems(30, 200)) {
    test::CountingResource memory;
    MatchSolver solver({.memory = &memory});
    auto options = problem.options();
    const auto heap = test::heap_allocations();
    must(solver.solve(problem.costs, options));
    const auto before = memory.allocations;
    must(solver.solve(problem.costs, options));
    options.warm = true;
    must(solver.solve(problem.costs, options));
    CHECK(memory.allocations == before);
    CHECK(test::heap_allocations() == heap);
  }
}

TEST_CASE("a warm solve of small changes does a fraction of the work") {
  auto problem = crowded_problem();
  MatchSolver solver;
  const std::uint64_t cold = solve_in_slices(solver, problem, {});
  const std::vector<int> changed{5, 120};
  for (const int index : changed) {
    problem.costs.row(index).head(150).array() += 40;
    problem.costs.col(index).tail(150).array() -= 40;
  }
  must(solver.begin(problem.costs, {.changes = {{.rows = changed, .columns = changed}}}));
  CHECK(must(solver.advance(problem.costs)).units < cold / 5);
  CHECK(test::flaw_in(solver.matching(), problem) == "");
}

TEST_CASE("warm solves keep their accuracy after huge costs have come and gone") {
  const std::vector<int> changed{4};
  for (const int minimum : {0, 1}) {
    auto problem = crowded_problem();
    problem.costs *= 1e-9;
    problem.capacities.assign(300, 1 + minimum);
    problem.minimums.assign(300, minimum);
    const double least = must(throng::match(problem.costs)).cost;
    Eigen::MatrixXd huge = problem.costs;
    huge.col(4).array() += 1e30;
    for (const bool told : {false, true}) {
      auto options = problem.options();
      MatchSolver solver;
      must(solver.solve(huge, options));
      options.warm = true;
      options.changes =
          told ? std::optional(throng::CostChanges{.columns = changed}) : std::nullopt;
      must(solver.solve(problem.costs, options));
      CHECK(std::abs(solver.matching().cost - least) <= 1e-13 * least);
    }
  }
}

TEST_CASE("a restored solver breaks ties as the saved one does") {
  auto problem = crowded_problem(test::Family::ties);
  MatchSolver solver;
  must(solver.solve(problem.costs));
  throng::Random random(10);
  for (int round = 0; round < 5; ++round) {
    const std::vector<int> changed{random.below(300), random.below(300)};
    problem.costs.row(changed[0]).swap(problem.costs.row(changed[1]));
    const throng::MatchOptions options{.changes = {{.rows = changed}}};
    must(solver.begin(problem.costs, options));
    must(solver.advance(problem.costs, Budget::units(1)));
    MatchSolver restored;
    must(restored.restore(solver.save()));
    must(solver.advance(problem.costs));
    must(restored.solve(problem.costs, options));
    CHECK(restored.state_hash() == solver.state_hash());
  }
}

TEST_CASE("a snapshot whose seats are out of range is refused") {
  MatchSolver solver;
  must(solver.solve(crowded_problem().costs));
  const auto before = solver.state_hash();
  auto bytes = solver.save();
  bytes[bytes.size() - 20] = std::byte{0x7F};  // in the last column of the last shortlist
  test::reseal(bytes);
  CHECK(test::fails_with(solver.restore(bytes), "out of range"));
  CHECK(solver.state_hash() == before);
}

TEST_CASE("crowded and degenerate problems take a bounded amount of work") {
  throng::Random random(11);
  const auto draw = [&](int count) {
    return Eigen::VectorXd::NullaryExpr(count, [&] { return random.uniform(); }).eval();
  };
  for (const auto& [rows, columns, capacity, minimum] :
       {std::array{600, 600, 1, 0}, {700, 500, 1, 0}, {2000, 100, 20, 0}, {2000, 100, 40, 5}}) {
    const Eigen::MatrixXd x = draw(rows).replicate(1, columns);
    const Eigen::MatrixXd y = draw(columns).transpose().replicate(rows, 1);
    const auto on_grid = [](const Eigen::MatrixXd& at) {
      return ((at * 4).array().floor() / 3).eval();
    };
    const std::vector<Eigen::MatrixXd> families{
        x + y, (x - y).cwiseAbs(), (x - y / 50).cwiseAbs2(), (on_grid(x) - on_grid(y)).abs(),
        (y.array() < x.array() + 0.1).select(x.cwiseProduct(y), test::forbidden)};
    for (const Eigen::MatrixXd& costs : families) {
      CAPTURE(&costs - families.data());
      CAPTURE(capacity);
      const auto seats = static_cast<std::size_t>(columns);
      const test::Problem problem{costs, std::vector(seats, capacity), std::vector(seats, minimum)};
      MatchSolver solver;
      CHECK(solve_in_slices(solver, problem, {}) < 25'000U * static_cast<unsigned>(rows));
      CHECK(test::flaw_in(solver.matching(), problem, 1e-12) == "");
    }
  }
}
