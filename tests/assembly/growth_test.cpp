#include <cmath>
#include <map>
#include "fixtures.hpp"

namespace test {
namespace {

template <class Rule>
using Growing = throng::Ensemble<throng::NearestPort, Rule>;
using Cell = std::array<long, 3>;

Cell cell_of(const Vec3f& place) {
  return {std::lround(place.x() * 10), std::lround(place.y() * 10), std::lround(place.z() * 10)};
}

/// Runs a growth to its end. Each agent must dock in a cell of its own, next to a filled one in
/// one of the first `sides` directions. Returns the number of seeds.
std::size_t grow_checked(auto& swarm, double seed_chance, std::size_t sides) {
  must(swarm.grow({.seed_chance = seed_chance}));
  finish_planning(swarm);
  std::set<Cell> filled;
  for (const Vec3f& seed : places_of(swarm, AgentActivity::docked)) {
    REQUIRE(filled.insert(cell_of(seed)).second);
  }
  const std::size_t seeds = filled.size();
  finish(swarm, [&] {
    for (const auto& event : swarm.events()) {
      if (event.kind == throng::AssemblyEvent::Kind::docked) {
        const Vec3f place = swarm.positions()[must(swarm.slot_of(event.agent))];
        const auto all = throng::GrowthSite::sides();
        REQUIRE(std::ranges::any_of(std::span(all).first(sides), [&](const Vec3i& side) {
          return filled.contains(cell_of(place + side.cast<float>() * 0.1F));
        }));
        REQUIRE(filled.insert(cell_of(place)).second);
      }
    }
  });
  CHECK(filled.size() == swarm.count(AgentActivity::docked));
  return seeds;
}

TEST_CASE("clusters that meet never put two agents in one cell") {
  auto swarm = must(throng::Ensemble<>::create({.agents = 5000, .box = {1.2F, 1.2F, 1.2F}}));
  grow_checked(swarm, 0.05, 6);
  CHECK(swarm.phase() == AssemblyPhase::complete);
  CHECK(filled_ports(swarm) == 5000);
}

TEST_CASE("each agent starts stationary with the given probability") {
  auto swarm =
      must(throng::Ensemble<>::create({.agents = 10'000, .box = {40, 40, 40}, .speed = 9}));
  const auto seeds = static_cast<double>(grow_checked(swarm, 0.2, 6));
  CHECK(std::abs(seeds - 2000) < 4 * std::sqrt(10'000 * 0.2 * 0.8));
}

TEST_CASE("the planar rule grows only in the xy-plane") {
  auto swarm = must(Growing<throng::Planar>::create({.agents = 1500, .speed = 6}));
  const std::size_t seeds = grow_checked(swarm, 0.005, 4);
  std::set<long> heights;
  for (const Vec3f& place : swarm.positions()) {
    heights.insert(cell_of(place)[2]);
  }
  CHECK(swarm.phase() == AssemblyPhase::complete);
  CHECK(heights.size() <= seeds);
}

TEST_CASE("the most-recent rule leaves the newest agent's ports open, and one older one") {
  auto swarm = must(Growing<throng::MostRecent>::create({.agents = 300, .speed = 6, .seed = 1}));
  must(swarm.grow({.seed_chance = 0.003}));
  finish_planning(swarm);
  REQUIRE(swarm.count(AgentActivity::docked) == 1);
  int with_an_older = 0;
  finish(swarm, [&] {
    if (swarm.events().empty() ||
        swarm.events().back().kind != throng::AssemblyEvent::Kind::docked) {
      return;
    }
    const Vec3f newest = swarm.port_positions()[swarm.events().back().port];
    int elsewhere = 0;
    for (std::size_t port = 0; port < swarm.port_positions().size(); ++port) {
      elsewhere += swarm.is_open(port) && distance(swarm.port_positions()[port], newest) > 0.11F;
    }
    REQUIRE(elsewhere <= 1);
    with_an_older += elsewhere;
  });
  CHECK(with_an_older > 100);
  CHECK(least_distance(swarm.positions()) > 0.099F);
}

TEST_CASE("growth with no seed agent reports that and ends") {
  auto swarm = must(throng::Ensemble<>::create({.agents = 100}));
  must(swarm.grow({.seed_chance = 0}));
  run_for(swarm, 2);
  CHECK(swarm.phase() == AssemblyPhase::no_seed);
  CHECK(count_events(swarm, throng::AssemblyEvent::Kind::halted) == 1);
}

TEST_CASE("a user's rule shapes the clusters, and growth that runs out of ports reports that") {
  struct Towers {
    int top = 0;

    void operator()(throng::GrowthSite& site) const {
      if (site.cell().y() < top) {
        site.open({0, 1, 0});
      }
    }
  };
  auto swarm =
      must(Growing<Towers>::create({.agents = 400, .box = {9, 0, 9}, .speed = 6}, {}, {7}));
  const std::size_t seeds = grow_checked(swarm, 0.03, 4);
  CHECK(swarm.phase() == AssemblyPhase::no_open_port);
  CHECK(filled_ports(swarm) == 8 * seeds);
  CHECK(least_distance(swarm.positions()) > 0.099F);
}

TEST_CASE("a cell that growth has built is repaired") {
  auto swarm = must(Growing<throng::MostRecent>::create({.agents = 200, .speed = 6}));
  grow_checked(swarm, 0.05, 6);
  const Vec3f hole = swarm.positions()[17];
  must(swarm.remove_agent(swarm.ids()[17]));
  const auto mender = must(swarm.add_agent(hole + Vec3f(0.03F, 0, 0)));
  finish(swarm);
  CHECK(swarm.positions()[must(swarm.slot_of(mender))] == hole);
}

}  // namespace
}  // namespace test
