#pragma once

// `Targeting`: why an agent is where it is. Verdicts are worked out from the present state when
// they are asked for, so updates pay nothing for them.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>
#include <throng/targeting/queries.hpp>
#include <throng/targeting/targeting.hpp>

namespace throng {
namespace detail::targeting {

inline void keep_closer(Verdict& best, const Verdict& other) {
  if (best.reason != Reason::targeted &&
      (other.reason == Reason::targeted || other.reason > best.reason)) {
    best = other;
  }
}

template <class City>
class Judge {
 public:
  Judge(const City& city, std::uint32_t agent)
      : city_(&city), agent_(&city.agents[agent]), held_(city.seating.targets[agent]) {}

  /// The hurdles before any POI is looked at. `no_poi` means that it has passed them.
  [[nodiscard]] Verdict for_activity(std::uint32_t activity) const {
    const ActivityRecord& record = city_->activities[activity];
    const Target target = target_at(held_, city_->pois);
    Verdict verdict{.activity = {activity}, .agent = agent_->id};
    if (target.activity.index == activity) {
      return {Reason::targeted, target.activity, target.poi, target.space, agent_->id};
    }
    if (activity != idle_activity && !agent_->wants(activity, record.options)) {
      verdict.reason =
          agent_->dead != record.options.for_dead ? Reason::dead : Reason::not_preferred;
    } else if (city_->activities[target.activity.index].rank < record.rank) {
      verdict.reason = Reason::earlier_activity;
      verdict.earlier = target.activity;
    }
    return verdict;
  }

  [[nodiscard]] Verdict for_space(const PoiRecord& poi, std::uint32_t space) const {
    Verdict verdict = for_activity(poi.activity);
    verdict.poi = poi.id;
    verdict.space = static_cast<std::int32_t>(space);
    const bool undecided = verdict.reason == Reason::no_poi || verdict.reason == Reason::targeted;
    if (undecided && held_ != Seat{poi.id.index, space}) {
      verdict.reason = admission(poi, space, verdict);
    }
    return verdict;
  }

  [[nodiscard]] Verdict for_poi(const PoiRecord& poi) const {
    Verdict best = for_space(poi, 0);
    for (std::uint32_t space = 1; space < poi.space_count(); ++space) {
      keep_closer(best, for_space(poi, space));
    }
    return best;
  }

 private:
  Reason admission(const PoiRecord& poi, std::uint32_t space, Verdict& verdict) const {
    if (const Condition* condition = city_->false_condition(poi)) {
      verdict.variable = condition->variable;
      return Reason::condition;
    }
    const auto blame = [&](const IndexSet& labels, bool held) {
      labels.for_each([&](std::uint32_t label) {
        verdict.label = agent_->labels.contains(label) == held ? Label{label} : verdict.label;
      });
      return static_cast<bool>(verdict.label);
    };
    if (blame(poi.spaces[space].required, false)) {
      return Reason::missing_label;
    }
    if (blame(poi.spaces[space].prohibited, true)) {
      return Reason::prohibited_label;
    }
    if (agent_->find_ban(poi.id, true) != nullptr) {
      return Reason::unreachable;
    }
    if (const Ban* kick = agent_->find_ban(poi.id, false)) {
      verdict.seconds = kick->until - city_->now;
      return Reason::kicked;
    }
    return competition(poi, space, verdict);
  }

  Reason competition(const PoiRecord& poi, std::uint32_t space, const Verdict& verdict) const {
    const AnySelector& selector = city_->activities[poi.activity].selector;
    const Seat assigned = agent_->assignment(poi.activity);
    const bool own = assigned == Seat{poi.id.index, space};
    if (!own && (poi.spaces[space].assigned_only || binds(assigned, *agent_, city_->pois))) {
      return Reason::assigned_elsewhere;
    }
    if (verdict.reason == Reason::targeted) {
      return own ? Reason::pending : Reason::placed_elsewhere;
    }
    const Vec2f& position = city_->positions[agent_->id.index];
    const AgentView view = view_of(*agent_, position, poi.activity, city_->pois);
    if (!own && !(selector.cost(view, poi.view(space)) < infinity)) {
      return Reason::forbidden;
    }
    if (!own && city_->seating.room(poi, space) <= 0) {
      return Reason::full;
    }
    if (city_->round.open || !city_->dirt.empty()) {
      return Reason::pending;
    }
    if (!own && selector.keeps_households && agent_->household) {
      return Reason::household;
    }
    if (city_->seating.is_needy(poi)) {
      return Reason::minimum;
    }
    return selector.exact_costs != nullptr ? Reason::forbidden : Reason::pending;
  }

  const City* city_;
  const AgentRecord* agent_;
  Seat held_;
};

/// The space that those who could come fall furthest short of.
std::int32_t neediest_space(const auto& city, const PoiRecord& poi) {
  std::int32_t neediest = 0;
  std::int64_t worst = INT64_MIN;
  for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
    std::int64_t lack = poi.spaces[space].min;
    if (lack == 0) {
      continue;
    }
    for (std::uint32_t agent = 0; agent < city.agents.size(); ++agent) {
      const bool could_come = city.agents[agent].id &&
                              Judge(city, agent).for_space(poi, space).reason == Reason::minimum;
      lack -= could_come ? 1 : 0;
    }
    if (lack > worst) {
      worst = lack;
      neediest = static_cast<std::int32_t>(space);
    }
  }
  return neediest;
}

/// Points a verdict of `minimum` at that space.
Verdict blame_space(const auto& city, Verdict verdict) {
  if (verdict.reason == Reason::minimum) {
    verdict.space = neediest_space(city, city.pois[verdict.poi.index]);
  }
  return verdict;
}

}  // namespace detail::targeting

template <class Use>
Result<Verdict> BasicTargeting<Use>::explain(AgentId agent, PoiId poi) const {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(poi));
  const detail::targeting::Judge judge(city_, agent.index);
  return blame_space(city_, judge.for_poi(city_.pois[poi.index]));
}

template <class Use>
Result<std::pmr::vector<Verdict>> BasicTargeting<Use>::explain(AgentId agent) const {
  THRONG_TRY(require(agent));
  const detail::targeting::Judge judge(city_, agent.index);
  std::pmr::vector<Verdict> verdicts(city_.memory);
  for (const std::uint32_t activity : city_.order) {
    Verdict best = judge.for_activity(activity);
    const bool waits = best.reason == Reason::no_poi;
    for (std::uint32_t poi = 0; waits && poi < city_.pois.size(); ++poi) {
      if (city_.pois[poi].activity == activity) {
        detail::targeting::keep_closer(best, judge.for_poi(city_.pois[poi]));
      }
    }
    verdicts.push_back(blame_space(city_, best));
  }
  return verdicts;
}

template <class Use>
Result<std::pmr::vector<Verdict>> BasicTargeting<Use>::explain(PoiId poi) const {
  THRONG_TRY(require(poi));
  const auto& record = city_.pois[poi.index];
  std::pmr::vector<Verdict> verdicts(city_.memory);
  std::int32_t neediest = -1;
  for (std::uint32_t space = 0; space < record.space_count(); ++space) {
    Verdict best{Reason::not_preferred, {record.activity}, poi, static_cast<std::int32_t>(space)};
    if (const Condition* condition = city_.false_condition(record)) {
      best.reason = Reason::condition;
      best.variable = condition->variable;
    } else if (!occupants(poi).empty() && city_.seating.room(record, space) <= 0) {
      best.reason = Reason::full;
    }
    const bool decided = best.reason != Reason::not_preferred;
    for (std::uint32_t agent = 0; !decided && agent < agent_extent(); ++agent) {
      if (agent_at(agent) && city_.seating.targets[agent].poi != poi.index) {
        const detail::targeting::Judge judge(city_, agent);
        detail::targeting::keep_closer(best, judge.for_space(record, space));
      }
    }
    if (best.reason == Reason::minimum) {
      neediest = neediest < 0 ? neediest_space(city_, record) : neediest;
      best.space = neediest;
    }
    verdicts.push_back(best);
  }
  return verdicts;
}

template <class Use>
std::pmr::string BasicTargeting<Use>::describe(const Verdict& verdict) const {
  const auto say = [&](const auto&... words) {
    const Error text(ErrorCode::invalid_state, name(verdict.activity), ": ", words...);
    return std::pmr::string(text.message(), city_.memory);
  };
  const auto say_of_space = [&](std::string_view words, std::string_view quoted = {}) {
    const std::string_view quote = quoted.empty() ? "" : "'";
    return say("space ", verdict.space, " of POI ", verdict.poi.index, " ", words, quote, quoted,
               quote);
  };
  switch (verdict.reason) {
    case Reason::targeted:
      return verdict.poi ? say_of_space("is the target") : say("is the target");
    case Reason::dead:
      return say(is_dead(verdict.agent) ? "is for the living" : "is for the dead");
    case Reason::not_preferred:
      return say(verdict.agent ? "is not preferred" : "nobody else prefers it");
    case Reason::earlier_activity:
      return say("comes after '", name(verdict.earlier), "'");
    case Reason::no_poi:
      return say("has no POI");
    case Reason::condition:
      return say_of_space("is closed by its condition on ", name(verdict.variable));
    case Reason::missing_label:
      return say_of_space("requires ", name(verdict.label));
    case Reason::prohibited_label:
      return say_of_space("prohibits ", name(verdict.label));
    case Reason::unreachable:
      return say_of_space("cannot be reached");
    case Reason::kicked:
      return say("POI ", verdict.poi.index, " has kicked the agent out, until advance() adds ",
                 verdict.seconds, " more seconds");
    case Reason::assigned_elsewhere:
      return say_of_space("is not the agent's assignment");
    case Reason::placed_elsewhere:
      return say_of_space("is not the one that the agent holds");
    case Reason::forbidden:
      return say_of_space("is forbidden by the selector");
    case Reason::full:
      return say_of_space("is full");
    case Reason::pending:
      return say_of_space("waits for an update");
    case Reason::household:
      return say_of_space("has no room for the whole household");
    case Reason::minimum:
      return say_of_space("cannot meet its minimum");
  }
  return say("");
}

}  // namespace throng
