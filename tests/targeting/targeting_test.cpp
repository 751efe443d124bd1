#include <array>
#include <cmath>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include "targeting/town.hpp"

namespace {
using test::fails_with;
using throng::Reason;

TEST_CASE("the list's order is precedence, and can be changed") {
  test::Town town;
  const auto eat = *town.add_activity("eat");
  const auto work = *town.add_activity("work");
  const auto kitchen = town.poi(eat, 100);
  const auto mine = town.poi(work, 0);
  const auto ada = town.agent(0, {work, eat});
  town.settle();
  CHECK(town.place(ada) == kitchen);
  test::must(town.set_order(std::array{work, eat}));
  town.settle();
  REQUIRE(town.changes().size() == 1);
  CHECK(town.changes()[0].from.poi == kitchen);
  CHECK(town.changes()[0].to.poi == mine);
}

TEST_CASE("a minimum broken by an earlier activity is refilled or emptied in the same update") {
  test::Town town;
  const auto eat = *town.add_activity("eat");
  const auto saw = *town.add_activity("saw");
  town.poi(eat, 0, {{.max = 9}});
  const auto mill = town.poi(saw, 0, {{.min = 2, .max = 2}});
  const std::array crew{town.agent(1, {saw}), town.agent(2, {saw}), town.agent(3, {saw})};
  town.settle();
  test::must(town.prefer(crew[0], eat));
  town.settle();
  CHECK(town.place(crew[1]) == mill);
  CHECK(town.place(crew[2]) == mill);
  test::must(town.prefer(crew[1], eat));
  town.settle();
  CHECK(town.count(mill) == 0);
}

TEST_CASE("a removal empties a short POI at once, and the next update gives its holders it back") {
  test::Town town;
  const auto saw = *town.add_activity("saw");
  const auto mill = town.poi(saw, 0, {{.min = 2, .max = 2}});
  const std::array crew{town.agent(8, {saw}), town.agent(9, {saw})};
  town.settle();
  const std::array spares{town.agent(1, {saw}), town.agent(2, {saw})};
  town.settle();
  test::must(town.remove_agent(crew[0]));
  CHECK(town.count(mill) == 0);
  town.settle();
  CHECK(town.place(crew[1]) == mill);
  REQUIRE(town.changes().size() == 1);
  CHECK(town.changes()[0].agent == spares[0]);
}

TEST_CASE("a kicked agent stays away until the kick ends") {
  test::Town town;
  const auto drink = *town.add_activity("drink");
  const auto pub = town.poi(drink, 0);
  const auto ada = town.agent(0, {drink});
  town.settle();
  test::must(town.kick(ada, 10));
  for (int second = 0; second < 10; ++second) {
    town.settle();
    REQUIRE_FALSE(town.place(ada));
    test::must(town.advance(1));
  }
  town.settle();
  CHECK(town.place(ada) == pub);
}

TEST_CASE("rebalancing moves nobody for less than the switching cost") {
  test::Town town;
  const auto heal = *town.add_activity("heal", throng::MedicalTreatment{}, {.switching_cost = 5});
  const auto west = town.poi(heal, -10);
  const auto east = town.poi(heal, 10);
  const auto ada = *town.add_agent({.position = {-1, 0}, .preferences = {heal}, .severity = 0.5F});
  for (const float x : {-1.F, 0.F, 2.F, -2.F, 2.F, 3.F}) {
    test::must(town.set_position(ada, {x, 0}));
    test::must(town.touch(ada));
    town.settle();
    REQUIRE(town.place(ada) == (x < 3 ? west : east));
  }
}

TEST_CASE("a far job that has waited long enough gets done") {
  test::Town town;
  const auto build = *town.add_activity("build", throng::Nearest{}, {.aging = 1});
  const auto remote = town.poi(build, 100);
  const auto ada = town.agent(0, {build});
  int jobs = 0;
  for (; jobs < 50 && town.place(ada) != remote; ++jobs) {
    if (town.place(ada)) {
      test::must(town.remove_poi(town.place(ada)));
      test::must(town.advance(10));
    }
    town.poi(build, 5);
    town.settle();
  }
  CHECK(jobs == 11);
}

TEST_CASE("the player's assignment takes a seat from a stranger, and keeps it while away") {
  test::Town town;
  const auto eat = *town.add_activity("eat");
  const auto work = *town.add_activity("work");
  town.poi(eat, 0);
  const auto mine = town.poi(work, 0);
  const auto stranger = town.agent(0, {work});
  const auto ada = town.agent(99, {eat, work});
  town.settle();
  test::must(town.assign(ada, mine));
  CHECK(fails_with(town.assign(stranger, mine), "every seat is assigned"));
  town.settle();
  CHECK(town.count(mine) == 0);
  test::must(town.prefer(ada, eat, false));
  town.settle();
  CHECK(town.place(ada) == mine);
}

/// A user's own selector: the richest get the seats, and nobody walks farther than 50.
struct Richest {
  static constexpr bool rebalances = false;
  const std::vector<double>* wealth;
  int* calls;

  [[nodiscard]] double cost(const throng::AgentView& agent, const throng::SpaceView& space) const {
    ++*calls;
    return agent.distance_to(space) > 50 ? INFINITY : -(*wealth)[agent.handle];
  }
};

TEST_CASE("only what is dirty is priced, and moving dirties nothing") {
  test::Town town;
  const std::vector<double> wealth{1, 2};
  int calls = 0;
  const auto dine = *town.add_activity("dine", Richest{&wealth, &calls});
  const auto club = town.poi(dine, 0);
  for (int poor = 0; poor < 500; ++poor) {
    town.agent(1000, {dine});
  }
  town.settle();
  test::must(town.set_position(town.agent_at(0), {900, 0}));
  CHECK(test::must(town.update()).units == 0);
  calls = 0;
  town.agent(1, {dine});
  const auto rich = *town.add_agent({.position = {40, 0}, .preferences = {dine}, .handle = 1});
  town.settle();
  CHECK(town.place(rich) == club);
  CHECK(calls < 50);
}

TEST_CASE("bad input is a named error that changes nothing") {
  test::Town town;
  std::vector<double> wealth{1};
  int calls = 0;
  const auto eat = *town.add_activity("eat");
  const auto dine = *town.add_activity("dine", Richest{&wealth, &calls});
  const auto kitchen = town.poi(eat, 0);
  const auto club = town.poi(dine, 0);
  const auto gone = town.agent(0, {});
  test::must(town.remove_agent(gone));
  town.settle();
  const std::array diners{town.agent(0, {eat}), town.agent(0, {dine})};
  const auto hash = town.state_hash();
  wealth[0] = std::nan("");
  CHECK(fails_with(town.update(),
                   "activity 'dine': the cost of agent 1 for space 0 of POI 1 is NaN"));
  CHECK(fails_with(town.kick(gone, 1), "agent 0 of generation 1 was removed"));
  CHECK(fails_with(town.add_poi({eat, {0, 0}, {{}, {.min = 3, .max = 2}}}), "space 1: min 3"));
  CHECK(fails_with(town.set_spaces(club, {}), "from 1 to 1024 spaces"));
  CHECK(fails_with(town.add_agent({.position = {NAN, 0}}), "must be finite"));
  CHECK(fails_with(town.add_agent({.labels = {{}}}), "never named"));
  CHECK(fails_with(town.set_positions(std::vector<throng::Vec2f>{{5, 5}, {0, NAN}}), "agent 1"));
  CHECK(fails_with(town.set_order(std::array{eat, eat}), "twice"));
  CHECK(fails_with(town.set(town.variable("heat"), NAN), "NaN"));
  CHECK(fails_with(town.advance(-1), "-1"));
  CHECK(fails_with(town.begin_scene({.roles = {{{}, {diners[0], diners[1]}}}}), "above its max"));
  CHECK(town.state_hash() == hash);
  wealth[0] = 1;
  town.settle();
  CHECK(town.place(diners[0]) == kitchen);
  CHECK(town.place(diners[1]) == club);
}

TEST_CASE("explain names the label, condition, minimum or earlier activity that decided") {
  test::Town town;
  const auto engineer = town.label("Engineer");
  const auto heat = town.variable("heat");
  std::vector<throng::ActivityId> all;
  for (const char* name : {"research", "bathe", "row", "pray", "eat", "sleep"}) {
    all.push_back(*town.add_activity(name));
  }
  const auto lab = town.poi(all[0], 0, {{.required = {engineer}}});
  const auto bath =
      *town.add_poi({all[1], {0, 0}, {{}}, {{heat, throng::Comparison::at_least, 20}}});
  const auto boat = town.poi(all[2], 0, {{.min = 1, .max = 4}, {.min = 1, .required = {engineer}}});
  const auto kitchen = town.poi(all[4], 0);
  const auto bed = town.poi(all[5], 0);
  const auto ada = town.agent(0, all);
  town.settle();

  std::string story;
  for (const auto& verdict : test::must(town.explain(ada))) {
    story += town.describe(verdict) + '\n';
  }
  CHECK(story ==
        "scene: has no POI\n"
        "research: space 0 of POI 0 requires 'Engineer'\n"
        "bathe: space 0 of POI 1 is closed by its condition on 'heat'\n"
        "row: space 1 of POI 2 cannot meet its minimum\n"
        "pray: has no POI\n"
        "eat: space 0 of POI 3 is the target\n"
        "sleep: comes after 'eat'\n"
        "idle: comes after 'eat'\n");
  CHECK(town.explain(lab)->front().label == engineer);
  CHECK(town.explain(bath)->front().variable == heat);
  CHECK(town.explain(boat)->front().reason == Reason::minimum);
  CHECK(town.explain(kitchen)->front().reason == Reason::full);
  CHECK(town.explain(bed)->front().earlier == all[4]);

  test::must(town.kick(ada, 60));
  test::must(town.set(heat, 20));
  CHECK(town.explain(ada, bath)->reason == Reason::pending);
  test::must(town.set_reachable(ada, bath, false));
  town.settle();
  CHECK(town.explain(ada, bath)->reason == Reason::unreachable);
  CHECK(town.explain(ada, kitchen)->reason == Reason::kicked);
  test::must(town.advance(15));
  CHECK(town.describe(*town.explain(ada, kitchen)) ==
        "eat: POI 3 has kicked the agent out, until advance() adds 45 more seconds");
}

TEST_CASE("POIs can be listed, and all that was set can be read back") {
  test::Town town;
  const auto bathe = *town.add_activity("bathe", throng::Nearest{}, {.aging = 2});
  const auto heat = town.variable("heat");
  const auto child = town.label("Child");
  const auto gone = town.poi(bathe, 0);
  const auto bath = *town.add_poi({bathe, {4, 9}, {{1, 5, {}, {child}}}, {{heat}}, 77});
  test::must(town.remove_poi(gone));
  CHECK((town.poi_count() == 1 && town.poi_extent() == 2));
  CHECK((!town.poi_at(0) && town.poi_at(1) == bath && !town.poi_at(2)));
  CHECK(*town.activity(bath) == bathe);
  CHECK(*town.position(bath) == throng::Vec2f(4, 9));
  CHECK(*town.position(town.agent(3, {})) == throng::Vec2f(3, 0));
  CHECK(town.options(bathe)->aging == 2);

  const auto made = *town.options(bath);
  REQUIRE((made.spaces.size() == 1 && made.conditions.size() == 1));
  CHECK((made.handle == 77 && made.spaces[0].min == 1 && made.spaces[0].max == 5));
  CHECK((made.spaces[0].required.empty() && made.spaces[0].prohibited == std::vector{child}));
  CHECK(made.conditions[0].variable == heat);

  test::must(town.set(heat, 5));
  CHECK(*town.value(bath, heat) == 5);
  test::must(town.set(bath, heat, 20));
  CHECK((*town.value(heat) == 5 && *town.value(bath, heat) == 20));
  CHECK(fails_with(town.value(gone, heat), "POI 0"));
  CHECK(fails_with(town.value(throng::Variable{}), "never named"));
}

struct WithinReach {
  static constexpr bool rebalances = false;
  static double cost(const throng::AgentView& agent, const throng::SpaceView& space) {
    return agent.distance_to(space) < 100 ? agent.distance_to(space) : HUGE_VAL;
  }
};

TEST_CASE("choosing POIs to open stays cheap when no two agents may take the same ones") {
  test::Town town;
  const auto saw = *town.add_activity("saw", WithinReach{});
  throng::Random random(1);
  const auto anywhere = [&] { return random.in_box(throng::Vec2f(0, 0), throng::Vec2f(600, 600)); };
  for (int agent = 0; agent < 4000; ++agent) {
    test::must(town.add_agent({.position = anywhere(), .preferences = {saw}}));
    if (agent % 20 == 0) {
      test::must(town.add_poi({saw, anywhere(), {{.min = 25, .max = 30}}}));
    }
  }
  CHECK(test::must(town.update()).units < 30'000'000);
  for (const auto& change : town.changes()) {
    CHECK(town.count(change.to.poi) >= 25);
  }
}

TEST_CASE("descriptions build and replace activities, spaces and conditions") {
  test::Town town;
  using List = std::vector<throng::ActivityDescription>;
  test::must(town.define_activities(List{{"eat"}, {"work", "persistent_assignment"}}));
  const auto kitchen = town.poi(*town.activity("eat"), 0);
  const auto mine =
      *town.add_poi(*town.resolve({"work", {{.required = {"Adult"}}}, {{"cold", "<", 3}}}));
  const auto ada =
      town.agent(0, {*town.activity("eat"), *town.activity("work")}, {town.label("Adult")});
  town.settle();
  CHECK(town.place(ada) == kitchen);
  CHECK(fails_with(town.define_activities(List{{"work", "closest"}}),
                   "no selector called 'closest'"));
  CHECK(fails_with(town.resolve({"work", {{}}, {{"cold", "=<"}}}), "'=<' is not one of"));
  test::must(town.define_activities(List{{"work", "persistent_assignment"}}));
  town.settle();
  CHECK(town.place(ada) == mine);
  test::must(
      town.set_conditions(mine, town.resolve({"work", {{}}, {{"cold", ">", 3}}})->conditions));
  town.settle();
  CHECK_FALSE(town.place(ada));
}

TEST_CASE("a save outlives a patch that adds, drops and renumbers names") {
  test::Town old;
  const auto dance = *old.add_activity("dance");
  const auto old_work = *old.add_activity("work", throng::PersistentAssignment{});
  const auto mine = old.poi(old_work, 0, {{.max = 2, .required = {old.label("Miner")}}});
  old.poi(dance, 0);
  const auto ada = old.agent(0, {old_work}, {old.label("Miner")});
  const auto bob = old.agent(0, {dance, old_work}, {old.label("Miner")});
  old.settle();

  test::Town patched;
  patched.label("Child");
  test::must(patched.add_activity("eat"));
  test::must(patched.add_activity("pray"));
  const auto work = *patched.add_activity("work", throng::PersistentAssignment{});
  test::must(patched.restore(old.save()));
  CHECK(patched.has(ada, patched.label("Miner")));
  CHECK(*patched.assignment(ada, work) == throng::Target{work, mine, 0});
  patched.settle();
  REQUIRE(patched.changes().size() == 1);
  CHECK(patched.place(bob) == mine);
}

TEST_CASE("steady frames allocate nothing, and nothing comes from the global heap") {
  test::CountingResource memory;
  test::Town town({.memory = &memory});
  const auto heal = *town.add_activity("heal", throng::MedicalTreatment{});
  const auto work = *town.add_activity("work", throng::PersistentAssignment{});
  const auto rest = *town.add_activity("rest", throng::Households{});
  const auto build = *town.add_activity("build");
  for (int place = 0; place < 40; ++place) {
    town.poi(std::array{heal, work, rest, build}[std::size_t(place % 4)], float(place),
             {{.min = 2, .max = 9}});
  }
  for (int person = 0; person < 200; ++person) {
    test::must(
        town.add_agent({.position = {float(person) / 5, 1},
                        .household = person % 2 == 0 ? town.add_household() : throng::HouseholdId{},
                        .severity = 0.5F}));
  }
  const auto play_day = [&] {
    for (const auto activity : {work, heal, build, rest}) {
      for (std::size_t person = 0; person < 200; ++person) {
        town.set_preferences(town.agent_at(person), std::array{activity}).value();
        town.update(throng::Budget::units(100)).value();
      }
      town.kick(town.agent_at(9), 1).value();
      town.update().value();
      town.advance(1).value();
    }
  };
  const auto heap = test::heap_allocations();
  for (int day = 0; day < 4; ++day) {
    play_day();
  }
  const auto before = memory.allocations;
  play_day();
  CHECK(memory.allocations == before);
  CHECK(test::heap_allocations() == heap);
}

}  // namespace
