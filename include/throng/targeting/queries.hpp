#pragma once

// `Targeting`: what can be read, and the checks of ids and numbers.

#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <throng/targeting/targeting.hpp>

namespace throng {
namespace detail::targeting {

inline std::string_view name_in(const NameTable& names, std::uint32_t index) {
  return index < names.size() ? names[index] : std::string_view{};
}

inline Result<> require_in(const NameTable& names, std::uint32_t index, std::string_view noun) {
  if (index < names.size()) [[likely]] {
    return {};
  }
  return Error{ErrorCode::stale_id, noun, " ", index, " was never named"};
}

}  // namespace detail::targeting

inline std::string_view Targeting::name(Label label) const {
  return detail::targeting::name_in(city_.label_names, label.index);
}

inline std::string_view Targeting::name(Variable variable) const {
  return detail::targeting::name_in(city_.variable_names, variable.index);
}

inline std::string_view Targeting::name(ActivityId activity) const {
  return detail::targeting::name_in(city_.activity_names, activity.index);
}

inline Result<Target> Targeting::target(AgentId agent) const {
  THRONG_TRY(require(agent));
  return target_at(city_.seating.targets[agent.index], city_.pois);
}

inline Result<Target> Targeting::assignment(AgentId agent, ActivityId activity) const {
  THRONG_TRY(require(agent));
  THRONG_TRY(require(activity));
  const auto seat = city_.seating.assigned[activity.index][agent.index];
  return seat ? target_at(seat, city_.pois) : Target{};
}

inline Result<AgentView> Targeting::view(AgentId agent) const {
  THRONG_TRY(require(agent));
  const Target held = *target(agent);
  AgentView found = view_of(city_.agents[agent.index], city_.positions[agent.index],
                            held.activity.index, city_.pois);
  found.target = held;
  return found;
}

inline Result<SpaceView> Targeting::view(PoiId poi) const {
  THRONG_TRY(require(poi));
  return city_.pois[poi.index].view(0);
}

inline bool Targeting::has(AgentId agent, Label label) const {
  return contains(agent) && city_.agents[agent.index].labels.contains(label.index);
}

inline bool Targeting::prefers(AgentId agent, ActivityId activity) const {
  return contains(agent) && city_.agents[agent.index].preferences.contains(activity.index);
}

inline bool Targeting::is_dead(AgentId agent) const {
  return contains(agent) && city_.agents[agent.index].dead;
}

inline bool Targeting::is_active(PoiId poi) const {
  return contains(poi) && city_.pois[poi.index].active;
}

inline std::span<const AgentId> Targeting::occupants(PoiId poi) const {
  return contains(poi) ? city_.seating.targets.at(poi.index) : std::span<const AgentId>{};
}

inline std::span<const AgentId> Targeting::assigned(PoiId poi) const {
  return contains(poi) ? city_.seating.assigned[city_.pois[poi.index].activity].at(poi.index)
                       : std::span<const AgentId>{};
}

inline std::span<const AgentId> Targeting::members(HouseholdId household) const {
  return require(household) ? city_.seating.households.at(household.index)
                            : std::span<const AgentId>{};
}

inline Result<> Targeting::require(HouseholdId household) const {
  return city_.household_ids.require(household, "household");
}

inline Result<> Targeting::require(Label label) const {
  return detail::targeting::require_in(city_.label_names, label.index, "label");
}

inline Result<> Targeting::require(Variable variable) const {
  return detail::targeting::require_in(city_.variable_names, variable.index, "variable");
}

inline Result<> Targeting::require(ActivityId activity) const {
  return detail::targeting::require_in(city_.activity_names, activity.index, "activity");
}

inline Result<> Targeting::require(const Vec2f& position) {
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

inline Result<> Targeting::require_number(std::string_view noun, double value) {
  if (std::isnan(value)) {
    return Error{ErrorCode::invalid_argument, noun, " cannot be NaN"};
  }
  return {};
}

}  // namespace throng
