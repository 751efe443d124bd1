#include <array>
#include <string>
#include <vector>
#include <throng/compose/society.hpp>
#include "support/support.hpp"

namespace {
using test::must;
using throng::AgentId;

struct Belly {
  std::int32_t hunger = 0;
  std::int32_t spills = 0;
  void serialize(auto& archive) { archive(hunger, spills); }
};

struct Deed {
  enum Kind : std::uint8_t { walk, eat, saw, stroll } kind = walk;

  void complete(Belly& belly) const { belly.hunger = kind == eat ? 0 : belly.hunger + 1; }
  static void fail(Belly& belly) { ++belly.spills; }
  void serialize(auto& archive) { archive(kind); }
};

/// People eat when hungry and otherwise saw in pairs, while the sun is up.
struct Village : throng::Society<Belly, std::int32_t, Deed> {
  explicit Village(const throng::Context& context = {}) : Society({}, context) {
    using namespace throng::bt;
    const auto eat = *targeting().add_activity("eat");
    const auto saw = *targeting().add_activity("saw");
    must(targeting().add_poi({.activity = eat}));
    mill = *targeting().add_poi({.activity = saw, .spaces = {{.min = 2, .max = 2}}});
    must(decisions().add_condition("hungry", [](auto& turn) { return turn.state().hunger > 4; }));
    must(decisions().add_condition("day", [](auto& turn) { return turn.perception() > 0; }));
    must(activities().add_action("plan", [this](auto& turn) {
      for (const AgentId agent : crew(turn)) {
        if (plans().length(plan(agent)) == 0) {
          push(agent, {Deed::walk}).value();
          push(agent, {Deed::Kind(turn.argument())}).value();
        }
      }
    }));
    const auto rule = [](const char* when, const std::string& activity) {
      return fallback(
          {sequence({condition(when), action("prefer " + activity)}), action("drop " + activity)});
    };
    villager =
        must(define_decision("villager", sequence({rule("hungry", "eat"), rule("day", "saw")})));
    must(define_activity("eat", action("plan", Deed::eat)));
    must(define_activity("saw", action("plan", Deed::saw)));
    must(define_activity("idle", cooldown(10, action("plan", Deed::stroll))));
  }

  AgentId settle_one() {
    const AgentId agent = must(add_agent({}, villager));
    must(perceive(agent, 1));
    return agent;
  }

  /// Every action takes one step.
  void live(int steps) {
    for (; steps > 0; --steps) {
      for (std::size_t index = 0; index < targeting().agent_extent(); ++index) {
        if (const auto running = plans().running(plan(targeting().agent_at(index)))) {
          complete(running->ticket).value();
          ++done[running->action.kind];
        }
      }
      step(1, {.targeting = throng::Budget::units(300)}).value();
    }
  }

  throng::PoiId mill;
  throng::TreeId villager;
  std::array<int, 4> done{};
};

static_assert(throng::Restorable<Village>);

TEST_CASE("one activity tree feeds the plans of everyone at its POI, in order") {
  Village village;
  const AgentId ada = village.settle_one();
  village.settle_one();
  must(village.step(1));
  REQUIRE(village.plans().started().size() == 2);
  CHECK(village.activities().size() == 1);
  const auto first = village.plans().started()[0];
  CHECK(first.action.kind == Deed::walk);
  must(village.fail(first.ticket));
  must(village.step(1));
  REQUIRE(village.plans().started().size() == 1);
  CHECK(village.plans().started()[0].action.kind == Deed::saw);
  CHECK(village.state(ada)->spills == 1);
}

TEST_CASE("retargeting aborts the plan and voids its ticket") {
  Village village;
  const AgentId ada = village.settle_one();
  const AgentId bob = village.settle_one();
  must(village.step(1));
  const auto ticket = village.plans().running(village.plan(bob))->ticket;
  must(village.remove_agent(ada));
  must(village.step(1));
  CHECK(village.plans().aborted().size() == 2);
  CHECK(test::fails_with(village.complete(ticket), "is void"));
  CHECK(village.targeting().target(bob)->activity == throng::Targeting::idle);
  CHECK(village.plans().length(village.plan(bob)) == 2);
  CHECK(village.activities().size() == 1);
  CHECK(test::fails_with(village.push(ada, {}), "not in the society"));
}

TEST_CASE("changes that the host's own update published are not missed") {
  Village village;
  const AgentId ada = village.settle_one();
  village.settle_one();
  must(village.step(1));
  must(village.targeting().remove_poi(village.mill));
  must(village.targeting().update());
  must(village.step(1));
  CHECK(village.plans().aborted().size() == 2);
  CHECK(village.plans().length(village.plan(ada)) == 2);
}

TEST_CASE("the idle follow their own tree, at its pace") {
  Village village;
  must(village.add_agent({}, village.villager));
  village.live(25);
  CHECK(village.done[Deed::stroll] == 2);
  CHECK(village.done[Deed::eat] == 1);
}

TEST_CASE("a definition that is refused inside a leaf loses no activity's actions") {
  using namespace throng::bt;
  Village village;
  must(village.targeting().add_activity("pray"));
  bool refused = false;
  must(village.decisions().add_action("meddle", [&](auto& /*turn*/) {
    refused = !village.define_decision("monk", action("prefer pray"));
  }));
  village.villager = must(village.decisions().define("meddler", action("meddle")));
  village.settle_one();
  must(village.step(1));
  CHECK(refused);
  CHECK(village.define_decision("monk", action("prefer pray")));
}

TEST_CASE("a society restored at every step continues bit for bit") {
  Village plain;
  Village restored;
  for (int person = 0; person < 6; ++person) {
    plain.settle_one();
  }
  for (int step = 0; step < 60; ++step) {
    must(restored.restore(plain.save()));
    plain.live(1);
    restored.live(1);
    REQUIRE(plain.state_hash() == restored.state_hash());
  }
  CHECK(plain.done[Deed::eat] > 3);
  CHECK(plain.done[Deed::saw] > 3);

  throng::Society<Belly, std::int32_t, Deed> bare;
  const auto hash = bare.state_hash();
  CHECK(test::fails_with(bare.restore(plain.save()), "no tree called 'villager'"));
  CHECK(bare.state_hash() == hash);
}

TEST_CASE("a snapshot whose parts disagree is refused, and leaves the town and its news alone") {
  constexpr throng::SnapshotFormat format{.kind = "society"};
  const auto parts_of = [&](int people) {
    Village other;
    must(other.targeting().add_activity("pray"));
    for (int person = 0; person < people; ++person) {
      other.settle_one();
    }
    std::array<throng::Snapshot, 5> parts;
    must(throng::load_snapshot(format, other.save(), parts));
    return parts;
  };
  auto parts = parts_of(1);
  parts[4] = parts_of(3)[4];

  Village village;
  village.settle_one();
  village.settle_one();
  must(village.step(1));
  must(village.decisions().define("villager", throng::bt::action("prefer eat")));
  REQUIRE(village.decisions().restarted().size() == 2);
  const auto hash = village.state_hash();
  CHECK(test::fails_with(village.restore(throng::save_snapshot(format, parts)), "disagree"));
  CHECK(village.decisions().restarted().size() == 2);
  CHECK(village.state_hash() == hash);
  CHECK(village.plans().started().size() == 2);
  CHECK(village.targeting().changes().size() == 2);
}

TEST_CASE("a society's steady steps allocate nothing") {
  test::CountingResource memory;
  Village village({.memory = &memory});
  for (int person = 0; person < 6; ++person) {
    village.settle_one();
  }
  village.live(300);
  const auto before = memory.allocations + test::heap_allocations();
  village.live(100);
  CHECK(memory.allocations + test::heap_allocations() == before);
}

TEST_CASE("a POI that an edit empties for a moment keeps its tree") {
  Village village;
  must(village.targeting().set_spaces(village.mill, std::array{throng::Space{.min = 2, .max = 3}}));
  const std::array crew{village.settle_one(), village.settle_one(), village.settle_one()};
  must(village.step(1));
  must(village.targeting().set_spaces(village.mill, std::array{throng::Space{.min = 2, .max = 2}}));
  must(village.remove_agent(crew[2]));
  must(village.step(1));
  CHECK(village.targeting().occupants(village.mill).size() == 2);
  CHECK(village.activities().size() == 1);
  const auto hash = village.state_hash();
  must(village.restore(village.save()));
  CHECK(village.state_hash() == hash);

  must(village.remove_agent(crew[0]));
  must(village.remove_agent(crew[1]));
  CHECK(village.activities().size() == 0);
}

TEST_CASE("a leaf of the user's keeps its name when an activity would take it") {
  Village village;
  must(village.decisions().add_action("drop wood", [](auto& turn) { ++turn.state().spills; }));
  must(village.targeting().add_activity("wood"));
  const auto tree = must(village.define_decision("clumsy", throng::bt::action("drop wood")));
  const AgentId ada = must(village.add_agent({}, tree));
  must(village.step(1));
  CHECK(village.state(ada)->spills == 1);
}

}  // namespace
