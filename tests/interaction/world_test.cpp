#include <set>
#include <vector>
#include "interaction/pond.hpp"

namespace {

using namespace pond;
using test::fails_with;
using test::must;

static_assert(Restorable<Pond<>> && std::movable<Pond<>>);
static_assert(std::ranges::forward_range<Targets<Fish>> &&
              std::ranges::forward_range<Living<Fish>>);

TEST_CASE("an id names nothing once its agent is dead, even when its slot is reused") {
  Pond<> world;
  const EntityId old = must(world.spawn({1, 2}, Fish{}, 42));
  CHECK(must(world.host(old)) == 42);
  CHECK_FALSE(world.find<Pike>(old));
  must(world.kill(old));
  const EntityId young = must(world.spawn({3, 4}, Fish{}));
  CHECK(young.slot() == old.slot());
  CHECK(must(world.host(young)) == 0);
  CHECK_FALSE(world.find<Fish>(old));
  CHECK(fails_with(world.kill(old), "is dead"));
  CHECK_FALSE(world.position(EntityId::from_bits(~0ULL)));
  CHECK(fails_with(world.spawn({std::nanf(""), 0}, Fish{}), "x is"));
}

TEST_CASE("agents cannot be scattered over an open domain") {
  CHECK(fails_with(Pond<>().scatter<Fish>(1), "open axis"));
}

TEST_CASE("loading, printing and running a matrix take memory only from the world's resource") {
  test::CountingResource memory;
  Pond<> world({}, {.memory = &memory});
  test::CountingResource others;
  std::pmr::memory_resource* const usual = std::pmr::set_default_resource(&others);
  world.matrix().load("Pike Eat 1 Fish 1 BEST:Size\nFish Swim 0").value();
  world.matrix().replace(world.matrix().text()).value();
  const bool refused = !world.matrix().load("-Fish Touch 2 Fish 0.5 NUMBER:2-5");
  const EntityId pike = *world.spawn<Pike>({0, 0});
  world.step().value();
  const std::size_t letters = world.matrix().table().size() + world.explain(pike)->text().size();
  world.restore(world.save()).value();
  std::pmr::set_default_resource(usual);
  CHECK(others.allocations == 0);
  CHECK((refused && letters > 0 && memory.allocations > 0));
}

TEST_CASE("the host can overwrite positions, all or none") {
  auto world = stocked(0, 0, 100, "Pike Touch 0 Fish 1");
  const std::vector ids{must(world.spawn({0, 0}, Pike{})), must(world.spawn({50, 50}, Fish{}))};
  must(world.step());
  std::vector<Vec2f> points{{7, 7}, {std::nanf(""), 0}};
  CHECK(fails_with(world.set_positions(ids, points), "item 1"));
  CHECK(must(world.position(ids[0])) == Vec2f(0, 0));
  points[1] = {107.5F, -93};
  must(world.set_positions(ids, points));
  must(world.step());
  CHECK(world.performed<Touch>() == 1);
  must(world.get_positions(ids, points));
  CHECK(points[1] == Vec2f(7.5F, 7));
}

TEST_CASE("frames of any length give the same steps, up to the cap on catching up") {
  auto steady = stocked(20, 0, 9, "Fish Swim 0");
  auto jerky = stocked(20, 0, 9, "Fish Swim 0");
  for (const double frame : {0.0, 0.3, 2.5, 0.1, 4.1, 3.0}) {
    must(jerky.advance(frame / 60));
  }
  for (int frame = 0; frame < 10; ++frame) {
    must(steady.step());
  }
  REQUIRE(jerky.steps() == 10);
  for (const auto fish : steady.agents<Fish>()) {
    CHECK(must(jerky.position(fish.id())) == steady.position(fish));
  }
  CHECK(must(jerky.advance(100)) == 8);
  CHECK(fails_with(jerky.advance(-1), "cannot last"));
}

TEST_CASE("interpolation takes the short way between the last two positions") {
  auto world = stocked(50, 0, 3, "Fish Swim 0");
  must(world.advance(1.0 / 60));
  std::vector<Vec2f> before;
  for (const auto fish : world.agents<Fish>()) {
    before.push_back(world.position(fish));
  }
  must(world.advance(1.25 / 60));
  for (const auto fish : world.agents<Fish>()) {
    const Vec2f drawn = must(world.interpolated(fish));
    CHECK(world.domain().distance(before[fish.id().slot()], drawn) == doctest::Approx(0.25));
    CHECK(world.domain().distance(world.position(fish), drawn) == doctest::Approx(0.75));
  }
}

TEST_CASE("explain says why each line fails, and leaves the run alone") {
  Pond<> world;
  must(
      world.matrix().load("Pike Eat 9 Fish 5\nPike Touch 8 Pike 50\nPike Touch 7 Fish 0.5\n"
                          "Pike Touch 6 Fish 1\nPike Touch 5 Fish 3 FILTER:Size\n"
                          "Pike Touch 4 Fish 3 NUMBER:2\nPike Touch 3 Fish 3\nPike Swim 0\n"
                          "Pike Touch 0 UPDATE"));
  const EntityId pike = must(world.spawn({0, 0}, Pike{{100}, 10}));
  must(world.spawn({20, 0}, Pike{}));
  must(world.spawn({1, 0}, Fish{-1}));
  must(world.spawn({2, 0}, Fish{0}));
  const std::uint64_t hash = world.state_hash();
  CHECK(must(world.explain(pike)).text() ==
        "Pike Touch 0 UPDATE: realizable\n"
        "Pike Eat 9 Fish 5: not triggered\n"
        "Pike Touch 8 Pike 50: no target is perceived\n"
        "Pike Touch 7 Fish 0.5: every target is too far (2 perceived, 0 in range, 0 fit)\n"
        "Pike Touch 6 Fish 1: the condition is false for every target (2 perceived, 1 in range, 0 "
        "fit)\n"
        "Pike Touch 5 Fish 3 FILTER:Size: the filter keeps no target (2 perceived, 2 in range, 1 "
        "fit)\n"
        "Pike Touch 4 Fish 3 NUMBER:2-2: too few targets (2 perceived, 2 in range, 1 fit)\n"
        "Pike Touch 3 Fish 3: realizable (2 perceived, 2 in range, 1 fit)\n"
        "Pike Swim 0: not tried, as a higher line is realizable\n");
  CHECK(world.state_hash() == hash);
}

struct LinkCounter {
  std::set<std::pair<EntityId, EntityId>> links;
  void perceived(EntityId source, EntityId other) { links.emplace(source, other); }
};

struct Minnow : Fish {
  static constexpr std::string_view name = "Minnow";
};

TEST_CASE("an observer sees perception links, and a save opens in a program with more types") {
  auto world = stocked(0, 0, 100, "Pike Touch 0 Fish 1");
  const EntityId pike = must(world.spawn({0, 0}, Pike{{}, 5}));
  const EntityId fish = must(world.spawn({96, 3}, Fish{}));
  must(world.spawn({6, 0}, Fish{}));
  World<Families<Fish, Pike, Minnow>, Interactions<Touch>, LinkCounter> patched;
  must(patched.restore(world.save()));
  must(patched.step());
  CHECK(patched.observer().links == std::set{std::pair(pike, fish)});
  CHECK(fails_with(world.restore(patched.save()), "more families"));
  must(world.matrix().load("Fish Swim 0"));
  CHECK(fails_with(patched.restore(world.save()), "no interaction 'Swim'"));
}

TEST_CASE("a forged snapshot is refused and changes nothing, or gives a world that runs") {
  auto world = stocked(12, 3, 5, "Pike Eat 1 Fish 1\nFish Swim 0 Fish 2 ALL");
  must(world.step());
  const Snapshot good = world.save();
  const std::uint64_t hash = world.state_hash();
  const std::size_t end = good.size() - sizeof hash;
  for (std::size_t at = detail::SnapshotHeader::stored_size; at < end; ++at) {
    Snapshot forged = good;
    forged[at] ^= at % 2 == 0 ? std::byte{0x01} : std::byte{0xC0};
    test::reseal(forged);
    if (world.restore(forged)) {
      (void)world.step();
      must(world.restore(good));
    }
    REQUIRE(world.state_hash() == hash);
  }
}

}  // namespace
