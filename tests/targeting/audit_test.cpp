#include <map>
#include <thread>
#include "targeting/mayor.hpp"

namespace {
using test::Mayor;
using test::must;
using throng::Budget;

static_assert(throng::Restorable<throng::Targeting>);

void play_frame(Mayor& mayor) {
  for (int edits = mayor.random.below(4); edits > 0; --edits) {
    mayor.edit();
    mayor.auditor.audit_counts();
  }
  const bool whole = mayor.random.chance(0.15);
  const auto units = mayor.random.between<std::uint64_t>(1, 1500);
  const bool done = must(mayor.town.update(whole ? Budget{} : Budget::units(units))).done;
  REQUIRE((done || !whole));
  mayor.auditor.audit_counts();
  mayor.auditor.hear_changes();
  if (done) {
    mayor.auditor.audit_settled();
  }
}

TEST_CASE("random edits and budgeted updates never break a rule") {
  for (std::uint64_t seed = 0; seed < 250; ++seed) {
    CAPTURE(seed);
    Mayor mayor(seed);
    for (int frame = 0; frame < 150; ++frame) {
      CAPTURE(frame);
      play_frame(mayor);
    }
  }
}

/// For each activity, how many it holds and how far away they are.
std::map<std::uint32_t, std::pair<int, double>> tally(const Mayor& mayor,
                                                      const throng::Targeting& town) {
  std::map<std::uint32_t, std::pair<int, double>> totals;
  for (const auto& entry : mayor.auditor.agents) {
    const throng::AgentView agent = *town.view(entry.first);
    auto& [count, cost] = totals[agent.target.activity.index];
    ++count;
    cost += agent.target.poi ? agent.distance_to(*town.view(agent.target.poi)) : 0;
  }
  return totals;
}

TEST_CASE("a dirty update equals a full one with the same holders") {
  for (std::uint64_t seed = 1000; seed < 1100; ++seed) {
    CAPTURE(seed);
    Mayor mayor(seed);
    throng::Targeting full;
    Mayor::set_up(full);
    for (int frame = 0; frame < 100; ++frame) {
      CAPTURE(frame);
      mayor.edit();
      for (const auto& [id, poi] : mayor.auditor.pois) {
        // With minima, solving again may find more, so both solve what rebalances.
        if (mayor.auditor.of(poi.activity).rebalances) {
          must(mayor.town.touch(id));
        }
      }
      must(full.restore(mayor.town.save()));
      full.touch_all();
      must(full.update());
      must(mayor.town.update());
      REQUIRE(tally(mayor, mayor.town) == tally(mayor, full));
    }
  }
}

TEST_CASE("without rebalancing, a holder leaves only for a reason") {
  for (std::uint64_t seed = 2000; seed < 2100; ++seed) {
    CAPTURE(seed);
    Mayor mayor(seed);
    const test::Auditor& auditor = mayor.auditor;
    for (int frame = 0; frame < 100; ++frame) {
      CAPTURE(frame);
      const auto pois = auditor.pois;
      mayor.edit();
      must(mayor.town.update());
      for (const auto& [agent, handle, from, to] : mayor.town.changes()) {
        if (!auditor.pois.contains(from.poi) || auditor.of(from.activity).rebalances ||
            auditor.rank(to.activity) < auditor.rank(from.activity) ||
            !auditor.may_hold(agent, from.poi, from.space)) {
          continue;
        }
        const auto& spaces = auditor.pois.at(from.poi).spaces;
        const auto& space = spaces[static_cast<std::size_t>(from.space)];
        const bool has_minimum = std::ranges::any_of(spaces, [](auto& any) { return any.min > 0; });
        const bool shrank = space.max < pois.at(from.poi).spaces[std::size_t(from.space)].max;
        const bool lost_assignment = auditor.of(from.activity).assigns
                                         ? *mayor.town.assignment(agent, from.activity) != from
                                         : !mayor.town.assigned(from.poi).empty();
        REQUIRE((has_minimum || shrank || lost_assignment || to.activity == from.activity));
      }
    }
  }
}

TEST_CASE("rebalancing again and again comes to rest, with minima too") {
  for (std::uint64_t seed = 2500; seed < 2600; ++seed) {
    CAPTURE(seed);
    Mayor mayor(seed);
    for (int frame = 0; frame < 50; ++frame) {
      mayor.edit();
      for (int again = 0; again < 4; ++again) {
        mayor.town.touch_all();
        must(mayor.town.update());
      }
      REQUIRE(mayor.town.changes().empty());
    }
  }
}

TEST_CASE("slicing changes when a round publishes, never what") {
  for (std::uint64_t seed = 3000; seed < 3020; ++seed) {
    Mayor whole(seed);
    Mayor sliced(seed);
    for (int frame = 0; frame < 30; ++frame) {
      whole.edit();
      sliced.edit();
      must(whole.town.update());
      while (!must(sliced.town.update(Budget::units(1))).done) {
      }
      REQUIRE(whole.town.state_hash() == sliced.town.state_hash());
    }
  }
}

TEST_CASE("a run restored at every frame, in the middle of rounds too, continues bit for bit") {
  for (std::uint64_t seed = 4000; seed < 4030; ++seed) {
    CAPTURE(seed);
    Mayor plain(seed);
    Mayor restored(seed);
    for (int frame = 0; frame < 100; ++frame) {
      CAPTURE(frame);
      play_frame(plain);
      play_frame(restored);
      must(restored.town.restore(restored.town.save()));
      REQUIRE(plain.town.state_hash() == restored.town.state_hash());
    }
  }
}

TEST_CASE("every context gives the same bits") {
  std::set<std::uint64_t> hashes;
  for (const throng::Context& context : test::contexts()) {
    Mayor mayor(5000, context);
    for (int frame = 0; frame < 200; ++frame) {
      play_frame(mayor);
    }
    hashes.insert(mayor.town.state_hash());
  }
  CHECK(hashes.size() == 1);
}

TEST_CASE("a round on a worker, while the game edits, lands as it does on one thread") {
  for (std::uint64_t seed = 6000; seed < 6010; ++seed) {
    Mayor alone(seed);
    Mayor helped(seed);
    for (int frame = 0; frame < 30; ++frame) {
      REQUIRE(alone.town.begin_round() == helped.town.begin_round());
      std::thread worker([&] { helped.town.work(); });
      for (int edits = 0; edits < 5; ++edits) {
        alone.edit();
        helped.edit();
      }
      worker.join();
      alone.town.work();
      must(alone.town.commit());
      must(helped.town.commit());
      helped.auditor.audit_counts();
      helped.auditor.hear_changes();
      REQUIRE(alone.town.state_hash() == helped.town.state_hash());
    }
    must(helped.town.update());
    helped.auditor.audit_settled();
  }
}

TEST_CASE("a snapshot with any byte changed is refused whole, or can be run") {
  Mayor mayor(7000);
  must(mayor.town.update());
  for (int edits = 0; edits < 20; ++edits) {
    mayor.edit();
    must(mayor.town.update(Budget::units(1)));
  }
  const throng::Snapshot sound = mayor.town.save();
  int refused = 0;
  for (std::size_t at = 36; at < sound.size() - 8; ++at) {
    CAPTURE(at);
    throng::Snapshot changed = sound;
    changed[at] ^= std::byte(1U << mayor.random.below(3U));
    test::reseal(changed);
    throng::Targeting town;
    Mayor::set_up(town);
    const std::uint64_t before = town.state_hash();
    if (town.restore(changed)) {
      const auto updated = town.update();
      REQUIRE((!updated || updated->done));
    } else {
      ++refused;
      REQUIRE(town.state_hash() == before);
    }
  }
  CHECK(refused > 1000);
}

}  // namespace
