// Each failure that the Frostpunk talk lists. In each, distance alone would cause it.

#include <array>
#include <set>
#include <vector>
#include <throng/core/random.hpp>
#include "targeting/town.hpp"

namespace {
using throng::AgentId;
using throng::PoiId;

TEST_CASE("doctors do not leave their patients to build a road") {
  test::Town town;
  const auto build = *town.add_activity("build");
  const auto treat = *town.add_activity("treat", throng::PersistentAssignment{});
  const auto doctor = town.label("Doctor");
  const PoiId post = town.poi(treat, 0, {{.min = 1, .max = 1, .required = {doctor}}});
  const AgentId ada = town.agent(0, {treat, build}, {doctor});
  const AgentId bob = town.agent(500, {build});
  town.settle();
  const PoiId road = town.poi(build, 1, {{.max = 10, .prohibited = {doctor}}});
  town.settle();
  CHECK(town.place(ada) == post);
  CHECK(town.place(bob) == road);
}

TEST_CASE("children do not fight in the fight club") {
  test::Town town;
  const auto fight = *town.add_activity("fight");
  const auto child = town.label("Child");
  const PoiId club = town.poi(fight, 0, {{.min = 2, .max = 2, .prohibited = {child}}});
  const AgentId kid = town.agent(0, {fight}, {child});
  town.agent(90, {fight});
  town.settle();
  CHECK(town.count(club) == 0);
  town.agent(99, {fight});
  town.settle();
  CHECK(town.count(club) == 2);
  CHECK(town.target(kid)->activity == town.idle);
}

TEST_CASE("hunters do not come home from an expedition for a snack") {
  test::Town town;
  const auto eat = *town.add_activity("eat");
  const auto hunt = *town.add_activity("hunt");
  const auto away = town.label("OnExpedition");
  const PoiId cookhouse = town.poi(eat, 0, {{.max = 50, .prohibited = {away}}});
  const PoiId frostland = town.poi(hunt, 900, {{.max = 5}});
  const AgentId hunter = town.agent(900, {hunt}, {away});
  town.settle();
  test::must(town.prefer(hunter, eat));
  town.settle();
  CHECK(town.place(hunter) == frostland);
  test::must(town.set_label(hunter, away, false));
  town.settle();
  CHECK(town.place(hunter) == cookhouse);
}

TEST_CASE("guards do not join the protest that they should disperse") {
  test::Town town;
  const auto guard = town.label("Guard");
  const AgentId sergeant = town.agent(0, {}, {guard});
  const AgentId corporal = town.agent(1, {}, {guard});
  town.agent(50, {});
  const PoiId protest = test::must(town.begin_scene(
      {.roles = {{{.min = 1, .max = 9, .prohibited = {guard}}}, {{.required = {guard}}}}}));
  town.settle();
  CHECK(*town.target(sergeant) == throng::Target{town.scene, protest, 1});
  CHECK(town.target(corporal)->activity == town.idle);
}

TEST_CASE("prison workers do not leave their work to bury the dead") {
  test::Town town;
  const auto bury = *town.add_activity("bury", throng::Nearest{}, {.fallback = true});
  const auto work = *town.add_activity("work", throng::PersistentAssignment{});
  const auto lie =
      *town.add_activity("lie", throng::Nearest{}, {.fallback = true, .for_dead = true});
  const auto warder = town.label("Warder");
  const PoiId prison = town.poi(work, 0, {{.min = 1, .max = 1, .required = {warder}}});
  const AgentId keeper = town.agent(0, {work}, {warder});
  const AgentId convict = town.agent(0, {});
  const AgentId stranger = town.agent(300, {});
  town.settle();
  test::must(town.kill(convict));
  const PoiId digging = town.poi(bury, 1, {{.prohibited = {warder}}});
  const PoiId grave = town.poi(lie, 1);
  town.settle();
  CHECK(town.place(keeper) == prison);
  CHECK(town.place(stranger) == digging);
  CHECK(town.place(convict) == grave);
}

/// Sixty people in families of one to five, who are somewhere else at each change of shift.
struct Commuters : test::Town {
  Commuters() {
    for (int place = 0; place < 20; ++place) {
      poi(rest, float(place * 5), {{.max = 6}});
      workshops.push_back(poi(work, float(place * 5), {{.max = 2}}));
    }
    poi(eat, 50, {{.max = 15}});
    for (int family = 0; family < 20; ++family) {
      families.push_back(add_household());
      for (int member = 0; member <= family % 5; ++member) {
        people.push_back(*add_agent({.household = families.back()}));
      }
    }
  }

  void shift(throng::ActivityId activity, double chance = 1) {
    for (const AgentId person : people) {
      test::must(set_position(person, {random.uniform(0.F, 100.F), 0}));
      test::must(set_preferences(person, std::array{random.chance(chance) ? activity : eat}));
    }
    settle();
  }

  [[nodiscard]] std::vector<PoiId> assignments(throng::ActivityId activity) const {
    std::vector<PoiId> all;
    all.reserve(people.size());
    for (const AgentId person : people) {
      all.push_back(assignment(person, activity)->poi);
    }
    return all;
  }

  throng::ActivityId eat = *add_activity("eat");
  throng::ActivityId work = *add_activity("work", throng::PersistentAssignment{});
  throng::ActivityId rest = *add_activity("rest", throng::Households{});
  std::vector<AgentId> people;
  std::vector<throng::HouseholdId> families;
  std::vector<PoiId> workshops;
  throng::Random random{1};
};

TEST_CASE("people do not change homes or jobs every day") {
  Commuters town;
  for (const auto activity : {town.work, town.rest}) {
    town.shift(activity);
    const auto first = town.assignments(activity);
    for (int day = 0; day < 10; ++day) {
      town.shift(activity == town.work ? town.rest : town.work, 0.7);
      town.shift(activity, 0.7);
      town.shift(activity);
      for (std::size_t person = 0; person < first.size(); ++person) {
        REQUIRE(town.place(town.people[person]) == first[person]);
      }
    }
  }
}

TEST_CASE("families do not split, though their members come home at different times") {
  Commuters town;
  town.shift(town.rest, 0.3);
  town.shift(town.rest);
  for (int births = 0; births < 20; ++births) {
    const auto family = town.families[town.random.below(town.families.size())];
    if (town.members(family).size() < 6) {
      town.people.push_back(*town.add_agent({.household = family}));
    }
    town.shift(town.rest);
  }
  for (const auto family : town.families) {
    std::set<PoiId> homes;
    for (const AgentId member : town.members(family)) {
      homes.insert(town.place(member));
    }
    homes.erase(PoiId{});
    REQUIRE(homes.size() == 1);
  }
}

TEST_CASE("the almost cured do not lose their beds, and then the gravely ill come first") {
  test::Town town;
  const auto heal = *town.add_activity("heal", throng::MedicalTreatment{});
  const PoiId post = town.poi(heal, 0, {{.max = 2}});
  const auto patient = [&](float x, float severity) {
    return *town.add_agent({.position = {x, 0}, .preferences = {heal}, .severity = severity});
  };
  const AgentId almost_cured = patient(40, 0.1F);
  const AgentId ill = patient(0, 0.5F);
  town.settle();
  const AgentId grave = patient(30, 0.9F);
  const AgentId grave_and_far = patient(900, 0.9F);
  town.settle();
  CHECK(town.place(almost_cured) == post);
  CHECK(town.place(grave) == post);
  CHECK_FALSE(town.place(ill));
  CHECK_FALSE(town.place(grave_and_far));
}

TEST_CASE("a mass protest is not attended by three people") {
  Commuters town;
  town.shift(town.work);
  const PoiId protest = test::must(town.begin_scene({.roles = {{{.min = 40, .max = 50}}}}));
  for (int hour = 0; hour < 5; ++hour) {
    town.shift(town.rest, 0.5);
    REQUIRE(town.count(protest) == 50);
  }
  while (town.agent_count() > 39) {
    test::must(town.remove_agent(town.people.back()));
    town.people.pop_back();
    town.settle();
    REQUIRE(town.count(protest) ==
            (town.people.size() < 40 ? 0 : std::min<std::size_t>(town.people.size(), 50)));
  }
}

TEST_CASE("the convict does not miss his execution, and nobody takes his place") {
  Commuters town;
  const AgentId convict = town.people[7];
  const PoiId execution = test::must(
      town.begin_scene({.roles = {{{.min = 1, .max = 1}, {convict}}, {{.min = 5, .max = 20}}}}));
  for (const auto activity : {town.work, town.eat, town.rest}) {
    town.shift(activity);
    REQUIRE(*town.target(convict) == throng::Target{town.scene, execution, 0});
  }
  test::must(town.kill(convict));
  town.settle();
  CHECK(town.count(execution) == 0);
}

TEST_CASE("production does not depend on who has arrived") {
  Commuters town;
  town.shift(town.work);
  std::set<std::size_t> present;
  for (int hour = 0; hour < 24; ++hour) {
    town.shift(hour % 8 < 5 ? town.work : town.rest, 0.8);
    std::size_t output = 0;
    for (const PoiId workshop : town.workshops) {
      output += town.assigned(workshop).size();
      present.insert(town.count(workshop));
    }
    REQUIRE(output == 40);
  }
  CHECK(present.size() == 3);
}

}  // namespace
