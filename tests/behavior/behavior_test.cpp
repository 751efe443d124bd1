#include <algorithm>
#include <cmath>
#include <vector>
#include <throng/behavior.hpp>
#include "support/support.hpp"

namespace {
using namespace throng::bt;
using test::fails_with;
using test::must;
using throng::MindId;

struct Tally {
  std::int32_t count = 0;
  std::int32_t halts = 0;
  void serialize(auto& archive) { archive(count, halts); }
};

using Counters = throng::Behavior<Tally, std::int32_t>;
static_assert(throng::Restorable<Counters>);

Counters counters(const throng::Context& context = {}) {
  using Turn = Counters::Turn;
  Counters made({.seed = 3}, context);
  must(made.add_action("count", [](Turn& turn) { ++turn.state().count; }));
  must(made.add_action("roll", [](Turn& turn) { turn.state().count += turn.random().below(99); }));
  must(made.add_action(
      "hold", [](Turn&) { return throng::Outcome::running; },
      [](Turn& turn) { ++turn.state().halts; }));
  must(made.add_condition("above",
                          [](const Turn& turn) { return turn.perception() > turn.argument(); }));
  return made;
}

TEST_CASE("an agent sleeps until its timer, its event or a new perception") {
  auto crowd = counters();
  const auto add = [&](const char* name, const Node& tree) {
    return must(crowd.add(must(crowd.define(name, tree))));
  };
  const MindId timed = add("timed", repeat(sequence({wait(1), action("count")})));
  const MindId alert = add("alert", repeat(sequence({wait_for_event("bell"), action("count")})));
  const MindId seeing = add("seeing", sequence({condition("above", 5), action("count")}));
  must(crowd.tick(0));
  for (int tick = 0; tick < 9; ++tick) {
    CHECK(must(crowd.tick(0.1)).units == 0);
  }
  must(crowd.tick(0.1));
  CHECK(crowd.state(timed)->count == 1);

  must(crowd.signal(alert, crowd.event("whistle")));
  must(crowd.perceive(seeing, 0));
  CHECK(must(crowd.tick(0)).units == 0);
  must(crowd.signal(alert, crowd.event("bell")));
  must(crowd.perceive(seeing, 6));
  must(crowd.tick(0));
  CHECK(crowd.state(alert)->count == 1);
  CHECK(crowd.state(seeing)->count == 1);

  must(crowd.broadcast("bell"));
  must(crowd.tick(1));
  must(crowd.signal(alert, "bell"));
  must(crowd.tick(1));
  CHECK(crowd.state(alert)->count == 3);
  CHECK(fails_with(crowd.broadcast("bel"), "no tree names the event 'bel'"));
}

void check_timers(const throng::Context& context) {
  auto crowd = counters(context);
  std::vector<MindId> minds;
  for (int index = 0; index < 5000; ++index) {
    const int period = 1 + index * 7 % 23;
    const auto tree =
        crowd.define(std::to_string(period), repeat(sequence({wait(period), action("count")})));
    minds.push_back(must(crowd.add(*tree)));
  }
  for (int tick = 0; tick <= 100; ++tick) {
    must(crowd.tick(1));
  }
  for (std::size_t index = 0; index < minds.size(); ++index) {
    REQUIRE(crowd.state(minds[index])->count == 100 / int(1 + index * 7 % 23));
  }
}

TEST_CASE("each of many timers fires at its own tick") {
  std::ranges::for_each(test::contexts(), check_timers);
}

TEST_CASE("a condition's event wakes a reactive node, which halts the running action") {
  auto crowd = counters();
  bool safe = true;
  must(crowd.add_condition("safe", [&](const auto&) { return safe; }));
  const auto tree = reactive_sequence({condition("safe").on("alarm"), action("hold")});
  const MindId mind = must(crowd.add(must(crowd.define("tree", tree))));
  must(crowd.tick(1));
  safe = false;
  must(crowd.tick(1));
  CHECK(crowd.state(mind)->halts == 0);
  must(crowd.broadcast(crowd.event("alarm")));
  must(crowd.tick(1));
  CHECK(crowd.state(mind)->halts == 1);
  CHECK(*crowd.outcome(mind) == throng::Outcome::failure);
}

TEST_CASE("under a budget nobody has two turns while another waits") {
  auto crowd = counters();
  const auto tree = must(crowd.define("busy", repeat(action("count"))));
  std::vector<MindId> minds(100);
  std::ranges::generate(minds, [&] { return must(crowd.add(tree)); });
  const auto turns = [&](MindId mind) { return crowd.state(mind)->count; };
  for (int tick = 0; tick < 100; ++tick) {
    must(crowd.tick(1, throng::Budget::units(112)));  // seven turns
    const auto [least, most] = std::ranges::minmax(minds, {}, turns);
    REQUIRE(turns(most) - turns(least) <= 1);
  }
  CHECK(turns(minds.back()) == 7);
}

TEST_CASE("replacing a subtree halts and restarts the agents of every tree that holds it") {
  auto crowd = counters();
  must(crowd.define("inner", action("hold")));
  const MindId holder = must(crowd.add(must(crowd.define("outer", invert(subtree("inner"))))));
  const MindId other =
      must(crowd.add(must(crowd.define("other", sequence({wait(2), action("count")})))));
  must(crowd.tick(1));
  must(crowd.define("inner", action("hold")));
  CHECK(crowd.restarted().empty());
  must(crowd.define("inner", parallel({wait(0), wait(0), action("count")})));
  CHECK(std::ranges::equal(crowd.restarted(), std::array{holder}));
  must(crowd.tick(1));
  CHECK(crowd.state(holder)->halts == 1);
  CHECK(crowd.state(holder)->count == 1);
  CHECK(crowd.state(other)->count == 0);
  must(crowd.tick(1));
  CHECK(crowd.state(other)->count == 1);
}

TEST_CASE("a bad description is a named error that changes nothing") {
  auto crowd = counters();
  must(crowd.define("a", action("hold")));
  const MindId mind = must(crowd.add(must(crowd.define("b", subtree("a")))));
  const auto hash = crowd.state_hash();
  CHECK(fails_with(crowd.define("a", subtree("b")), "tree 'a': it would contain itself"));
  CHECK(fails_with(crowd.define("c", action("dance")), "no action called 'dance'"));
  CHECK(fails_with(crowd.define("c", condition("count")), "no condition called 'count'"));
  CHECK(fails_with(crowd.define("c", subtree("d")), "no tree called 'd'"));
  CHECK(fails_with(crowd.define("c", sequence({wait(1), wait(-1)})), "child 2: a node of kind"));
  CHECK(fails_with(crowd.define("c", {.kind = Kind::invert}), "exactly one child"));
  CHECK(fails_with(crowd.define("c", parallel({wait(1)}, 2)), "more than its children"));
  CHECK(fails_with(kind_named("selector"), "'selector'"));
  CHECK(fails_with(crowd.tick(std::nan("")), "nan"));
  CHECK(fails_with(crowd.wake({mind.index, 9}), "never existed"));
  CHECK(fails_with(crowd.add({}), "never defined"));
  CHECK(crowd.state_hash() == hash);
}

TEST_CASE("subtrees that double at each level are refused at the limit") {
  auto crowd = counters();
  auto last = crowd.define("0", wait(1));
  for (int level = 1; level < 30 && last; ++level) {
    const Node half = subtree(std::to_string(level - 1));
    last = crowd.define(std::to_string(level), sequence({half, half}));
  }
  CHECK(fails_with(last, "20000 nodes"));
}

TEST_CASE("a leaf may signal, but not remove") {
  auto crowd = counters();
  const auto bell = crowd.event("bell");
  must(crowd.add_action("ring", [&](auto& turn) {
    CHECK(fails_with(crowd.remove(turn.mind()), "a leaf cannot"));
    must(crowd.broadcast(bell));
  }));
  const auto listen = sequence({wait_for_event("bell"), action("count")});
  const MindId listener = must(crowd.add(must(crowd.define("listen", listen))));
  must(crowd.add(must(crowd.define("ring", action("ring")))));
  must(crowd.tick(1));
  must(crowd.tick(1));
  CHECK(crowd.state(listener)->count == 1);
}

TEST_CASE("a state and a perception can be plain flags") {
  throng::Behavior<bool, bool> flags;
  must(flags.add_action("copy", [](auto& turn) { turn.state() = turn.perception(); }));
  const MindId mind = must(flags.add(must(flags.define("copy", action("copy")))));
  must(flags.perceive(mind, true));
  must(flags.restore(flags.save()));
  must(flags.tick(1));
  CHECK(*flags.state(mind));
}

Node gambler() {
  return repeat(parallel({sequence({action("roll"), wait(2)}), wait_for_event("bell")}, 1));
}

void play(Counters& crowd, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    if (tick % 3 == 0) {
      must(crowd.broadcast(crowd.event("bell")));
    }
    must(crowd.tick(1, throng::Budget::units(400)));
  }
}

TEST_CASE("a save in the middle of a pass continues bit for bit, and outlives a patch") {
  auto crowd = counters();
  const auto tree = must(crowd.define("gambler", gambler()));
  for (int index = 0; index < 60; ++index) {
    must(crowd.add(tree));
  }
  const MindId holder = must(crowd.add(must(crowd.define("holder", action("hold")))));
  play(crowd, 7);
  const auto saved = crowd.save();
  const auto hash = crowd.state_hash();
  play(crowd, 20);

  auto copy = counters();
  must(copy.define("gambler", gambler()));
  CHECK(fails_with(copy.restore(saved), "no tree called 'holder'"));
  must(copy.define("holder", action("hold")));
  must(copy.restore(saved));
  CHECK(copy.state_hash() == hash);
  play(copy, 20);
  CHECK(copy.state_hash() == crowd.state_hash());

  auto patched = counters();
  must(patched.define("holder", sequence({wait(0), action("count")})));
  must(patched.define("gambler", gambler()));
  must(patched.restore(saved));
  CHECK(std::ranges::equal(patched.restarted(), std::array{holder}));
  play(patched, 20);
  CHECK(patched.state(holder)->count == 1);
}

TEST_CASE("ticks allocate nothing") {
  test::CountingResource memory;
  auto crowd = counters({.memory = &memory});
  const auto tree = must(crowd.define("gambler", gambler()));
  const auto heap = test::heap_allocations();
  for (int index = 0; index < 200; ++index) {
    must(crowd.add(tree));
  }
  const auto before = memory.allocations;
  play(crowd, 50);
  CHECK(memory.allocations == before);
  CHECK(test::heap_allocations() == heap);
}

TEST_CASE("a description that is refused names no events") {
  auto crowd = counters();
  CHECK(!crowd.define("bad", sequence({action("unknown"), wait_for_event("typo")})));
  CHECK(fails_with(crowd.broadcast("typo"), "no tree names"));
}

}  // namespace
