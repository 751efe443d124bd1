#pragma once

// `Targeting`: agents, assignments and households.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <throng/targeting/queries.hpp>
#include <throng/targeting/targeting.hpp>

namespace throng {

template <class Use>
Result<AgentId> BasicTargeting<Use>::add_agent(const AgentOptions& options) {
  THRONG_TRY(require(options.position));
  THRONG_TRY(require_all(options.labels));
  THRONG_TRY(require_all(options.preferences));
  THRONG_TRY(require_number("a severity", options.severity));
  if (options.household) {
    THRONG_TRY(require_room(options.household));
  }
  const AgentId id = city_.agent_ids.create();
  auto& agent = city_.agents.edit(id.index);
  agent.id = id;
  agent.handle = options.handle;
  agent.severity = options.severity;
  agent.labels.assign(options.labels);
  agent.preferences.assign(options.preferences);
  std::size_t lasting = 0;
  for (std::size_t activity = 0; activity < city_.activities.size(); ++activity) {
    if (city_.activities[activity].selector.assigns) {
      city_.seating.assigned[activity].cover(agent_extent());
      ++lasting;
    }
  }
  agent.assignments.reserve(lasting);
  city_.use(options.labels);
  city_.positions.resize(agent_extent(), Vec2f(0, 0));
  city_.positions[id.index] = options.position;
  city_.moved = true;
  city_.told.resize(agent_extent());
  city_.untold.insert(id.index);
  city_.seating.targets.cover(agent_extent());
  city_.join(id, options.household);
  return id;
}

template <class Use>
Result<> BasicTargeting<Use>::remove_agent(AgentId agent) {
  THRONG_TRY(require(agent));
  const auto seat = city_.agents[agent.index].seat;
  city_.cut_ties(agent);
  city_.seat(agent, {});
  city_.dirt.add(seat);
  if (seat) {
    city_.repair(seat.poi);
  }
  city_.agents.reset(agent.index);
  city_.told[agent.index] = {};
  city_.untold.erase(agent.index);
  city_.agent_ids.destroy(agent);
  city_.round.removed.agents.set(agent.index, city_.round.open);
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::kill(AgentId agent) {
  THRONG_TRY(require(agent));
  if (!is_dead(agent)) {
    city_.cut_ties(agent);
    city_.edit_and_dirty(agent).dead = true;
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::kick(AgentId agent, double seconds_of_advance) {
  THRONG_TRY(require(agent));
  const double until = now() + seconds_of_advance;
  if (!(until > now())) {
    return Error{ErrorCode::invalid_argument, "a kick must last some time, not ",
                 seconds_of_advance};
  }
  if (const auto seat = city_.agents[agent.index].seat) {
    city_.ban(agent, {.poi = city_.pois[seat.poi].id, .until = until});
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_reachable(AgentId agent, PoiId poi, bool reachable) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(poi));
  city_.ban(agent, {poi, reachable ? now() : detail::targeting::infinity, true});
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_label(AgentId agent, Label label, bool present) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(label));
  if (has(agent, label) != present) {
    city_.use(std::span(&label, 1));
    city_.edit_and_dirty(agent).labels.set(label.index, present);
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::prefer(AgentId agent, ActivityId activity, bool preferred) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(activity));
  if (prefers(agent, activity) != preferred) {
    city_.dirt.agents.insert(agent.index);
    city_.agents.edit(agent.index).preferences.set(activity.index, preferred);
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_preferences(AgentId agent,
                                              std::span<const ActivityId> activities) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require_all(activities));
  bool same = std::all_of(activities.begin(), activities.end(),
                          [&](ActivityId activity) { return prefers(agent, activity); });
  city_.agents[agent.index].preferences.for_each([&](std::uint32_t held) {
    same &= std::find(activities.begin(), activities.end(), ActivityId{held}) != activities.end();
  });
  if (!same) {
    city_.dirt.agents.insert(agent.index);
    city_.agents.edit(agent.index).preferences.assign(activities);
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_severity(AgentId agent, float severity) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require_number("a severity", severity));
  if (city_.agents[agent.index].severity != severity) {
    city_.dirt.agents.insert(agent.index);
    city_.agents.edit(agent.index).severity = severity;
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::touch(AgentId agent) {
  THRONG_TRY(require(agent));
  city_.dirt.agents.insert(agent.index);
  return {};
}

template <class Use>
void BasicTargeting<Use>::touch_all() {
  city_.dirty_everything();
}

template <class Use>
Result<> BasicTargeting<Use>::set_position(AgentId agent, const Vec2f& position) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(position));
  city_.positions[agent.index] = position;
  city_.moved = true;
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_positions(std::span<const Vec2f> positions) {
  if (positions.size() != agent_extent()) {
    return Error{ErrorCode::invalid_argument, "there are ",   positions.size(),
                 " positions for ",           agent_extent(), " agent indices"};
  }
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (!is_finite(positions[index])) {
      return require(positions[index]).error().at("agent ", index);
    }
  }
  if (positions.data() != city_.positions.data()) {
    std::copy(positions.begin(), positions.end(), city_.positions.begin());
  }
  city_.moved = true;
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::assign(AgentId agent, PoiId poi, int space) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(poi));
  const auto& record = city_.pois[poi.index];
  const detail::targeting::Seat seat{poi.index, static_cast<std::uint32_t>(space)};
  const auto refuse = [&](const auto&... why) {
    return Error{ErrorCode::invalid_argument, why...}.at(
        "agent ", agent.index, " cannot be assigned to space ", space, " of POI ", poi.index);
  };
  if (seat.space >= record.spaces.size()) {
    return refuse("there is no such space");
  }
  if (is_dead(agent) != city_.activities[record.activity].options.for_dead) {
    return refuse(is_dead(agent) ? "it is dead" : "it is alive");
  }
  if (!record.spaces[seat.space].admits(city_.agents[agent.index].labels)) {
    return refuse("its labels are not admitted");
  }
  if (city_.seating.assigned[record.activity][agent.index] != seat) {
    if (!city_.can_assign(seat)) {
      return refuse("every seat is assigned");
    }
    city_.assign_and_dirty(agent, record.activity, seat);
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::unassign(AgentId agent, ActivityId activity) {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(activity));
  city_.assign_and_dirty(agent, activity.index, {});
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::require_room(HouseholdId household) const {
  if (members(household).size() >= max_household) {
    return Error{ErrorCode::limit_exceeded, "a household can have ", max_household, " members"};
  }
  return require(household);
}

template <class Use>
HouseholdId BasicTargeting<Use>::add_household() {
  return city_.household_ids.create();
}

template <class Use>
Result<> BasicTargeting<Use>::remove_household(HouseholdId household) {
  THRONG_TRY(require(household));
  while (!members(household).empty()) {
    city_.join(members(household).back(), {});
  }
  city_.household_ids.destroy(household);
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_household(AgentId agent, HouseholdId household) {
  THRONG_TRY(require(agent));
  if (household && household != city_.agents[agent.index].household) {
    THRONG_TRY(require_room(household));
    if (is_dead(agent)) {
      return Error{ErrorCode::invalid_argument, "agent ", agent.index, " is dead"};
    }
  }
  city_.join(agent, household);
  return {};
}

}  // namespace throng
