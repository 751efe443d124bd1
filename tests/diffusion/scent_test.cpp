#include "diffusion/ways.hpp"

namespace {

using namespace throng;
using test::check_every_start;
using test::follow;
using test::must;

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

}  // namespace
