#include <cmath>
#include <string_view>
#include <throng/compose/placed_scent.hpp>
#include <throng/interaction.hpp>
#include "support/support.hpp"

namespace {

using namespace throng;
using test::fails_with;
using test::must;

struct Creep {
  bool marked = false;
};

struct Turret {};

struct March : FollowScent {};

struct Mark {
  static void perform(const Turret& /*turret*/, Creep& creep) { creep.marked = true; }
};

struct Foremost : ScentScore {};

/// A hairpin of cells 2 wide, from (10, 0) out to (16, 0), and back to the goal at (10, 4).
struct Hairpin {
  Scent scent = must(Scent::create(must(GridMap::create({4, 3}))));
  PlacedScent placed{&scent, {.origin = {10, 0}, .cell = 2}};
  World<Families<Creep, Turret>, Interactions<March, Mark>, Scores<Foremost>> world;

  explicit Hairpin(std::string_view matrix) {
    for (int x = 0; x < 3; ++x) {
      must(scent.set_wall({x, 1}));
    }
    must(scent.add_goal({.cell = {0, 2}}));
    scent.update();
    world.get<March>() = {{placed, 0.5}};
    world.get<Foremost>() = {{placed}};
    must(world.matrix().load(matrix));
  }
};

TEST_CASE("a follower covers a corridor's length at its reach, and stays at the goal") {
  Hairpin hairpin("Creep March 0");
  const EntityId creep = must(hairpin.world.spawn<Creep>({10, 0}));
  CHECK(must(hairpin.placed.distance(Vec2f(10, 0))) == doctest::Approx(16));
  int steps = 0;
  for (; steps < 99 && must(hairpin.world.position(creep)) != Vec2f(10, 4); ++steps) {
    must(hairpin.world.step());
  }
  CHECK(steps >= 28);  // it turns as it enters a cell, which shortens both corners
  CHECK(steps <= 32);
  must(hairpin.world.step());
  CHECK(must(hairpin.world.position(creep)) == Vec2f(10, 4));
  CHECK(must(hairpin.placed.stride({10, 0}, 16)).outcome == Climb::arrived);
  CHECK(must(hairpin.placed.stride({10, 0}, 15)).to == Vec2f(11, 4));
}

TEST_CASE("BEST takes the target that is farthest along the way, not the nearest to the goal") {
  Hairpin hairpin("Turret Mark 0 Creep Infinity BEST:Foremost");
  must(hairpin.world.spawn<Turret>({10, 2}));
  for (const Vec2f& at : {Vec2f(10, 0), Vec2f(16, 4), Vec2f(0, 4), Vec2f(16, 0)}) {
    must(hairpin.world.spawn<Creep>(at));
  }
  must(hairpin.world.step());
  for (const auto creep : hairpin.world.agents<Creep>()) {
    CHECK(creep->marked == (hairpin.world.position(creep) == Vec2f(16, 4)));
  }
}

TEST_CASE("a stride stops at a new wall, and finds no way once the scent knows of it") {
  Hairpin hairpin("");
  must(hairpin.scent.set_wall({3, 1}));
  const Stride early = must(hairpin.placed.stride({10, 0}, 100));
  CHECK(early.outcome == Climb::stuck);
  CHECK(early.to == Vec2f(16, 0));
  hairpin.scent.update();
  CHECK(must(hairpin.placed.stride(early.to, 100)).outcome == Climb::unreachable);
  CHECK(must(hairpin.placed.stride({0, 0}, 100)).outcome == Climb::unreachable);
  CHECK(std::isinf(must(hairpin.placed.distance(early.to))));
}

TEST_CASE("a scent that is missing, or a bad reach, fails the step") {
  Hairpin hairpin("Creep March 0\nTurret Mark 0 Creep Infinity BEST:Foremost");
  must(hairpin.world.spawn<Creep>({10, 0}));
  hairpin.world.get<March>().reach = -1;
  CHECK(fails_with(hairpin.world.step(), "following a scent: a reach"));
  hairpin.world.get<March>().reach = 1;
  must(hairpin.world.spawn<Turret>({10, 2}));
  hairpin.world.get<Foremost>().scent = nullptr;
  CHECK(fails_with(hairpin.world.step(), "sensing a scent: no scent was given"));
}

}  // namespace
