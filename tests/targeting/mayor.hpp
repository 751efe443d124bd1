#pragma once

#include <iterator>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/targeting.hpp>
#include "targeting/auditor.hpp"

namespace test {

/// Costs that the library cannot see into.
struct Taxicab {
  static constexpr bool rebalances = false;
  static double cost(const throng::AgentView& agent, const throng::SpaceView& space) {
    return (agent.position - space.position).cast<double>().cwiseAbs().sum() +
           agent.distance_to(space);
  }
};

/// Makes random edits of every kind to a town, and tells an auditor of each.
class Mayor {
 public:
  explicit Mayor(std::uint64_t seed, const throng::Context& context = {})
      : town(context), random(seed) {
    auditor.town = &town;
    auditor.list = set_up(town);
    for (const char* name : {"0", "1", "70"}) {
      labels_.push_back(town.label(name));
    }
    for (int made = 0; made < 25; ++made) {
      add_agent();
    }
    for (int made = 0; made < 10; ++made) {
      add_poi();
    }
  }

  /// What a program does before it restores.
  static std::vector<Auditor::Activity> set_up(throng::Targeting& made) {
    for (int number = 0; number < 80; ++number) {
      made.label(std::to_string(number));
    }
    const throng::ActivityOptions dead{.fallback = true, .for_dead = true};
    const throng::ActivityOptions fallback{.fallback = true};
    return {{made.scene, fallback},
            {*made.add_activity("heal", throng::MedicalTreatment{}), {}, false, true},
            {*made.add_activity("eat", Taxicab{}), {}},
            {*made.add_activity("work", throng::PersistentAssignment{}), {}, true},
            {*made.add_activity("build"), {}},
            {*made.add_activity("rest", throng::Households{}), {}, true, false, true},
            {*made.add_activity("lie", throng::Nearest{}, dead), dead},
            {*made.add_activity("stroll", throng::Nearest{}, fallback), fallback}};
  }

  void edit() {
    if (auditor.agents.size() < 5 || auditor.pois.size() < 3 || random.chance(0.08)) {
      random.chance(0.6) ? add_agent() : add_poi();
    } else if (random.chance(0.7)) {
      edit_agent();
    } else {
      edit_poi();
    }
  }

  throng::Targeting town;
  Auditor auditor;
  throng::Random random;

 private:
  template <class Items>
  auto& pick(Items& items) {
    return *std::next(items.begin(), random.below(std::ssize(items)));
  }

  throng::Vec2f spot() { return random.in_box(throng::Vec2f(0, 0), throng::Vec2f(100, 100)); }

  std::vector<throng::Label> some_labels(double chance) {
    std::vector<throng::Label> some;
    std::ranges::copy_if(labels_, std::back_inserter(some),
                         [&](throng::Label) { return random.chance(chance); });
    return some;
  }

  std::vector<throng::Space> some_spaces() {
    std::vector<throng::Space> spaces(random.between<std::size_t>(1, 3));
    for (throng::Space& space : spaces) {
      space.max = random.between(0, 4);
      space.min = random.chance(0.4) ? random.between(0, std::min(space.max, 3)) : 0;
      space.required = some_labels(0.15);
      space.prohibited = some_labels(0.1);
      space.assigned_only = random.chance(0.05);
    }
    return spaces;
  }

  void add_agent() {
    throng::AgentOptions options{.position = spot(), .labels = some_labels(0.4)};
    Auditor::Agent agent;
    for (const auto& activity : auditor.list) {
      if (random.chance(0.5)) {
        options.preferences.push_back(activity.id);
        agent.preferences.insert(activity.id.index);
      }
    }
    for (const throng::Label label : options.labels) {
      agent.labels.insert(label.index);
    }
    if (households_.empty() || random.chance(0.2)) {
      households_.push_back(town.add_household());
    }
    options.household = agent.household = random.chance(0.5) ? households_.back() : agent.household;
    options.severity = random.uniform<float>();
    auditor.agents[must(town.add_agent(options))] = agent;
  }

  void add_poi() {
    const throng::ActivityId activity = pick(auditor.list).id;
    const throng::PoiOptions options{
        .activity = activity,
        .position = spot(),
        .spaces = some_spaces(),
        .conditions = {{town.variable("off"), throng::Comparison::equal}}};
    auditor.pois[must(town.add_poi(options))] = {activity, options.spaces};
  }

  void edit_agent() {
    auto& [id, agent] = pick(auditor.agents);
    const throng::ActivityId activity = pick(auditor.list).id;
    const throng::Label label = pick(labels_);
    const throng::PoiId poi = pick(auditor.pois).first;
    const auto toggle = [](auto& set, auto item) {
      return set.erase(item) == 0 && set.insert(item).second;
    };
    switch (random.below(14)) {
      case 0:
        must(town.remove_agent(id));
        auditor.agents.erase(throng::AgentId(id));
        break;
      case 1:
        if (random.chance(0.4)) {
          must(town.kill(id));
          agent.dead = true;
          agent.household = {};
        }
        break;
      case 2:
        if (const throng::PoiId held = town.target(id)->poi) {
          must(town.kick(id, 5));
          agent.kicked_until[held] = town.now() + 5;
        }
        break;
      case 3:
        must(town.set_label(id, label, toggle(agent.labels, label.index)));
        break;
      case 4:
        must(town.set_reachable(id, poi, !toggle(agent.unreachable, poi)));
        break;
      case 5:
      case 6:
        if (town.assign(id, poi, random.below(2))) {
          REQUIRE(town.assignment(id, auditor.pois[poi].activity)->poi == poi);
        }
        break;
      case 7:
        must(town.unassign(id, activity));
        break;
      case 8:
        must(town.set_position(id, spot()));
        must(town.touch(id));
        break;
      case 9:
        must(town.set_severity(id, random.uniform<float>()));
        break;
      default:
        must(town.prefer(id, activity, toggle(agent.preferences, activity.index)));
    }
  }

  void edit_poi() {
    auto& [id, poi] = pick(auditor.pois);
    const int choice = random.below(12);
    if (choice == 0) {
      must(town.remove_poi(id));
      auditor.pois.erase(throng::PoiId(id));
    } else if (choice < 4) {
      poi.spaces = some_spaces();
      must(town.set_spaces(id, poi.spaces));
    } else if (choice < 7) {
      poi.powered = !poi.powered || random.chance(0.3);
      must(town.set(id, town.variable("off"), poi.powered ? 0 : 1));
    } else if (choice == 7) {
      random.shuffle(std::span(auditor.list).subspan(1));
      std::vector<throng::ActivityId> order;
      for (const auto& activity : std::span(auditor.list).subspan(1)) {
        order.push_back(activity.id);
      }
      must(town.set_order(order));
    } else {
      must(town.advance(2));
    }
  }

  std::vector<throng::Label> labels_;
  std::vector<throng::HouseholdId> households_;
};

}  // namespace test
