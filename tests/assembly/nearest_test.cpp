#include <map>
#include "fixtures.hpp"

namespace test {
namespace {

TEST_CASE("first ports are the nearest within the vicinity, and the lowest of equals") {
  const auto shape = block(15, 14, 13);
  auto starts = scattered(2000, {3, 3, 3}, 8);
  for (Vec3f& start : std::span(starts).first(1000)) {
    start = (start * 10).array().round() * 0.05F;
  }
  std::vector<std::optional<std::uint32_t>> expected;
  for (const Vec3f& start : starts) {
    const auto ports = shape.positions();
    const auto nearest = std::ranges::min_element(
        ports, {}, [&](const Vec3f& port) { return throng::squared_length(Vec3f(port - start)); });
    const auto port = static_cast<std::uint32_t>(nearest - ports.begin());
    expected.push_back(distance(*nearest, start) <= 2 ? std::optional(port) : std::nullopt);
  }
  for (const throng::SimdLevel level : simd_levels()) {
    auto swarm = must(throng::Ensemble<>::create({.agents = 3000, .vicinity = 2}, {.simd = level}));
    for (std::size_t slot = 0; slot < starts.size(); ++slot) {
      must(swarm.set_position(swarm.ids()[slot], starts[slot]));
    }
    must(swarm.assemble(shape));
    finish_planning(swarm);
    for (std::size_t slot = 0; slot < starts.size(); ++slot) {
      REQUIRE(swarm.port_at(slot) == expected[slot]);
    }
  }
}

TEST_CASE("first ports are the nearest when the agents or the ports are in one place") {
  const auto apart = scattered(3000, {2, 2, 2}, 9);
  const std::vector<Vec3f> together(3000, {0.5F, 0, 1});
  for (const auto& [starts, ports] : {std::pair(apart, together), std::pair(together, apart)}) {
    auto swarm = must(throng::Ensemble<>::create({.agents = 3000}));
    must(swarm.set_positions(starts));
    must(swarm.assemble(must(throng::ports_from_points(ports))));
    CHECK(must(swarm.step(0, throng::Budget{})).units < 150 * starts.size());
    const auto nearest = std::ranges::min_element(
        ports, {}, [&](const Vec3f& port) { return distance(port, starts[0]); });
    for (std::size_t slot = 0; slot < starts.size(); ++slot) {
      REQUIRE(swarm.port_at(slot) == nearest - ports.begin());
    }
  }
}

TEST_CASE("a crowd in the middle of a shell claims ports in order of distance, in linear work") {
  throng::Random random(2);
  std::vector<Vec3f> shell(20'000);
  std::ranges::generate(shell, [&] { return random.direction<float, 3>(); });
  auto swarm = must(throng::Ensemble<>::create({.agents = 20'000, .box = {0, 0, 0}}));
  must(swarm.assemble(must(throng::ports_from_points(shell)), {},
                      {.flight = throng::Flight::together}));
  CHECK(must(swarm.step(0, throng::Budget{})).units < 300 * shell.size());
  const auto rank = [&](std::size_t slot) {
    const std::uint32_t port = swarm.port_at(slot).value();
    return std::pair(throng::squared_length(shell[port]), port);
  };
  for (std::size_t slot = 1; slot < swarm.size(); ++slot) {
    REQUIRE(rank(slot - 1) < rank(slot));
  }
}

/// With their distances, nearest first.
auto ids_within(const std::map<std::uint32_t, Vec3f>& points, const Vec3f& center, float radius) {
  std::vector<std::pair<float, std::uint32_t>> within;
  for (const auto& [id, point] : points) {
    if (distance(point, center) <= radius) {
      within.emplace_back(distance(point, center), id);
    }
  }
  std::ranges::sort(within);
  return within;
}

TEST_CASE("the set of points that come and go agrees with a scan") {
  for (const throng::SimdLevel level : simd_levels()) {
    throng::detail::assembly::NearestSet<Vec3f> set({.simd = level});
    throng::Random random(4);
    float drift = 0;
    const auto whole_point = [&] {
      return Vec3f(random.in_box(Vec3f(drift, 0, 0), Vec3f(drift + 19, 19, 9)).array().floor());
    };
    std::vector<Vec3f> first(600);
    std::ranges::generate(first, whole_point);
    const auto even = [](std::uint32_t id) { return id % 2 == 0; };
    set.fill(first, 300, throng::FunctionRef<bool(std::uint32_t)>(even)).finish();
    std::map<std::uint32_t, Vec3f> points;
    for (std::uint32_t id = 0; id < first.size(); id += 2) {
      points[id] = first[id];
    }
    // It grows to four levels, drains to nothing, and grows again.
    for (int round = 0; round < 260; ++round, drift += 0.05F) {
      const bool draining = round >= 150 && round < 230;
      for (int edits = 400; edits > 0 && !(draining && points.empty()); --edits) {
        const auto id = draining ? points.begin()->first : random.below(60'000U);
        set.erase(id);
        if (points.erase(id) == 0) {
          set.insert(id, points[id] = whole_point());
        }
      }
      REQUIRE(set.empty() == points.empty());
      const Vec3f center = whole_point() * 1.5F;
      const auto within = ids_within(points, center, 3);
      for (std::size_t taken = 0; taken < (round % 4 == 0 ? 70U : 2U); ++taken) {
        const std::uint32_t id = set.nearest(center, 3);
        REQUIRE(id == (taken < within.size() ? within[taken].second : UINT32_MAX));
        set.erase(id);
        points.erase(id);
      }
    }
  }
}

TEST_CASE("agents rest apart, also more cells from the anchor than floats can count") {
  auto swarm = must(throng::Ensemble<>::create({.agents = 300, .size = 1e-4F, .speed = 1e6F}));
  const std::vector<Vec3f> port{{-4000, 5000, 6000}};
  must(swarm.assemble(must(throng::ports_from_points(port)), {},
                      {.when_taken = throng::WhenTaken::stop}));
  run_for(swarm, 5);
  CHECK(least_distance(places_of(swarm, AgentActivity::stopped)) > 0);
  CHECK(swarm.count(AgentActivity::stopped) == 299);
}

}  // namespace
}  // namespace test
