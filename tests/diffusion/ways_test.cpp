// How good the ways are that climbers find.

#include "diffusion/ways.hpp"

namespace {

using namespace throng;
using test::check_every_start;
using test::follow;
using test::must;

TEST_CASE("on any map every reachable start arrives, cutting no corner, and the others say so") {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const Vec2i size(random.between(1, 40), random.between(1, 40));
    const GridMap map = test::random_map(size, random.below(size.prod() / 2 + 1), 1, random);
    const auto cells = test::open_cells(map);
    const Vec2i& goal = cells[random.below(cells.size())];
    Scent scent = test::scent_to(map, goal);
    check_every_start(scent, goal);

    for (const Vec2i& cell : cells) {
      must(scent.set_lambda(cell, std::array{1.0, 1e6, 1.5, 0.3, 0x1p-800}[random.below(5U)]));
    }
    must(scent.set_cover(std::span(cells).first(cells.size() / 3)));
    scent.update();
    check_every_start(scent, goal);
  }
}

TEST_CASE("ways among buildings are within 2% of the shortest") {
  Random random(2);
  for (int trial = 0; trial < 4; ++trial) {
    const GridMap map = test::random_map({110, 90}, 50, 12, random);
    const Vec2i goal = test::open_cells(map)[random.below(5000U)];
    CHECK(check_every_start(test::scent_to(map, goal), goal) <= 1.02);
  }
}

TEST_CASE("ways over costly terrain are within 2% of the cheapest") {
  Random random(3);
  double sum = 0;
  for (int trial = 0; trial < 5; ++trial) {
    const GridMap map = test::random_map({110, 90}, 30, 10, random);
    const Vec2i goal = test::open_cells(map)[random.below(5000U)];
    Scent scent = test::scent_to(map, goal);
    std::vector<double> costs(map.walls().size(), 1);
    for (const double cost : {2, 5}) {
      const GridMap firm = test::random_map(map.size(), 25, 18, random);
      for (const Vec2i& cell : test::open_cells(map)) {
        costs[map.index(cell)] = firm.open(cell) ? costs[map.index(cell)] : cost;
        must(scent.set_cost(cell, costs[map.index(cell)]));
      }
    }
    scent.update();
    sum += check_every_start(scent, goal, costs);
  }
  CHECK(sum / 5 <= 1.02);
}

TEST_CASE("ways over a patchwork of costs, and past a pursuer, are within 2% of the cheapest") {
  const GridMap map = must(GridMap::create({49, 49}));
  std::vector<double> costs(map.walls().size());
  Random random(7);
  double patchwork = 0;
  for (std::uint64_t trial = 0; trial < 8; ++trial) {
    const Vec2i goal(random.below(49), random.below(48) + 1);
    Scent scent = test::scent_to(map, goal);
    must(scent.add_cover({0, 0}));
    scent.update();
    CHECK(check_every_start(scent, goal) <= 1.02);
    must(scent.set_cover({}));
    for (const Vec2i& cell : test::open_cells(map)) {
      const int patch = cell.y() / 8 * 7 + cell.x() / 8;
      costs[map.index(cell)] = Random(trial, static_cast<std::uint64_t>(patch)).between(1, 3);
      must(scent.set_cost(cell, costs[map.index(cell)]));
    }
    scent.update();
    must(scent.restore(scent.save()));
    patchwork += check_every_start(scent, goal, costs) / 8;
  }
  CHECK(patchwork <= 1.02);
}

/// The cells around the rim of a map, in order, with a wall everywhere else.
std::vector<Vec2i> lay_ring(GridMap& map) {
  std::ranges::fill(map.walls(), std::uint8_t{1});
  std::vector<Vec2i> ring;
  Vec2i at(0, 0);
  for (const Vec2i& way : {Vec2i(1, 0), Vec2i(0, 1), Vec2i(-1, 0), Vec2i(0, -1)}) {
    for (; detail::in_grid(Vec2i(at + way), map.size()); at += way) {
      must(map.set_wall(at, false));
      ring.push_back(at);
    }
  }
  return ring;
}

TEST_CASE("around a ring of corridor, each cell's distance is the cost of its best way") {
  GridMap map = must(GridMap::create({250, 70}));
  const std::vector<Vec2i> ring = lay_ring(map);
  Random random(8);
  for (int trial = 0; trial < 24; ++trial) {
    auto scent = must(Scent::create(map, {.diffusion = trial % 4 == 3 ? 0.2 : 0.25}));
    std::vector<double> costs(ring.size(), 1);
    for (std::size_t at = 0; trial % 3 != 0 && at < ring.size(); ++at) {
      costs[at] = trial % 3 == 1 ? random.between(1, 4) : random.chance(0.02) ? 200 : 1.5;
      must(scent.set_cost(ring[at], costs[at]));
    }
    std::vector<double> least(ring.size(), 1e9);
    for (int goal = 0; goal <= trial % 2; ++goal) {
      const std::size_t from = random.below(ring.size());
      must(scent.add_goal({.cell = ring[from], .strength = -90.0 * goal}));
      for (const std::size_t way : {std::size_t{1}, ring.size() - 1}) {
        double cost = 90.0 * goal;
        for (std::size_t k = 0, at = from; k < ring.size(); ++k) {
          least[at] = std::min(least[at], cost);
          at = (at + way) % ring.size();
          cost += costs[at];
        }
      }
    }
    Scent sliced = scent;
    scent.update();
    while (!sliced.update(Budget::units(7)).done) {
    }
    REQUIRE(sliced.state_hash() == scent.state_hash());
    for (std::size_t at = 0; at < ring.size(); ++at) {
      // Where two fronts meet, their scents add up.
      REQUIRE(std::abs(scent.distance(ring[at]) - least[at]) < 0.7 + least[at] / 500);
    }
  }
}

/// One corridor that runs through every other row.
GridMap winding_map(int width, int height) {
  GridMap map = must(GridMap::create({width, height}));
  for (int y = 1; y < height; y += 2) {
    for (int x = 0; x < width; ++x) {
      must(map.set_wall({x, y}, x != (y % 4 == 1 ? width - 1 : 0)));
    }
  }
  return map;
}

TEST_CASE("scent carries along a corridor of 100,000 cells, and says when its range runs out") {
  Scent scent = test::scent_to(winding_map(499, 401), {0, 0});
  const test::Way way = follow(scent, {0, 400});
  CHECK(way.outcome == Climb::arrived);
  CHECK(way.cost == 100'000);
  CHECK(scent.level({0, 400}) == -300'000);  // decay times D is an eighth
  CHECK(scent.distance({0, 400}) == doctest::Approx(100'000));
  for (const Vec2i& cell : test::open_cells(scent.map())) {
    must(scent.set_cost(cell, 200));
  }
  scent.update();
  CHECK(follow(scent, {0, 400}).outcome == Climb::too_far);
}

TEST_CASE("on the Moving AI maps every start arrives, within 2% of optimal" *
          doctest::test_suite("data")) {
  const auto folder = test::data_path("maps");
  if (!folder) {
    return;
  }
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    if (entry.path().extension() != ".map") {
      continue;
    }
    INFO(entry.path().filename().string());
    const GridMap map = must(read_map(test::read_file(entry.path())));
    const auto all =
        must(read_scenarios(test::read_file(entry.path().string() + ".scen"), map.size()));
    auto scent = must(Scent::create(map));
    double walked = 0;
    double optimal = 0;
    for (std::size_t at = 0; at < all.size(); at += all.size() / 50) {
      scent.clear_goals();
      must(scent.add_goal({.cell = all[at].goal}));
      scent.update();
      const test::Way way = follow(scent, all[at].start);
      REQUIRE((way.legal && way.outcome == Climb::arrived && way.end == all[at].goal));
      walked += way.cost;
      optimal += all[at].optimal_length;
    }
    CHECK(walked / optimal > 0.9999);
    CHECK(walked / optimal <= 1.02);
  }
}

}  // namespace
