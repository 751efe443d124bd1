#pragma once

// The rules of targeting, checked the slow way, from a plain copy of what the host has said.

#include <algorithm>
#include <map>
#include <set>
#include <vector>
#include <throng/targeting.hpp>
#include "support/support.hpp"

namespace test {

struct Auditor {
  struct Activity {
    throng::ActivityId id;
    throng::ActivityOptions options;
    bool assigns = false;
    bool rebalances = false;
    bool keeps_households = false;
  };

  struct Agent {
    std::set<std::uint32_t> labels;
    std::set<std::uint32_t> preferences;
    std::map<throng::PoiId, double> kicked_until;
    std::set<throng::PoiId> unreachable;
    throng::HouseholdId household;
    bool dead = false;
    throng::Target told;
  };

  struct Poi {
    throng::ActivityId activity;
    std::vector<throng::Space> spaces;
    bool powered = true;
  };

  const throng::Targeting* town = nullptr;
  std::vector<Activity> list;
  std::map<throng::AgentId, Agent> agents;
  std::map<throng::PoiId, Poi> pois;

  /// What holds after every call.
  void audit_counts() const {
    std::map<std::pair<throng::PoiId, int>, int> held;
    for (const auto& [id, agent] : agents) {
      const throng::Target target = *town->target(id);
      REQUIRE((target.poi ? pois.at(target.poi).activity : town->idle) == target.activity);
      ++held[{target.poi, target.space}];
    }
    for (const auto& [id, poi] : pois) {
      int total = 0;
      for (int space = 0; space < std::ssize(poi.spaces); ++space) {
        const int count = held[{id, space}];
        REQUIRE(count <= at(poi, space).max);
        REQUIRE((count >= at(poi, space).min || town->occupants(id).empty()));
        total += count;
      }
      REQUIRE(total == std::ssize(town->occupants(id)));
    }
  }

  void hear_changes() {
    for (const throng::Retargeting& change : town->changes()) {
      REQUIRE(change.from == agents.at(change.agent).told);
      REQUIRE(change.from != change.to);
      agents.at(change.agent).told = change.to;
    }
    for (const auto& [id, agent] : agents) {
      REQUIRE(agent.told == *town->target(id));
    }
  }

  /// What holds when nothing is dirty.
  void audit_settled() const {
    for (const auto& [id, agent] : agents) {
      if (const throng::Target target = *town->target(id); target.poi) {
        REQUIRE(may_hold(id, target.poi, target.space));
        REQUIRE((!of(target.activity).assigns || *town->assignment(id, target.activity) == target));
      }
    }
    for (const auto& [id, poi] : pois) {
      audit_nobody_is_left_out(id, poi);
    }
  }

  [[nodiscard]] bool may_hold(throng::AgentId id, throng::PoiId place, int space) const {
    const Agent& agent = agents.at(id);
    const Poi& poi = pois.at(place);
    const Activity& activity = of(poi.activity);
    const auto kick = agent.kicked_until.find(place);
    if (!poi.powered || space >= std::ssize(poi.spaces) || !admits(at(poi, space), agent) ||
        agent.dead != activity.options.for_dead || agent.unreachable.contains(place) ||
        !(activity.options.fallback || agent.preferences.contains(poi.activity.index)) ||
        (kick != agent.kicked_until.end() && kick->second > town->now())) {
      return false;
    }
    const throng::Target assigned = *town->assignment(id, poi.activity);
    const bool bound = assigned.poi && !agent.unreachable.contains(assigned.poi) &&
                       admits(at(pois.at(assigned.poi), assigned.space), agent);
    return bound ? assigned.poi == place && assigned.space == space : !at(poi, space).assigned_only;
  }

  [[nodiscard]] std::ptrdiff_t rank(throng::ActivityId activity) const {
    return std::ranges::find(list, activity, &Activity::id) - list.begin();
  }
  [[nodiscard]] const Activity& of(throng::ActivityId activity) const {
    return list.at(static_cast<std::size_t>(rank(activity)));
  }

 private:
  static const throng::Space& at(const Poi& poi, int space) {
    return poi.spaces.at(static_cast<std::size_t>(space));
  }

  static bool admits(const throng::Space& space, const Agent& agent) {
    const auto has = [&](throng::Label label) { return agent.labels.contains(label.index); };
    return std::ranges::all_of(space.required, has) && std::ranges::none_of(space.prohibited, has);
  }

  /// Those who wait for a space and could sit there, if minima were no matter.
  struct Takers {
    std::vector<throng::AgentId> assigned;
    std::vector<throng::AgentId> others;
    int room = 0;
  };

  [[nodiscard]] Takers takers(throng::PoiId place, const Poi& poi, int space) const {
    const throng::Target seat{poi.activity, place, space};
    Takers found{.assigned = {}, .others = {}, .room = at(poi, space).max};
    for (const auto& [id, agent] : agents) {
      const bool own = *town->assignment(id, poi.activity) == seat;
      found.room -= own || *town->target(id) == seat ? 1 : 0;
      if (rank(town->target(id)->activity) > rank(poi.activity) && may_hold(id, place, space) &&
          (own || !agent.household || !of(poi.activity).keeps_households)) {
        (own ? found.assigned : found.others).push_back(id);
      }
    }
    return found;
  }

  /// By Hall's theorem: the minima can be met unless some set of spaces needs more than it admits.
  void audit_nobody_is_left_out(throng::PoiId place, const Poi& poi) const {
    std::vector<Takers> all;
    bool anyone = false;
    for (int space = 0; space < std::ssize(poi.spaces); ++space) {
      const Takers& found = all.emplace_back(takers(place, poi, space));
      REQUIRE(found.room >= 0);
      anyone |= !found.assigned.empty() || (found.room > 0 && !found.others.empty());
    }
    bool can_open = true;
    for (unsigned set = 1; set < 1U << all.size() && town->occupants(place).empty(); ++set) {
      std::set<throng::AgentId> admitted;
      std::ptrdiff_t needed = 0;
      for (std::size_t space = 0; space < all.size(); ++space) {
        const auto need = poi.spaces[space].min - std::ssize(all[space].assigned);
        if (((set >> space) & 1U) != 0 && need > 0) {
          can_open &= need <= all[space].room;
          needed += need;
          admitted.insert(all[space].others.begin(), all[space].others.end());
        }
      }
      can_open &= needed <= std::ssize(admitted);
    }
    if (anyone && can_open) {
      FAIL("someone could be at ", std::string(town->describe(town->explain(place)->front())));
    }
  }
};

}  // namespace test
