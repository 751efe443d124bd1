// What the designer's names mean, and the city of the first morning.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include "city.hpp"
#include "common/app.hpp"

namespace town {
namespace {
using example::must;

constexpr float plot_size = 10;

Vec2f polar(double distance, double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  return {static_cast<float>(distance * throng::math::cos(angle)),
          static_cast<float>(distance * throng::math::sin(angle))};
}

/// A misspelled label or variable would be a new one, which nobody ever has or sets.
void check_words(const throng::PoiDescription& place, const std::string& where) {
  const auto require = [&](const std::string& word, const std::set<std::string>& known) {
    if (!known.contains(word)) {
      example::fail(where + ": the town has no label or variable called '" + word + "'");
    }
  };
  for (const throng::SpaceDescription& space : place.spaces) {
    for (const auto& labels : {space.required, space.prohibited}) {
      for (const std::string& label : labels) {
        require(label, {"Worker", "Engineer", "Child", "Guard", "Hunter", "Sick", "OnExpedition"});
      }
    }
  }
  for (const throng::ConditionDescription& condition : place.conditions) {
    require(condition.variable, {"temperature", "night", "coal", "food"});
  }
}

bool holds_subtree(const throng::bt::Node& node, const std::string& name) {
  return (node.kind == throng::bt::Kind::subtree && node.name == name) ||
         std::ranges::any_of(node.children,
                             [&](auto& child) { return holds_subtree(child, name); });
}

}  // namespace

City::City(const Rules& rules, int population, std::uint64_t seed, const throng::Context& context)
    : society({seed}, context), rules_(rules), random_(seed) {
  must(town_.define_activities(rules.activities), rules.path);
  sleep_and_work_ = {must(town_.activity("sleep"), rules.path),
                     must(town_.activity("work"), rules.path)};
  for (const std::string kind : kind_names) {
    if (!rules.places.contains(kind)) {
      example::fail(rules.path + ": there is no place called '" + kind + "'");
    }
    check_words(rules.places.at(kind), rules.path + ": " + kind);
    blueprints_.push_back(must(town_.resolve(rules.places.at(kind)), rules.path + ": " + kind));
  }
  for (const auto& place : rules.places) {
    if (std::ranges::find(kind_names, place.first) == kind_names.end()) {
      example::fail(rules.path + ": the town builds no place called '" + place.first + "'");
    }
  }
  teach_decisions();
  teach_activities();
  lay_out(population);
  settle(population);
  ledger.coal = ledger.food = 2.0 * population;
}

void City::teach_decisions() {
  auto& trees = society.decisions();
  const auto sense = [&](const char* name, bool Senses::* flag) {
    must(trees.add_condition(name, [=](const auto& turn) { return turn.perception().*flag; }));
  };
  sense("night", &Senses::night);
  sense("shift", &Senses::shift);
  sense("sick", &Senses::sick);
  sense("on_expedition", &Senses::on_expedition);
  must(trees.add_condition("unfed_for", [](const auto& turn) {
    return turn.now() - turn.state().fed_at >= turn.argument();
  }));
  for (const auto& [name, tree] : rules_.decisions) {
    must(society.define_decision(name, tree), rules_.path);
  }
}

/// Sends each of the crew who has nothing to do to a spot near the POI, for the node's hours.
void City::send_crew(const Turn& turn, float spread, bool is_meal) {
  for (const AgentId agent : society.crew(turn)) {
    if (society.plans().length(society.plan(agent)) > 0) {
      continue;
    }
    const Vec2f center = turn.state().poi ? places[turn.handle()].position : positions[agent.index];
    Vec2f offset = turn.random().in_ball<float, 2>();
    if (const throng::Target target = *town_.target(agent); target.activity == town_.scene) {
      const float ring = target.space == 0 ? 0.4F + 0.5F * throng::length(offset) : 1;
      offset = throng::normalized(offset) * ring;
    }
    must(society.push(agent,
                      {center + offset * spread, turn.argument(), is_meal ? turn.now() : -1}));
  }
}

void City::teach_activities() {
  auto& trees = society.activities();
  const auto errand = [&](const char* name, float spread, bool is_meal) {
    must(trees.add_action(name, [=, this](Turn& turn) { send_crew(turn, spread, is_meal); }));
  };
  errand("stay", 3.5F, false);
  errand("eat", 3.5F, true);
  errand("roam", 9, false);
  errand("rally", 24, false);
  must(trees.add_condition("crew_arrived", [this](const Turn& turn) {
    return turn.state().poi && std::ranges::any_of(society.crew(turn), [&](AgentId agent) {
             return throng::length(positions[agent.index] - places[turn.handle()].position) < 5;
           });
  }));
  must(trees.add_action("finish", [this](Turn& turn) {
    if (turn.state().poi) {
      finished_.push_back(static_cast<std::size_t>(turn.handle()));
    }
  }));
  for (const auto& [name, tree] : rules_.activity_trees) {
    const auto uses_it = [&](const auto& other) { return holds_subtree(other.second, name); };
    if (!town_.activity(name) && std::ranges::none_of(rules_.activity_trees, uses_it)) {
      example::fail(rules_.path + ": the tree '" + name +
                    "' is for no activity, and is no subtree");
    }
    must(society.define_activity(name, tree), rules_.path);
  }
}

/// Plots go round the generator, ring after ring.
Vec2f City::next_plot() {
  if (plot_ == 6 * ring_) {
    ++ring_;
    plot_ = 0;
  }
  radius = plot_size * static_cast<float>(ring_);
  return polar(radius, plot_++ / (6.0 * ring_));
}

int City::seats(Kind kind) const {
  std::int64_t total = 0;
  for (const throng::Space& space : blueprints_[static_cast<std::size_t>(kind)].spaces) {
    total += space.max;
  }
  return static_cast<int>(std::min<std::int64_t>(total, throng::Space::unlimited));
}

Place& City::build(Kind kind, const Vec2f& position) {
  throng::PoiOptions options = blueprints_[static_cast<std::size_t>(kind)];
  options.position = position;
  options.handle = places.size();
  return places.emplace_back(Place{kind, must(town_.add_poi(options), rules_.path), position});
}

/// Homes and services within, industry without. There are too few homes at first.
void City::lay_out(int population) {
  const auto district = [&](std::initializer_list<std::pair<Kind, int>> one_for_each) {
    std::vector<Kind> kinds;
    for (const auto& [kind, people] : one_for_each) {
      kinds.insert(kinds.end(), static_cast<std::size_t>((population + people - 1) / people), kind);
    }
    random_.shuffle(kinds);
    for (const Kind kind : kinds) {
      build(kind, next_plot());
      if (kind == Kind::ward) {
        build(Kind::surgery, Vec2f(places.back().position));
      }
    }
  };
  district({{Kind::home, 12}, {Kind::cookhouse, 110}, {Kind::ward, 190}, {Kind::fire, 90}});
  district({{Kind::mine, 60}, {Kind::sawmill, 90}});
  cemetery_ = Vec2f(radius, radius) * 0.95F;
  for (int party = 0; party < (population + 299) / 300; ++party) {
    const double distance = radius * random_.uniform(1.35, 1.6);
    build(Kind::frostland, polar(distance, random_.uniform(0.59, 0.66)));
  }
}

void City::settle(int population) {
  const auto tree = must(society.decisions().tree("citizen"), rules_.path);
  const std::array trades{town_.label("Worker"), town_.label("Engineer"), town_.label("Child"),
                          town_.label("Guard"), hunter_};
  const std::array shares{60, 13, 19, 3, 5};
  while (std::ssize(citizens) < population) {
    const throng::HouseholdId family = town_.add_household();
    const Vec2f camp = random_.in_ball<float, 2>() * radius;
    for (int left = random_.between(1, 5); left > 0 && std::ssize(citizens) < population; --left) {
      const throng::Label trade = trades[*random_.weighted(shares)];
      const Memory memory{.fed_at = random_.uniform(-12.0, 2.0)};
      citizens.push_back({must(society.add_agent(
          {.position = camp, .labels = {trade}, .household = family}, tree, memory))});
      positions.push_back(camp);
    }
  }
}

}  // namespace town
