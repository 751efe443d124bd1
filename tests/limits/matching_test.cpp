#include <climits>
#include <vector>
#include <throng/matching.hpp>
#include <throng/spatial.hpp>
#include "limits.hpp"

TEST_CASE("a matching has at most 2^26 rows and as many columns") {
  constexpr std::size_t past = (1U << 26U) + 1;
  const auto gratis = [](std::size_t, std::size_t) { return 0.0; };
  CHECK_REFUSED("at most 67108864", throng::match(throng::cost_function(past, 1, gratis)));
  CHECK_REFUSED("at most 67108864", throng::match(throng::cost_function(1, past, gratis)));
  CHECK_REFUSED("at most 67108864", throng::MatchSolver().reserve(SIZE_MAX, 1));
  const std::vector<std::size_t> starts{0};
  CHECK_REFUSED("at most 67108864",
                throng::match(throng::SparseCosts{.columns = past, .starts = starts}));
}

TEST_CASE("a huge capacity takes no memory, and a huge minimum is refused") {
  const Eigen::MatrixXd costs = Eigen::MatrixXd::Ones(3, 2);
  const std::vector<int> huge(2, INT_MAX);
  CHECK(test::must(throng::match(costs, huge)).pairs == 3);
  CHECK_REFUSED("minimums add up", throng::match(costs, {.capacities = huge, .minimums = huge}));
}

TEST_CASE("an index holds at most 2^29 points, within 1e18 in float and 1e150 in double") {
  const test::Zeros<throng::Vec2f> crowd((1U << 29U) + 1);
  CHECK_REFUSED("at most 536870912", throng::PointGrid<2>().build(crowd.span(), 1));
  CHECK_REFUSED("at most 536870912", throng::PointTree<2>().build(crowd.span()));
  const std::vector<throng::Vec2f> remote{{0, 2e18F}};
  CHECK_REFUSED("1e+18", throng::PointTree<2>().build(remote));
  CHECK_REFUSED("1e+150", throng::Domain<2, double>::validate({2e150, 0}));
}

TEST_CASE("two points far apart take no memory for the cells between them") {
  const std::vector<throng::Vec2f> apart{{-1e17F, -1e17F}, {1e17F, 1e17F}};
  CHECK(throng::PointGrid<2>().build(apart, 1e-6F).ok());
}
