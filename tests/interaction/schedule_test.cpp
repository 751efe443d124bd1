#include <set>
#include <vector>
#include "interaction/pond.hpp"

namespace {

using namespace pond;
using test::must;

#define BOTH_SCHEDULES(sentence) TEST_CASE_TEMPLATE(sentence, Schedule, Sequential, Simultaneous)

BOTH_SCHEDULES("survivors act exactly once, and the dead never act or are perceived") {
  auto world =
      stocked<Schedule>(1500, 60, 30, "Pike Eat 1 Fish 1 NUMBER:-2\nPike Touch 0\nFish Touch 0");
  for (int step = 1; step <= 4; ++step) {
    must(world.step());
    std::set<EntityId> dead;
    for (const Performance& act : world.observer().performances()) {
      REQUIRE((!dead.contains(act.source) && !dead.contains(act.target)));
      if (act.interaction == "Eat") {
        dead.insert(act.target);
      }
    }
    CHECK(dead.size() == world.deaths().size());
    CHECK(dead.size() > 10);
    for (const Fish& fish : world.template agents<Fish>()) {
      REQUIRE(fish.acts == step);
    }
  }
}

BOTH_SCHEDULES("an exclusive target is never taken twice, and does not act") {
  auto world = stocked<Schedule>(700, 300, 25,
                                 "Fish Hold 1 Fish 0.5\nPike Hold 1 Fish 1.5 ALL\nFish Swim 0");
  for (int step = 0; step < 10; ++step) {
    must(world.step());
    int held = 0;
    for (Fish& fish : world.template agents<Fish>()) {
      REQUIRE(fish.acts + fish.hits <= 1);
      held += std::exchange(fish, {}).hits;
    }
    CHECK(held > 200);
  }
}

BOTH_SCHEDULES("a source-only agent escapes an exclusive interaction half of the time") {
  auto world = stocked<Schedule>(1, 1, 1, "Pike Hold 0 Fish 9\nFish Swim 0");
  for (int step = 0; step < 2000; ++step) {
    must(world.step());
  }
  CHECK(world.template performed<Hold>() + world.template performed<Swim>() == 2000);
  CHECK(std::abs(static_cast<int>(world.template performed<Hold>()) - 1000) < 100);
}

BOTH_SCHEDULES("a newborn acts from the next step, and births leave references good") {
  auto world = stocked<Schedule>(0, 1, 1, "Pike Spawn 0\nFish Touch 0");
  world.template get<Spawn>().brood = 3000;
  must(world.step());
  CHECK((*world.template agents<Pike>().begin())->acts == 1);
  CHECK(world.births().size() == 3000);
  CHECK(world.births()[0].host == 77);
  CHECK(world.template performed<Touch>() == 0);
  must(world.step());
  CHECK(world.template performed<Touch>() == 3000);
}

BOTH_SCHEDULES("lines can be added and removed in a step, and count from the next") {
  auto world = stocked<Schedule>(10, 1, 1, "Pike Reform 0");
  must(world.step());
  CHECK(world.template performed<Touch>() == 0);
  must(world.step());
  CHECK(world.template performed<Touch>() == 10);
  CHECK(world.template performed<Reform>() == 1);
}

constexpr std::string_view busy_pond =
    "Fish Swim 1 Fish 1.5 ALL\nFish Swim 0\nFish Hold 2 Fish 0.1\nPike Spawn 0 UPDATE\n"
    "Pike Eat 2 Fish 0.4 NEAREST\nPike Touch 1 Fish 30\nPike Swim 1 Fish 3";

BOTH_SCHEDULES("a run is the same in every context, and after a restore") {
  std::set<std::uint64_t> hashes;
  for (const Context& context : test::contexts()) {
    auto world = stocked<Schedule>(2500, 600, 60, busy_pond, context);
    Pond<Schedule> copy({}, context);
    for (int step = 0; step < 8; ++step) {
      if (step == 3) {
        must(copy.restore(world.save()));
      }
      must(world.step());
      must(copy.step());
    }
    hashes.insert({world.state_hash(), copy.state_hash()});
  }
  CHECK(hashes.size() == 1);
}

BOTH_SCHEDULES("a steady step allocates nothing, and nothing bypasses the resource") {
  test::CountingResource memory;
  Context context = test::contexts().back();
  context.memory = &memory;
  auto world = stocked<Schedule>(
      1500, 100, 40, "Fish Touch 1 Fish 1 ALL\nFish Swim 1\nPike Hold 0 Fish 9", context);
  const std::size_t heap = test::heap_allocations();
  std::size_t settled = 0;
  for (int step = 0; step < 80; ++step) {
    settled = step == 40 ? memory.allocations : settled;
    world.advance(1.0 / 60).value();
  }
  const std::size_t heap_after = test::heap_allocations();
  CHECK(heap_after == heap);
  CHECK(memory.allocations == settled);
}

BOTH_SCHEDULES("a move to NaN is refused, and fails the step") {
  auto world = stocked<Schedule>(1200, 0, 9, "Fish Swim 0", test::contexts().back());
  world.template get<Swim>().stroke = std::nanf("");
  CHECK(test::fails_with(world.step(), "step 0: moving a Fish: x is"));
  for (const auto fish : world.template agents<Fish>()) {
    REQUIRE((is_finite(world.position(fish)) && fish->acts == 1));
  }
}

TEST_CASE("a user's order is followed, by agent or by family") {
  auto world = stocked(5, 5, 1, "Fish Swim 0\nPike Swim 0");
  std::vector<EntityId> order;
  for (const EntityId fish : world.agents<Fish>()) {
    order.insert(order.begin(), {fish, fish});
  }
  must(world.step(order));
  REQUIRE(world.observer().performances().size() == 10);
  for (std::size_t turn = 0; turn < 5; ++turn) {
    CHECK(world.observer().performances()[turn].source == order[2 * turn]);
  }
  must(world.step_by_family<Pike>());
  for (std::size_t turn = 0; turn < 10; ++turn) {
    CHECK(world.observer().performances()[turn].source.family() == (turn < 5 ? 1 : 0));
  }
  must(world.kill(order[0]));
  CHECK(test::fails_with(world.step(order), "item 0: agent 4"));
}

struct LifeCell {
  static constexpr std::string_view name = "Cell";
  static constexpr bool cell = true;
  bool lit = false;
  static RadiusHalo halo() { return {1}; }
};

struct Conway {
  static constexpr std::string_view name = "Conway";
  static constexpr bool source_only = true;
  static void perform(LifeCell& self, Targets<const LifeCell> around, auto& /*step*/) {
    const auto lit = std::ranges::count_if(around, [](const LifeCell& other) { return other.lit; });
    self.lit = lit == 3 || (self.lit && lit == 2);
  }
};

TEST_CASE("a Life glider flies round a torus under the simultaneous schedule") {
  for (const Context& context : {Context{}, test::contexts().end()[-2]}) {
    World<Families<LifeCell>, Interactions<Conway>, Lattice<2>, Simultaneous> life(
        {.domain = *LatticeDomain<2>::periodic({40, 30})}, context);
    must(life.matrix().load("Cell Conway 0 Cell Infinity ALL"));
    const std::array<Vec2i, 5> glider{{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}};
    for (const Vec2i& cell : glider) {
      life.cell<LifeCell>(cell)->lit = true;
    }
    for (int step = 0; step < 4 * 45; ++step) {
      must(life.step());
    }
    for (const Vec2i& cell : glider) {
      CHECK(std::exchange(life.cell<LifeCell>(cell + Vec2i(45, 45))->lit, false));
    }
    CHECK(std::ranges::none_of(life.agents<LifeCell>(),
                               [](const LifeCell& cell) { return cell.lit; }));
    CHECK(test::fails_with(life.kill(life.cell<LifeCell>({0, 0})), "a cell cannot"));
  }
}

}  // namespace
