#include <cfloat>
#include <cmath>
#include <cstdint>
#include <vector>
#include "matching/problems.hpp"

namespace {

using test::forbidden;
using test::must;
using throng::match;

/// Tries every column, and none, for each row from `row` on.
void try_all(const test::Problem& problem, std::vector<int>& loads, int row, test::Optimum so_far,
             test::Optimum& best) {
  if (row == problem.rows()) {
    bool filled = true;
    for (int j = 0; j < problem.columns(); ++j) {
      filled &= loads[static_cast<std::size_t>(j)] >= problem.minimum(j);
    }
    if (filled &&
        (so_far.pairs > best.pairs || (so_far.pairs == best.pairs && so_far.cost < best.cost))) {
      best = so_far;
    }
    return;
  }
  try_all(problem, loads, row + 1, so_far, best);
  for (int j = 0; int& load : loads) {
    if (load < problem.capacity(j) && problem.costs(row, j) < forbidden) {
      ++load;
      try_all(problem, loads, row + 1, {so_far.pairs + 1, so_far.cost + problem.costs(row, j)},
              best);
      --load;
    }
    ++j;
  }
}

test::Optimum brute_force(const test::Problem& problem) {
  std::vector<int> loads(static_cast<std::size_t>(problem.columns()));
  test::Optimum best;
  try_all(problem, loads, 0, {0, 0}, best);
  return best;
}

std::vector<int> columns_of(const Eigen::MatrixXd& costs) {
  const auto found = must(match(costs));
  return {found.column_of.begin(), found.column_of.end()};
}

/// One size for the solver of small problems, and one for the general solver and its auction.
const std::vector<int> both_solvers{12, 260};

}  // namespace

TEST_CASE("the optimum is brute force's, for any shape, seats and forbidden pairs") {
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed, 2);
    const auto problem = test::random_problem(random, 6);
    test::check_optimal(match(problem.costs, problem.options()), problem, brute_force(problem));
  }
}

TEST_CASE("an empty problem has an empty answer") {
  CHECK(must(match(Eigen::MatrixXd(0, 0))).pairs == 0);
  CHECK(must(match(Eigen::MatrixXd(0, 3))).column_of.empty());
  CHECK(columns_of(Eigen::MatrixXd(2, 0)) == std::vector{-1, -1});
}

TEST_CASE("a row with every pair forbidden is left out") {
  CHECK(columns_of(Eigen::MatrixXd{{forbidden, forbidden}, {5, 3}}) == std::vector{-1, 1});
  CHECK(must(match(Eigen::MatrixXd::Constant(300, 300, forbidden))).pairs == 0);
}

TEST_CASE("of two rows whose only column is the same, the cheaper gets it") {
  const Eigen::MatrixXd costs{{7, forbidden, forbidden}, {4, forbidden, forbidden}, {0, 9, 8}};
  CHECK(columns_of(costs) == std::vector{-1, 0, 2});
}

TEST_CASE("more pairs beat a lower cost") {
  CHECK(columns_of(Eigen::MatrixXd{{1, 1e15}, {1e15, forbidden}}) == std::vector{1, 0});
}

TEST_CASE("rows that are given a discount are placed first") {
  Eigen::MatrixXd costs{{1, 2}, {2, 1}, {50, 60}};
  costs.row(2).array() -= 1e6;
  CHECK(columns_of(costs) == std::vector{-1, 1, 0});
}

TEST_CASE("constant and all-negative matrices are matched in full") {
  for (const int size : both_solvers) {
    for (const double value : {0.0, 3.5, -2.0}) {
      const test::Problem problem{Eigen::MatrixXd::Constant(size + 5, size, value)};
      test::check_optimal(match(problem.costs), problem, {size, size * value});
    }
    throng::Random random(1);
    const test::Problem wide{test::random_costs(random, test::Family::negative, size, 2 * size)};
    const Eigen::MatrixXd positive = wide.costs.array() + 2000;
    test::check_optimal(match(wide.costs), wide, {size, must(match(positive)).cost - 2000 * size});
  }
}

TEST_CASE("the optimum does not change with the scale of the costs or the order of the rows") {
  for (const int size : both_solvers) {
    for (int family = 0; family < static_cast<int>(test::Family::count); ++family) {
      CAPTURE(family);
      throng::Random random(2);
      const auto costs =
          test::random_costs(random, static_cast<test::Family>(family), size, size + 2);
      const double least = must(match(costs)).cost;
      CHECK(must(match(costs.colwise().reverse())).cost == least);
      for (const double scale : {1e-280, 1e-12, 0.1, 1e280}) {
        CAPTURE(scale);
        const Eigen::MatrixXd scaled = costs * scale;
        double total = 0;
        for (int row = 0; const int column : columns_of(scaled)) {
          total += costs(row++, column);
        }
        CHECK(total == least);
      }
    }
  }
}

TEST_CASE("a huge cost that stands in for infinity costs no accuracy") {
  for (const int size : both_solvers) {
    for (const double share : {0.3, 0.9, 0.99}) {
      throng::Random random(3);
      Eigen::MatrixXd costs =
          test::random_costs(random, test::Family::distance, size, size) * 1e-12;
      for (int i = 0; i < size; ++i) {
        for (int j = 0; j < size; ++j) {
          costs(i, j) = j != i && j != (i ^ 1) && random.chance(share) ? forbidden : costs(i, j);
        }
      }
      const double least = must(match(costs)).cost;
      for (const double huge : {1e6, 1e32, DBL_MAX}) {
        CAPTURE(huge);
        const Eigen::MatrixXd stand_in = costs.cwiseMin(huge);
        CHECK(std::abs(must(match(stand_in)).cost - least) <= 1e-13 * least);
      }
    }
  }
}

TEST_CASE("huge negative costs that cannot be chosen cost no accuracy") {
  for (const int size : both_solvers) {
    for (const int extra : {-2, 0, 2}) {
      throng::Random random(12);
      test::Problem problem{test::random_costs(random, test::Family::distance, size, size + extra) *
                            1e-280};
      // The first three rows have one column each, so no other row can have those.
      problem.costs.topRows(3).setConstant(forbidden);
      problem.costs.leftCols(3).setConstant(forbidden);
      problem.costs.diagonal().head(3).setConstant(1e-280);
      problem.costs.bottomRows(extra < 0 ? 2 : 0).setConstant(forbidden);
      const double least = must(match(problem.costs)).cost;
      for (const double huge : {1e-250, 1e32, DBL_MAX}) {
        CAPTURE(huge);
        problem.costs(5, 0) = -huge;
        problem.costs(6, 1) = -huge / 1e10;
        problem.costs(7, 2) = -1e-260;
        const auto found = must(match(problem.costs));
        CHECK(std::abs(found.cost - least) <= 1e-13 * least);
        CHECK(test::flaw_in(found, problem, huge * 1e-13) == "");
      }
    }
  }
}

TEST_CASE("a huge negative cost that is left unused changes no optimum of brute force's") {
  int unused = 0;
  for (std::uint64_t seed = 0; seed < 6000; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed, 4);
    auto problem = test::random_problem(random, 5);
    throng::MatchSolver warm;
    if (problem.costs.size() == 0 || !warm.solve(problem.costs, problem.options())) {
      continue;
    }
    problem.costs(random.below(problem.rows()), random.below(problem.columns())) = -1e32;
    if (const auto best = brute_force(problem); best.cost > -1e31) {
      ++unused;
      auto options = problem.options();
      CHECK(must(match(problem.costs, options)).cost == best.cost);
      options.warm = true;
      must(warm.solve(problem.costs, options));
      CHECK(warm.matching().cost == best.cost);
    }
  }
  CHECK(unused > 200);
}

TEST_CASE("the largest costs can be chosen, unless the total overflows") {
  const auto one = must(match(Eigen::MatrixXd{{1, DBL_MAX}, {2, DBL_MAX}}));
  CHECK((one.pairs == 2 && one.cost == DBL_MAX));
  const Eigen::MatrixXd both_signs{{-DBL_MAX, DBL_MAX}, {-DBL_MAX, DBL_MAX / 2}};
  CHECK(columns_of(both_signs) == std::vector{0, 1});
  CHECK(
      must(match(Eigen::MatrixXd(Eigen::Vector4d(1, 1, -1, -1).replicate(1, 4) * DBL_MAX))).cost ==
      0);
  CHECK(test::fails_with(match(Eigen::MatrixXd::Constant(2, 2, DBL_MAX)), "overflows"));
}

TEST_CASE("whole numbers are exact up to the stated limit") {
  for (const int size : both_solvers) {
    throng::Random random(4);
    const auto low = test::random_costs(random, test::Family::ties, size, size);
    const auto high = test::random_costs(random, test::Family::product, size, size);
    const double weight = std::floor(0x1p50 / size / 1e6);
    const test::Problem problem{high * weight + low};
    const auto found = must(match(problem.costs));
    CHECK(test::flaw_in(found, problem) == "");
    CHECK(std::floor(found.cost / weight) == must(match(high)).cost);
  }
}

TEST_CASE("costs that differ by one ulp end within the stated bound") {
  for (const int size : both_solvers) {
    throng::Random random(5);
    const auto steps = test::random_costs(random, test::Family::ties, size, size);
    const test::Problem ulps{steps.array() * DBL_EPSILON + 1};
    const auto found = must(match(ulps.costs));
    CHECK(test::flaw_in(found, ulps, 4 * DBL_EPSILON) == "");
    // Every matching of these costs the same, but for their rounding.
    const Eigen::VectorXd parts =
        Eigen::VectorXd::NullaryExpr(size, [&] { return random.uniform(); });
    const test::Problem sums{parts.replicate(1, size) + parts.transpose().replicate(size, 1)};
    CHECK(test::flaw_in(must(match(sums.costs)), sums, 1e-13) == "");
  }
}

TEST_CASE("a capacity may be far larger than the number of rows") {
  const std::vector<int> capacities{INT32_MAX, 0, INT32_MAX};
  const Eigen::MatrixXd costs{{1, 0, 2}, {5, 0, 3}, {1, 0, 4}};
  const auto found = must(match(costs, capacities));
  CHECK(std::ranges::equal(found.column_of, std::vector{0, 2, 0}));
}

TEST_CASE("a bad cost is refused by its place") {
  for (const int size : both_solvers) {
    for (const int extra : {-3, 0, 3}) {
      Eigen::MatrixXd costs = Eigen::MatrixXd::Ones(size + extra, size);
      costs(7, size - 1) = std::nan("");
      const std::string place = "row 7, column " + std::to_string(size - 1);
      CHECK(test::fails_with(match(costs), place + " is NaN"));
      costs(7, size - 1) = -forbidden;
      CHECK(test::fails_with(match(costs), place + " is minus infinity"));
    }
  }
}

TEST_CASE("bad seats are refused") {
  const Eigen::MatrixXd costs{{1, forbidden}, {2, forbidden}};
  const std::vector<int> ones{1, 1};
  const std::vector<int> twos{2, 2};
  CHECK(test::fails_with(match(costs, std::vector<int>{}), "0 capacities for 2 columns"));
  CHECK(test::fails_with(match(costs, std::vector{1, -4}), "column 1 has a negative capacity"));
  CHECK(test::fails_with(match(costs, {.minimums = std::vector{1}}), "1 minimums for 2 columns"));
  CHECK(test::fails_with(match(costs, {.capacities = ones, .minimums = twos}), "the minimum 2"));
  CHECK(test::fails_with(match(costs, {.capacities = twos, .minimums = twos}), "add up to 4"));
  CHECK(test::fails_with(match(costs, {.minimums = ones}), "may take column 1"));
}
