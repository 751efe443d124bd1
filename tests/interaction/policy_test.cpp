#include <cmath>
#include <map>
#include <string>
#include "interaction/pond.hpp"
#include "interaction/shares.hpp"

namespace {

using namespace pond;
using namespace shares;
using test::must;

/// One pike chooses among the fish a to d and the pike p. An outcome is an interaction's initial
/// followed by its targets, with s for the source.
void check_choices(std::string_view lines, const Shares& expected) {
  CAPTURE(lines);
  Pond<> world;
  must(world.matrix().load(lines));
  const std::map<EntityId, char> labels{
      {must(world.spawn({0, 0}, Pike{})), 's'},      {must(world.spawn({1, 0}, Fish{1})), 'a'},
      {must(world.spawn({0, 1}, Fish{3})), 'b'},     {must(world.spawn({2, 0}, Fish{3})), 'c'},
      {must(world.spawn({0, 3}, Fish{0})), 'd'},     {must(world.spawn({0.5F, 0}, Fish{-1})), 'x'},
      {must(world.spawn({0, 1.5F}, Pike{{5}})), 'p'}};
  world.get<Swim>().stroke = 0;
  Shares counts;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    must(world.step());
    std::string outcome;
    for (const Performance& act : world.observer().performances()) {
      if (labels.at(act.source) == 's') {
        outcome += outcome.empty() ? std::string{act.interaction[0], labels.at(act.target)}
                                   : std::string{labels.at(act.target)};
      }
    }
    std::ranges::sort(outcome);
    ++counts[outcome];
  }
  check_shares(counts, expected, trials);
}

TEST_CASE("RANDOM is uniform over pairs, and RANDOM-INT over interactions") {
  check_choices("Pike Touch 1 Fish 2", {{"Ta", 1. / 3}, {"Tb", 1. / 3}, {"Tc", 1. / 3}});
  check_choices("Pike Touch 1 Fish 2\nPike Touch 1 Fish 1\nPike Touch 1 Pike 2\nPike Swim 1",
                {{"Ta", .2}, {"Tb", .2}, {"Tc", .2}, {"Tp", .2}, {"Ss", .2}});
  check_choices(
      "Pike Touch 1 Fish 1 RANDOM-INT\nPike Touch 1 Pike 2 RANDOM-INT\n"
      "Pike Swim 1 Fish 0.5 RANDOM-INT\nPike Hold 1 Fish 0 RANDOM-INT",
      {{"Ta", 1. / 6}, {"Tb", 1. / 6}, {"Tp", 1. / 6}, {"Sx", .5}});
}

TEST_CASE("NEAREST and BEST break ties at random, and look across target families") {
  check_choices("Pike Touch 1 Fish 9 NEAREST\nPike Touch 1 Pike 9 NEAREST",
                {{"Ta", .5}, {"Tb", .5}});
  check_choices("Pike Touch 1 Fish 9 BEST:Size", {{"Tb", .5}, {"Tc", .5}});
  check_choices("Pike Touch 1 Fish 9 BEST:Size\nPike Touch 1 Pike 9 BEST:Size", {{"Tp", 1}});
}

TEST_CASE("PRORATA follows the weights") {
  check_choices("Pike Touch 1 Fish 9 PRORATA:Size",
                {{"Ta", 1. / 7}, {"Tb", 3. / 7}, {"Tc", 3. / 7}});
}

TEST_CASE("the policies of many targets take the right ones") {
  check_choices("Pike Touch 1 Fish 9 ALL\nPike Touch 1 Pike 9 ALL", {{"Tabcdp", 1}});
  check_choices("Pike Touch 1 Fish 9 ALL-BEST:Size", {{"Tbc", 1}});
  check_choices("Pike Touch 1 Fish 9 FILTER:Size", {{"Tabc", 1}});
  check_choices("Pike Touch 1 Fish 2 NUMBER:2",
                {{"Tab", 1. / 3}, {"Tac", 1. / 3}, {"Tbc", 1. / 3}});
  check_choices("Pike Touch 1 Fish 2 NUMBER:-5", {{"Tabc", 1}});
  check_choices("Pike Touch 1 Fish 2 NUMBER:4-\nPike Swim 0", {{"Ss", 1}});
}

TEST_CASE("where policies differ, each nominates one choice") {
  check_choices(
      "Pike Touch 1 Fish 1\nPike Touch 1 Pike 2 NEAREST\nPike Swim 1 Fish 0.5 ALL\n"
      "Pike Hold 1 Fish 0 BEST:Size",
      {{"Ta", 1. / 6}, {"Tb", 1. / 6}, {"Tp", 1. / 3}, {"Sx", 1. / 3}});
}

TEST_CASE("a target drawn without a list is uniform, in a crowd of uneven density") {
  for (const double fit_share : {1.0, 0.01}) {
    Pond<> world;
    must(world.matrix().load("Pike Touch 1 Fish 60\nPike Swim 1 Fish 12"));
    world.get<Swim>().stroke = 0;
    must(world.spawn({0, 0}, Pike{}));
    const auto ring = [](const Vec2f& at) {
      return std::to_string(static_cast<int>(length(at) / 10));
    };
    Shares expected;
    double pairs = 0;
    for (int fish = 0; fish < 4000; ++fish) {
      const Vec2f at = world.random().in_ball<float, 2>() * (fish % 8 == 0 ? 15.0F : 100.0F);
      const bool fit = world.random().chance(fit_share);
      must(world.spawn(at, Fish{fit ? 1.0 : -1.0}));
      expected["Touch" + ring(at)] += fit && length(at) <= 60 ? 1 : 0;
      expected["Swim" + ring(at)] += length(at) <= 12 ? 1 : 0;
    }
    for (const auto& [outcome, count] : expected) {
      pairs += count;
    }
    for (auto& [outcome, count] : expected) {
      count /= pairs;
    }
    Shares counts;
    constexpr int trials = 5000;
    for (int trial = 0; trial < trials; ++trial) {
      must(world.step());
      const Performance act = world.observer().performances()[0];
      ++counts[std::string(act.interaction) + ring(must(world.position(act.target)))];
    }
    check_shares(counts, expected, trials);
  }
}

TEST_CASE("PRORATA is uniform over zeros, and a score of NaN fails the step") {
  Pond<> world;
  must(world.matrix().load("Pike Touch 1 Fish 9 PRORATA:Size"));
  must(world.spawn({0, 0}, Pike{}));
  const EntityId first = must(world.spawn({1, 0}, Fish{0}));
  must(world.spawn({2, 0}, Fish{0}));
  for (int trial = 0; trial < 1000; ++trial) {
    must(world.step());
  }
  CHECK(std::abs(world.find<Fish>(first)->hits - 500) < 70);
  world.find<Fish>(first)->size = std::nan("");
  CHECK(test::fails_with(world.step(), "Size gave NaN"));
}

TEST_CASE_TEMPLATE("every order of sources is as likely, across families", Schedule, Sequential,
                   Simultaneous) {
  auto world = stocked<Schedule>(2, 1, 1, "Fish Touch 0 Pike 9\nPike Touch 0 Fish 9");
  Shares counts;
  for (int trial = 0; trial < 3000; ++trial) {
    must(world.step());
    std::string order;
    for (const Performance& act : world.observer().performances()) {
      order += static_cast<char>('a' + act.source.slot() + 2 * act.source.family());
    }
    ++counts[order];
  }
  const double sixth = 1. / 6;
  check_shares(counts,
               {{"abc", sixth},
                {"acb", sixth},
                {"bac", sixth},
                {"bca", sixth},
                {"cab", sixth},
                {"cba", sixth}},
               3000);
}

}  // namespace
