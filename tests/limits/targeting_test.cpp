#include <vector>
#include <throng/targeting.hpp>
#include "limits.hpp"

TEST_CASE("a POI has at most 1,024 spaces") {
  throng::Targeting town;
  const auto work = *town.add_activity("work");
  const std::vector<throng::Space> past(1025);
  const auto poi =
      test::must(town.add_poi({.activity = work, .spaces = {past.size() - 1, past[0]}}));
  CHECK_REFUSED("1024 spaces", town.add_poi({.activity = work, .spaces = past}));
  CHECK_REFUSED("1024 spaces", town.set_spaces(poi, past));
  CHECK_REFUSED("1024", town.begin_scene({.roles = std::vector<throng::Role>(1025)}));
}

TEST_CASE("a household has at most 256 members") {
  throng::Targeting town;
  const auto household = town.add_household();
  for (int member = 0; member < 256; ++member) {
    test::must(town.add_agent({.household = household}));
  }
  CHECK_REFUSED("256 members", town.add_agent({.household = household}));
  CHECK_REFUSED("256 members", town.set_household(*town.add_agent({}), household));
}

TEST_CASE("spaces of two billion seats take no memory, with or without such minima") {
  constexpr int most = throng::Space::unlimited;
  throng::Targeting town;
  const auto work = *town.add_activity("work");
  test::must(town.add_poi({.activity = work, .spaces = {{most, most}, {most, most}}}));
  const auto hall = *town.add_poi({.activity = work, .spaces = {{0, most}, {0, most}}});
  const auto ada = *town.add_agent({.preferences = {work}});
  test::must(town.update());
  CHECK(town.target(ada)->poi == hall);
}
