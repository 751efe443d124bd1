#include <cmath>
#include <cstdint>
#include <vector>
#include "matching/problems.hpp"

namespace {

using test::must;
using Points = std::vector<throng::Vec3d>;

enum class Layout { box, lattice, line, clumps, sphere, one_place, count };

Points lay_out(throng::Random& random, Layout layout, std::size_t count, double scale) {
  Points points(count);
  const throng::Vec3d shift(random.below(2), 0, 0);
  for (throng::Vec3d& point : points) {
    const auto any = random.in_box(throng::Vec3d(0, 0, 0), throng::Vec3d(1, 1, 1));
    const throng::Vec3d cell = (any * 9).array().floor();
    const std::vector<throng::Vec3d> choices{any,
                                             cell,
                                             any.x() * throng::Vec3d(1, 2, 3),
                                             any / 50 + random.below(3) * shift,
                                             throng::normalized(any - shift),
                                             shift};
    point = choices[static_cast<std::size_t>(layout)] * scale;
  }
  return points;
}

Eigen::MatrixXd matrix_of(const throng::PointCosts<throng::Vec3d>& costs) {
  return Eigen::MatrixXd::NullaryExpr(
      std::ssize(costs.rows), std::ssize(costs.columns), [&](Eigen::Index i, Eigen::Index j) {
        const double square =
            throng::squared_length(costs.rows.data()[i] - costs.columns.data()[j]);
        return costs.squared ? square : std::sqrt(square);
      });
}

}  // namespace

TEST_CASE("skipping far patches of points loses no optimum, cold or warm") {
  constexpr int layouts = static_cast<int>(Layout::count);
  for (int seed = 0; seed < 2 * layouts; ++seed) {
    CAPTURE(seed);
    throng::Random random(static_cast<std::uint64_t>(seed), 5);
    const double scale = std::vector{1.0, 1e-155, 1e140, 1e-9, 1e6}[random.below(5U)];
    auto from = lay_out(random, static_cast<Layout>(random.below(layouts)), 700, scale);
    const auto to = lay_out(random, static_cast<Layout>(seed % layouts), 1030, scale);
    const throng::PointCosts<throng::Vec3d> costs{from, to, seed >= layouts};
    test::Problem problem{matrix_of(costs)};
    for (std::size_t column = 0; column < to.size() && seed % 4 != 0; ++column) {
      problem.capacities.push_back(random.below(1 + seed % 4));
      problem.minimums.push_back(random.chance(0.1) ? problem.capacities.back() : 0);
    }
    const double slack = problem.costs.maxCoeff() * 1e-12 + 1e-320;
    throng::MatchSolver solver;
    must(solver.solve(costs, problem.options()));
    CHECK(test::flaw_in(solver.matching(), problem, slack) == "");

    std::vector<int> changed;
    for (; changed.size() < 200; changed.push_back(static_cast<int>(changed.size()))) {
      from[changed.size()] = to[random.below(to.size())];
    }
    problem.costs = matrix_of(costs);
    auto options = problem.options();
    options.warm = true;
    options.changes = seed % 2 == 0 ? std::optional(throng::CostChanges{changed}) : std::nullopt;
    must(solver.solve(costs, options));
    CHECK(test::flaw_in(solver.matching(), problem, slack) == "");
  }
}

TEST_CASE("many points are matched to the same bits in every context, however it is sliced") {
  throng::Random random(13);
  const auto from = lay_out(random, Layout::lattice, 1200, 1);
  const auto to = lay_out(random, Layout::box, 1210, 9);
  const auto costs = throng::distances(from, to);
  const auto expected = must(throng::match(costs));
  for (const throng::Context& context : test::contexts()) {
    throng::MatchSolver solver(context);
    must(solver.begin(costs));
    while (!must(solver.advance(costs, throng::Budget::units(random.below(50'000U)))).done) {
    }
    CHECK(test::same_bits(solver.matching(), expected));
  }
}
