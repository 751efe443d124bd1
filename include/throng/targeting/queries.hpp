#pragma once

// `Targeting`: what can be read, and the checks of ids and numbers.

#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <throng/targeting/targeting.hpp>

namespace throng {
namespace detail::targeting {

std::string_view name_in(const auto& names, std::uint32_t index) {
  return index < names.size() ? names[index] : std::string_view{};
}

Result<> require_in(const auto& names, std::uint32_t index, std::string_view noun) {
  if (index < names.size()) [[likely]] {
    return {};
  }
  return Error{ErrorCode::stale_id, noun, " ", index, " was never named"};
}

}  // namespace detail::targeting

template <class Use>
std::string_view BasicTargeting<Use>::name(Label label) const {
  return detail::targeting::name_in(city_.label_names, label.index);
}

template <class Use>
std::string_view BasicTargeting<Use>::name(Variable variable) const {
  return detail::targeting::name_in(city_.variable_names, variable.index);
}

template <class Use>
std::string_view BasicTargeting<Use>::name(ActivityId activity) const {
  return detail::targeting::name_in(city_.activity_names, activity.index);
}

template <class Use>
Result<Vec2f> BasicTargeting<Use>::position(AgentId agent) const {
  THRONG_TRY(require(agent));
  return city_.positions[agent.index];
}

template <class Use>
Result<Vec2f> BasicTargeting<Use>::position(PoiId poi) const {
  THRONG_TRY(require(poi));
  return city_.pois[poi.index].position;
}

template <class Use>
Result<ActivityId> BasicTargeting<Use>::activity(PoiId poi) const {
  THRONG_TRY(require(poi));
  return ActivityId{city_.pois[poi.index].activity};
}

template <class Use>
Result<PoiOptions> BasicTargeting<Use>::options(PoiId poi) const {
  THRONG_TRY(require(poi));
  const auto& record = city_.pois[poi.index];
  PoiOptions found{.activity = {record.activity},
                   .position = record.position,
                   .spaces = {},
                   .conditions = {record.conditions.begin(), record.conditions.end()},
                   .handle = record.handle};
  for (const auto& kept : record.spaces) {
    Space space{.min = kept.min, .max = kept.max, .assigned_only = kept.assigned_only};
    kept.required.for_each([&](std::uint32_t label) { space.required.push_back({label}); });
    kept.prohibited.for_each([&](std::uint32_t label) { space.prohibited.push_back({label}); });
    found.spaces.push_back(std::move(space));
  }
  return found;
}

template <class Use>
Result<ActivityOptions> BasicTargeting<Use>::options(ActivityId activity) const {
  THRONG_TRY(require(activity));
  return city_.activities[activity.index].options;
}

template <class Use>
Result<double> BasicTargeting<Use>::value(Variable variable) const {
  THRONG_TRY(require(variable));
  return city_.values[variable.index];
}

template <class Use>
Result<double> BasicTargeting<Use>::value(PoiId poi, Variable variable) const {
  THRONG_TRY(require(poi));
  THRONG_TRY(require(variable));
  return city_.value_at(city_.pois[poi.index], variable);
}

template <class Use>
Result<Target> BasicTargeting<Use>::target(AgentId agent) const {
  THRONG_TRY(require(agent));
  return target_at(city_.seating.targets[agent.index], city_.pois);
}

template <class Use>
Result<Target> BasicTargeting<Use>::assignment(AgentId agent, ActivityId activity) const {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(activity));
  const auto seat = city_.seating.assigned[activity.index][agent.index];
  return seat ? target_at(seat, city_.pois) : Target{};
}

template <class Use>
Result<AgentView> BasicTargeting<Use>::view(AgentId agent) const {
  THRONG_TRY(require(agent));
  const Target held = *target(agent);
  AgentView found = view_of(city_.agents[agent.index], city_.positions[agent.index],
                            held.activity.index, city_.pois);
  found.target = held;
  return found;
}

template <class Use>
Result<SpaceView> BasicTargeting<Use>::view(PoiId poi) const {
  THRONG_TRY(require(poi));
  return city_.pois[poi.index].view(0);
}

template <class Use>
bool BasicTargeting<Use>::has(AgentId agent, Label label) const {
  return contains(agent) && city_.agents[agent.index].labels.contains(label.index);
}

template <class Use>
bool BasicTargeting<Use>::prefers(AgentId agent, ActivityId activity) const {
  return contains(agent) && city_.agents[agent.index].preferences.contains(activity.index);
}

template <class Use>
bool BasicTargeting<Use>::is_dead(AgentId agent) const {
  return contains(agent) && city_.agents[agent.index].dead;
}

template <class Use>
bool BasicTargeting<Use>::is_active(PoiId poi) const {
  return contains(poi) && city_.pois[poi.index].active;
}

template <class Use>
std::span<const AgentId> BasicTargeting<Use>::occupants(PoiId poi) const {
  return contains(poi) ? city_.seating.targets.at(poi.index) : std::span<const AgentId>{};
}

template <class Use>
std::span<const AgentId> BasicTargeting<Use>::assigned(PoiId poi) const {
  return contains(poi) ? city_.seating.assigned[city_.pois[poi.index].activity].at(poi.index)
                       : std::span<const AgentId>{};
}

template <class Use>
std::span<const AgentId> BasicTargeting<Use>::members(HouseholdId household) const {
  return contains(household) ? city_.seating.households.at(household.index)
                             : std::span<const AgentId>{};
}

template <class Use>
Result<> BasicTargeting<Use>::require(HouseholdId household) const {
  return city_.household_ids.require(household, "household");
}

template <class Use>
Result<> BasicTargeting<Use>::require(Label label) const {
  return detail::targeting::require_in(city_.label_names, label.index, "label");
}

template <class Use>
Result<> BasicTargeting<Use>::require(Variable variable) const {
  return detail::targeting::require_in(city_.variable_names, variable.index, "variable");
}

template <class Use>
Result<> BasicTargeting<Use>::require(ActivityId activity) const {
  return detail::targeting::require_in(city_.activity_names, activity.index, "activity");
}

template <class Use>
Result<> BasicTargeting<Use>::require(const Vec2f& position) {
  if (is_finite(position)) [[likely]] {
    return {};
  }
  return Error{ErrorCode::invalid_argument,
               "a position must be finite, not (",
               position.x(),
               ", ",
               position.y(),
               ")"};
}

template <class Use>
Result<> BasicTargeting<Use>::require_number(std::string_view noun, double value) {
  if (std::isnan(value)) {
    return Error{ErrorCode::invalid_argument, noun, " cannot be NaN"};
  }
  return {};
}

}  // namespace throng
