#include <cmath>
#include "fixtures.hpp"

namespace test {
namespace {

TEST_CASE("agents that arrive together stay 1/sqrt(2) of the least spacing apart") {
  const auto least_gap = [](auto swarm, const Vec3f& drift) {
    must(swarm.set_positions(block(12, 10, 2).positions()));
    const throng::Pose start{{1, 0, 0}, throng::Rotation::about({1, 1, 0}, 1)};
    must(swarm.assemble(block(2, 40, 3), start, {.flight = throng::Flight::together}));
    float least = 1;
    finish(swarm, [&] {
      least = std::min(least, least_distance(swarm.positions()));
      REQUIRE(swarm.count(AgentActivity::docked) % 240 == 0);
      must(swarm.set_anchor({swarm.anchor().position + drift, start.rotation}));
    });
    return least;
  };
  for (const Vec3f& drift : {Vec3f(0, 0, 0), Vec3f(0.01F, -0.02F, 0)}) {
    CHECK(least_gap(must(throng::Ensemble<throng::LeastSquares>::create({.agents = 240})), drift) >=
          0.1F / std::sqrt(2.0F) - 1e-5F);
    CHECK(least_gap(must(throng::Ensemble<>::create({.agents = 240})), drift) < 0.05F);
  }
}

TEST_CASE("coarse to fine comes within 1% of the least cost") {
  const auto compare = [](const std::vector<Vec3f>& agents, const std::vector<Vec3f>& ports) {
    CAPTURE(agents.size());
    CAPTURE(ports.size());
    const double least = must(throng::match(throng::squared_distances(agents, ports))).cost;
    const double cost = matched_cost({.exact_limit = 0}, agents, ports);
    CHECK(cost >= least * 0.99999);
    CHECK(cost <= least * 1.01);
  };
  const Vec3f cube(1, 1, 1);
  compare(scattered(1003, cube, 1), scattered(1003, {0.1F, 1, 0.03F}, 2));
  compare(scattered(3001, cube, 1), scattered(3001, cube, 2));
  compare(scattered(2047, {1, 1, 0}, 1), scattered(2047, {1, 1, 0}, 2));
  compare(scattered(1500, cube, 1), scattered(611, {0.6F, 0.7F, 0.1F}, 2));
  compare(scattered(1200, cube, 1), scattered(1203, cube, 2));
  compare(std::vector<Vec3f>(500, {3, 0, 0}), scattered(500, cube, 2));
}

}  // namespace
}  // namespace test
