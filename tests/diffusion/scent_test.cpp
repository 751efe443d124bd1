#include "diffusion/ways.hpp"

namespace {

using namespace throng;
using test::follow;
using test::must;

/// Walks from every cell, checks how each way ends, and returns their cost over the least.
double check_every_start(const Scent& scent, const Vec2i& goal,
                         const std::vector<double>& costs = {}) {
  const auto least = test::least_costs(scent.map(), goal, costs);
  double walked = 1e-9;
  double optimal = 1e-9;
  for (const Vec2i& start : test::open_cells(scent.map())) {
    const test::Way way = follow(scent, start, costs);
    const bool reachable = std::isfinite(least[scent.map().index(start)]);
    REQUIRE(way.legal);
    REQUIRE(way.outcome == (reachable ? Climb::arrived : Climb::unreachable));
    REQUIRE(way.end == (reachable ? goal : start));
    walked += way.cost;
    optimal += reachable ? least[scent.map().index(start)] : 0;
  }
  return walked / optimal;
}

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

TEST_CASE("plain steps of a scent follow the equation of a field") {
  Random random(4);
  const GridMap map = test::random_map({41, 23}, 25, 3, random);
  const auto cells = test::open_cells(map);
  for (const bool emitting : {false, true}) {
    auto scent = must(Scent::create(map, {.diffusion = 0.2, .decay = 0.8}));
    auto field =
        must(Field<>::create({.size = map.size(), .each = {.diffusion = 0.2, .decay = 0.8}}));
    must(field.assign_walls(map.walls()));
    must(scent.add_goal({.cell = cells[400], .emitting = emitting}));
    must(scent.set_lambda(cells[401], 0.25));
    must(field.set_lambda(cells[401], 0.25));
    must(emitting ? field.set_emission(cells[400], 1) : field.pin(cells[400], 1));
    scent.step(emitting ? 20 : 21);  // a field's pin holds before the first step
    field.step(20);
    for (const Vec2i& cell : cells) {
      const double expected = std::log2(*field.value(cell));
      REQUIRE((scent.level(cell) == expected || std::abs(scent.level(cell) - expected) < 0.15));
    }
  }
}

TEST_CASE("a crowd advances as its members would, and a stuck climber brings a flood") {
  Scent scent = test::scent_to(test::map_of({"...@."}), {0, 0});
  std::array crowd{Vec2i(0, 0), Vec2i(2, 0), Vec2i(4, 0)};
  std::array<Climb, 3> outcomes{};
  CHECK(*scent.advance(crowd, outcomes) == 1);
  CHECK(crowd[1] == Vec2i(1, 0));
  CHECK(outcomes == std::array{Climb::arrived, Climb::moving, Climb::unreachable});

  auto open = must(Scent::create(must(GridMap::create({9, 9}))));
  const ScentGoalId goal = must(open.add_goal({.cell = {4, 4}}));
  open.update();
  must(open.move_goal(goal, {5, 5}));
  CHECK(open.uphill({4, 4})->outcome == Climb::stuck);
  CHECK(!open.flood_due());
  CHECK(open.climb({4, 4})->outcome == Climb::stuck);
  CHECK(open.flood_due());
}

TEST_CASE("a goal's strength is worth that many cells") {
  auto scent = must(Scent::create(must(GridMap::create({101, 1}))));
  must(scent.add_goal({.cell = {0, 0}}));
  const ScentGoalId strong = must(scent.add_goal({.cell = {100, 0}, .strength = 40}));
  scent.update();
  CHECK(follow(scent, {28, 0}).end.x() == 0);
  CHECK(follow(scent, {32, 0}).end.x() == 100);
  must(scent.set_strength(strong, 500));
  scent.update();
  CHECK(follow(scent, {0, 0}).end.x() == 100);
  must(scent.set_strength(strong, 0));
  scent.update();
  CHECK(follow(scent, {49, 0}).end.x() == 0);
  CHECK(follow(scent, {51, 0}).end.x() == 100);
}

TEST_CASE("no stale peak is left after a goal jumps or is removed, or a door shuts") {
  const GridMap map =
      test::map_of({"....@....", ".........", "....@....", "....@....", "........."});
  auto scent = must(Scent::create(map));
  const ScentGoalId goal = must(scent.add_goal({.cell = {8, 1}}));
  CHECK(scent.uphill({0, 0})->outcome == Climb::stuck);
  scent.update();
  must(scent.move_goal(goal, {0, 3}));
  scent.update();
  check_every_start(scent, {0, 3});
  for (const Vec2i& door : {Vec2i(4, 1), Vec2i(4, 4)}) {
    must(scent.set_wall(door));
    CHECK(follow(scent, {8, 1}).legal);
    scent.update();
    check_every_start(scent, {0, 3});
    CHECK(scent.uphill(door)->outcome == Climb::moving);
  }
  must(scent.set_wall({4, 1}, false));
  scent.update();
  check_every_start(scent, {0, 3});
  must(scent.remove_goal(goal));
  CHECK(follow(scent, {8, 1}).outcome == Climb::stuck);
  scent.update();
  CHECK(follow(scent, {8, 1}).outcome == Climb::unreachable);
  CHECK(test::fails_with(scent.move_goal(goal, {0, 0}), "was removed"));
}

TEST_CASE("a goal that keeps walking is caught by faster climbers, mostly on plain steps") {
  Random random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const GridMap map = test::random_map({70, 60}, 40, 7, random);
    const auto cells = test::open_cells(map);
    Vec2i prey = cells[random.below(cells.size())];
    const Scent errand = test::scent_to(map, cells[random.below(cells.size())]);
    auto scent = must(Scent::create(map));
    const ScentGoalId goal = must(scent.add_goal({.cell = prey}));
    const auto least = test::least_costs(map, prey);
    std::vector<Vec2i> hunters;
    for (std::size_t at = 0; at < cells.size(); at += 97) {
      if (std::isfinite(least[map.index(cells[at])])) {
        hunters.push_back(cells[at]);
      }
    }
    int ticks = 0;
    int floods = 0;
    for (; !hunters.empty(); ++ticks) {
      REQUIRE(ticks < 200);
      prey = ticks % 3 == 0 ? prey : errand.uphill(prey)->to;
      must(scent.move_goal(goal, prey));
      floods += scent.flood_due() ? 1 : 0;
      scent.update();
      must(scent.advance(hunters));
      std::erase(hunters, prey);
    }
    CHECK(floods <= 1 + ticks / 3);
  }
}

TEST_CASE(
    "a pursuer that hides the scent sends the next one around, unless there is no other way") {
  Scent scent = test::scent_to(test::map_of({".......", ".@@@@@.", "......."}), {0, 0});
  CHECK(scent.uphill({5, 0})->to == Vec2i(4, 0));
  must(scent.set_cover(std::array{Vec2i(3, 0), Vec2i(5, 0)}));
  scent.update();
  CHECK(scent.uphill({3, 0})->to == Vec2i(2, 0));
  CHECK(scent.uphill({5, 0})->to == Vec2i(6, 0));
  must(scent.set_wall({3, 2}));
  scent.update();
  CHECK(scent.uphill({5, 0})->to == Vec2i(4, 0));

  Scent plain = test::scent_to(must(GridMap::create({9, 9})), {0, 0});
  must(plain.add_cover({6, 6}));
  plain.update();
  CHECK(plain.uphill({6, 6})->to == Vec2i(5, 5));
}

TEST_CASE("fleeing leaves a dead end that going downhill backs into") {
  const GridMap map = test::map_of({"@@@@@@@.@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@",
                                    "@@@@@@@.@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@",
                                    "........................................................"});
  const Scent threat = test::scent_to(map, {0, 2});
  auto refuge = must(Scent::create(map));
  must(flee(refuge, threat));
  refuge.update();
  CHECK(*threat.downhill({7, 1}) == Vec2i(7, 0));
  CHECK(*threat.downhill({7, 0}) == Vec2i(7, 0));
  CHECK(follow(refuge, {7, 0}).end == Vec2i(55, 2));
  CHECK(test::fails_with(flee(refuge, refuge), "two scents"));
}

TEST_CASE("an agent flees past a threat at a distance") {
  const GridMap map = must(GridMap::create({120, 15}));
  const Scent threat = test::scent_to(map, {9, 7});
  auto refuge = must(Scent::create(map));
  must(flee(refuge, threat, {.daring = 2, .berth = 4}));
  refuge.update();
  const ScentMove end =
      must(refuge.trace({2, 7}, [&](const Vec2i& cell) { CHECK(threat.distance(cell) > 4); }));
  CHECK(end.to.x() == 119);
}

TEST_CASE("bad options and edits of a scent are named errors that change nothing") {
  const GridMap map = test::map_of({".@."});
  CHECK(test::fails_with(Scent::create(map, {.decay = 1}), "decay"));
  Scent scent = test::scent_to(map, {0, 0});
  const std::uint64_t hash = scent.state_hash();
  CHECK(test::fails_with(scent.add_goal({.cell = {1, 0}}), "cell (1, 0) is a wall"));
  CHECK(test::fails_with(scent.add_goal({.cell = {0, 0}, .strength = NAN}), "strength"));
  CHECK(test::fails_with(scent.set_lambda({0, 0}, 0), "lambda"));
  CHECK(scent.max_cost() == 267);
  CHECK(test::fails_with(scent.set_cost({0, 0}, 268), "from 0 to 267"));
  CHECK(test::fails_with(scent.set_cover(std::array{Vec2i(0, 0), Vec2i(0, 1)}), "outside"));
  CHECK(test::fails_with(scent.climb({-1, 0}), "outside"));
  CHECK(scent.state_hash() == hash);
}

/// Plays one script of edits. `work(scent)` is to finish an update, with `edit()` during or after.
std::uint64_t play_script(const Context& context, const auto& work) {
  Random random(6);
  const GridMap map = test::random_map({150, 140}, 150, 8, random);
  const auto cells = test::open_cells(map);
  auto scent = must(Scent::create(map, {}, context));
  Vec2i prey = cells[9000];
  const ScentGoalId goal = must(scent.add_goal({.cell = prey}));
  const Scent errand = test::scent_to(map, cells[100]);
  Hasher hasher;
  for (std::size_t tick = 0; tick < 14; ++tick) {
    work(scent, [&] {
      must(scent.move_goal(goal, prey = errand.uphill(prey)->to));
      if (tick == 3) {
        must(scent.set_wall(cells[9500]));
      } else if (tick == 6) {
        must(scent.set_cover(std::span(cells).subspan(5000, 70)));
      } else if (tick == 9) {
        must(scent.add_goal({.cell = cells[7], .strength = 9.5, .emitting = true}));
      }
    });
    Writer{hasher, 1}(scent.level(cells[tick * 1000]));
  }
  scent.step(11);
  Writer{hasher, 1}(scent.state_hash());
  return hasher.digest();
}

TEST_CASE("a scent is the same in every context, under any budget, and through snapshots") {
  static_assert(Restorable<Scent>);
  const std::uint64_t expected = play_script({}, [](Scent& scent, const auto& edit) {
    scent.update();
    edit();
  });
  for (const Context& context : test::contexts()) {
    for (const bool restoring : {false, true}) {
      CHECK(expected == play_script(context, [&](Scent& scent, const auto& edit) {
              const bool done = scent.update(Budget::units(300)).done;
              edit();
              if (restoring) {
                const std::uint64_t hash = scent.state_hash();
                must(scent.restore(scent.save()));
                REQUIRE(scent.state_hash() == hash);
              }
              while (!done && !scent.update(Budget::units(300)).done) {
              }
            }));
    }
  }
}

TEST_CASE("climbers keep the old scent until a budgeted flood is done") {
  auto scent = must(Scent::create(must(GridMap::create({100, 100}))));
  const ScentGoalId goal = must(scent.add_goal({.cell = {0, 50}}));
  scent.update();
  must(scent.move_goal(goal, {99, 50}));
  int calls = 0;
  for (; !scent.update(Budget::units(1000)).done; ++calls) {
    CHECK(scent.climb({50, 50})->to.x() == 49);
  }
  CHECK(calls >= 9);
  CHECK(scent.climb({50, 50})->to.x() == 51);
  CHECK(scent.update().units == 0);
}

TEST_CASE("one call takes a bounded share of the steps that a scent's snapshot owes") {
  Scent scent = test::scent_to(test::map_of({"..."}), {0, 0});
  scent.clear_goals();
  REQUIRE(!scent.step(INT32_MAX, Budget::units(1)).done);
  must(scent.restore(scent.save()));
  const Progress progress = scent.update();
  CHECK(!progress.done);
  CHECK(progress.units <= max_resumed_steps);
}

TEST_CASE("a map can be drawn as rows of letters") {
  const GridMap map = must(GridMap::from_rows({"S.#", "@ G"}));
  CHECK(map.size() == Vec2i(3, 2));
  CHECK(std::ranges::equal(map.walls(), std::array{0, 0, 1, 1, 1, 0}));
  CHECK(must(GridMap::from_rows({"a b"}, " ")).open({1, 0}));
  CHECK(test::fails_with(GridMap::from_rows({"...", ".."}), "row 1 has 2 cells, and row 0 has 3"));
  CHECK(test::fails_with(GridMap::from_rows({}), "side must be from 1"));
}

TEST_CASE("a scent takes its memory from its resource, and a steady tick takes none") {
  const GridMap map = must(GridMap::create({64, 64}));
  test::CountingResource memory;
  const std::size_t heap = test::heap_allocations();
  Scent scent = Scent::create(map, {}, {.memory = &memory}).value();
  const ScentGoalId goal = scent.add_goal({.cell = {0, 0}}).value();
  scent.restore(scent.save(&memory)).value();
  std::size_t warm = 0;
  for (int tick = 0; tick < 20; ++tick) {
    warm = tick == 1 ? memory.allocations : warm;
    scent.move_goal(goal, {tick, tick}).value();
    scent.set_cover(std::array{Vec2i(tick / 2, 9)}).value();
    scent.update();
  }
  CHECK(test::heap_allocations() == heap);
  CHECK(memory.allocations == warm);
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
