#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string>
#include <vector>
#include <throng/interaction.hpp>
#include "interaction/shares.hpp"

namespace {
namespace town {

using namespace throng;
using namespace shares;
using test::fails_with;
using test::must;

struct Cat {
  std::string name;  ///< An agent's own, which is not the family's.
  void serialize(auto& archive) { archive(name); }
};
struct Dog {};
template <class T>
struct Boxed {};

static_assert(type_name<Cat> == "Cat" && type_name<Dog> == "Dog" && !NamedType<Boxed<Dog>>);

std::string spelled(const Vec2i& cell) {
  return std::to_string(cell.x()) + " " + std::to_string(cell.y());
}

struct Stroll {
  static void perform(auto /*self*/, auto& step) { step.wander(); }
};

struct Sniff {
  double radius = 0;
  Shares* met = nullptr;
  void perform(Dog& /*self*/, auto& step) const {
    const Agent<Cat> cat = step.random_neighbor(of<Cat>, radius);
    ++(*met)[cat ? cat->name : "nobody"];
  }
};

struct Flee {
  static void perform(Agent<Cat> self, auto& step) {
    step.random().chance(0.01) ? step.kill(self) : step.move_to(*step.empty_cell());
  }
  static void perform(Dog& /*self*/, auto& step) { step.wander(); }
};
struct FleeByView : Flee {
  static bool trigger(const WorldView auto& view) { return view.count_kin(2) < 6; }
};
struct FleeByType : Flee {
  template <class F>
  static bool trigger(Agent<const F> /*self*/, const auto& view) {
    return view.neighbors(of<F>, 2).size() < 6;
  }
};

struct Rename {
  static void perform(const Dog& /*self*/, Cat& cat) { cat.name = "chased"; }
};

struct Aim {
  static void perform(Dog& /*self*/, auto& step) { step.move_by(step.offset_to(Agent<Cat>())); }
};

using Town = World<Families<Cat, Dog>,
                   Interactions<Stroll, Sniff, FleeByView, FleeByType, Rename, Aim>, Lattice<2>>;

Town walled(int width, int height, std::string_view lines = "") {
  Town made({3, *LatticeDomain<2>::bounded({width, height})});
  must(made.matrix().load(lines));
  return made;
}

template <class AnyTown>
void check_wandering(AnyTown world, const Shares& expected) {
  must(world.matrix().load("Dog Stroll 0"));
  for (int dog = 0; dog < 4000; ++dog) {
    must(world.template spawn<Dog>({0, 1}));
  }
  must(world.step());
  Shares counts;
  for (const auto dog : world.template agents<Dog>()) {
    ++counts[spelled(world.position(dog))];
  }
  check_shares(counts, expected, 4000);
}

TEST_CASE("wandering takes each adjacent cell as often, stopping at walls or wrapping") {
  check_wandering(
      walled(3, 3),
      {{"0 0", .25}, {"0 1", .125}, {"0 2", .25}, {"1 0", .125}, {"1 1", .125}, {"1 2", .125}});
  check_wandering(World<Families<Dog>, Interactions<Stroll>, Lattice<2, VonNeumann>>(
                      {.domain = *LatticeDomain<2>::periodic({3, 3})}),
                  {{"0 0", .25}, {"0 2", .25}, {"1 1", .25}, {"2 1", .25}});
}

TEST_CASE("a random neighbor is uniform, in one cell and across many") {
  for (const double radius : {-1.0, 0.0, 1.0, 4.0}) {
    Town world = walled(20, 20, "Dog Sniff 0");
    must(world.spawn<Dog>({2, 9}));
    Shares expected;
    for (int cat = 0; cat < 300; ++cat) {
      const Vec2i cell = cat < 3 ? Vec2i(2, 9) : world.domain().cell_at(world.random().below(400U));
      must(world.spawn(cell, Cat{std::to_string(cat)}));
      if ((cell - Vec2i(2, 9)).cwiseAbs().maxCoeff() <= radius) {
        expected[std::to_string(cat)] = 1;
      }
    }
    expected = expected.empty() ? Shares{{"nobody", 1}} : expected;
    for (auto& [name, share] : expected) {
      share /= static_cast<double>(expected.size());
    }
    Shares met;
    world.get<Sniff>() = {radius, &met};
    for (int step = 0; step < 6000; ++step) {
      must(world.step());
    }
    check_shares(met, expected, 6000);
  }
}

TEST_CASE("empty cells are drawn uniformly, and a cell with 256 agents is not one") {
  Town world = walled(3, 2);
  must(world.spawn<Dog>({0, 0}));
  for (int cat = 0; cat < 256; ++cat) {
    must(world.spawn<Cat>({2, 1}));
  }
  Shares counts;
  for (int draw = 0; draw < 4000; ++draw) {
    ++counts[spelled(*world.empty_cell())];
  }
  check_shares(counts, {{"1 0", .25}, {"2 0", .25}, {"0 1", .25}, {"1 1", .25}}, 4000);
}

TEST_CASE("settling fills empty cells only, or changes nothing") {
  Town world = walled(7, 5);
  must(world.scatter<Dog>(20));
  std::set<std::string> taken;
  for (const auto dog : world.agents<Dog>()) {
    taken.insert(spelled(world.position(dog)));
  }
  const std::size_t empty = 35 - taken.size();
  const std::uint64_t hash = world.state_hash();
  CHECK(fails_with(world.settle<Cat>(empty + 1), "do not fit"));
  CHECK(fails_with(world.scatter<Cat>(SIZE_MAX), "at most"));
  CHECK(world.state_hash() == hash);
  must(world.settle<Cat>(empty, [](Random& /*random*/) { return Cat{"Tom"}; }));
  for (const auto cat : world.agents<Cat>()) {
    CHECK((cat->name == "Tom" && taken.insert(spelled(world.position(cat))).second));
  }
  CHECK(taken.size() == 35);
}

TEST_CASE("a trigger that takes only the view runs as one that lists its neighbors") {
  Town quick = walled(30, 24, "Cat FleeByView 0\nDog FleeByView 0");
  Town plain = walled(30, 24, "Cat FleeByType 0\nDog FleeByType 0");
  for (Town* world : {&quick, &plain}) {
    must(world->settle<Cat>(200));
    must(world->settle<Dog>(200));
  }
  for (int step = 0; step < 12; ++step) {
    must(quick.step());
    must(plain.step());
    if (step == 5) {
      must(quick.restore(quick.save()));
    }
  }
  CHECK(quick.performed<FleeByView>() == plain.performed<FleeByType>());
  CHECK(quick.performed<FleeByView>() > 400);
  for (const auto cat : quick.agents<Cat>()) {
    REQUIRE(must(plain.position(cat.id())) == quick.position(cat));
  }
}

TEST_CASE("a snapshot that is refused costs nothing in proportion to the lattice that it claims") {
  Town world = walled(77, 4, "Dog Rename 0 Cat 1\nCat FleeByView 0");
  must(world.scatter<Cat>(3));
  must(world.scatter<Dog>(3));
  must(world.step());
  Snapshot forged = world.save();
  const auto size = std::bit_cast<std::array<std::byte, 8>>(std::array{77, 4});
  std::ranges::search(forged, size)[2] = std::byte{0xFF};
  std::ranges::find_end(forged, std::as_bytes(std::span("Dog", 3)))[0] = std::byte{'H'};
  test::reseal(forged);
  test::CountingResource memory;
  CHECK(fails_with(Town({}, {.memory = &memory}).restore(forged), "the family 'Hog'"));
  CHECK(memory.peak_bytes < 1'000'000);
}

TEST_CASE("a snapshot of no family, which no world saves, is refused") {
  Town world = walled(3, 3, "");
  Snapshot forged = world.save();
  forged[detail::SnapshotHeader::stored_size + 3] = std::byte{0};  // the count, after the geometry
  test::reseal(forged);
  CHECK(fails_with(world.restore(forged), "it has no family"));
}

struct Leap {
  static bool trigger(const WorldView auto& view) { return view.count(of<Dog>, 1) == 0; }
  static void perform(Dog& /*self*/, auto& step) { step.move_by({INT32_MAX, INT32_MIN}); }
};

TEST_CASE("a view does not count its source, and a move of any length stops at the wall") {
  World<Families<Cat, Dog>, Interactions<Leap>, Lattice<2>> world(
      {3, *LatticeDomain<2>::bounded({9, 9})});
  must(world.matrix().load("Dog Leap 0"));
  const EntityId dog = must(world.spawn<Dog>({4, 4}));
  for (int step = 0; step < 5; ++step) {
    must(world.step());
  }
  CHECK(world.performed<Leap>() == 5);
  CHECK(spelled(must(world.position(dog))) == "8 0");
}

struct Prowl {
  static constexpr bool source_only = true;
  static void perform(Agent<Dog> self, auto& step) {
    const auto cat =
        self.id().slot() == 0 ? step.nearest(of<Cat>, 5) : step.random_neighbor(of<Cat>, 0);
    if (!cat) {
      step.wander();
    }
  }
};

TEST_CASE("draws do not depend on who first searches an empty family") {
  std::set<std::uint64_t> hashes;
  for (const Context& context : test::contexts()) {
    World<Families<Cat, Dog>, Interactions<Prowl>, Lattice<2>, Simultaneous> world(
        {3, *LatticeDomain<2>::periodic({64, 64})}, context);
    must(world.matrix().load("Dog Prowl 0"));
    must(world.scatter<Dog>(5000));
    must(world.step());
    hashes.insert(world.state_hash());
  }
  CHECK(hashes.size() == 1);
}

TEST_CASE("an action on a target need not take the step") {
  Town world = walled(3, 3, "Dog Rename 0 Cat 1");
  must(world.spawn<Dog>({0, 0}));
  const EntityId cat = must(world.spawn<Cat>({1, 1}));
  must(world.step());
  CHECK(world.find<Cat>(cat)->name == "chased");
}

TEST_CASE("asking where a false agent is fails the step") {
  Town world = walled(3, 3, "Dog Aim 0");
  must(world.spawn<Dog>({1, 1}));
  CHECK(fails_with(world.step(), "never existed"));
}

}  // namespace town
}  // namespace
