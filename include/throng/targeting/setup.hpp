#pragma once

// `Targeting`: names, activities, POIs and scenes.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <throng/core/late.hpp>
#include <throng/targeting/targeting.hpp>

namespace throng {

template <class Use>
BasicTargeting<Use>::BasicTargeting(const Context& context, const Context& rounds)
    : city_(context.memory),
      round_(rounds),
      commit_(context.memory),
      selectors_(context.memory),
      selector_names_(context.memory),
      registered_(context.memory),
      changes_(context.memory) {
  register_selector("nearest", Nearest{});
  register_selector("persistent_assignment", PersistentAssignment{});
  register_selector("households", Households{});
  register_selector("medical_treatment", MedicalTreatment{});
  define("scene", registered_.front(), {.fallback = true});
  define("idle", registered_.front(), {.fallback = true});
}

template <class Use>
Label BasicTargeting<Use>::label(std::string_view name) {
  return {city_.label_names.intern(name)};
}

template <class Use>
Variable BasicTargeting<Use>::variable(std::string_view name) {
  const Variable variable{city_.variable_names.intern(name)};
  city_.values.resize(city_.variable_names.size());
  return variable;
}

template <class Use>
Result<ActivityId> BasicTargeting<Use>::activity(std::string_view name) const {
  if (const auto found = city_.activity_names.find(name)) {
    return ActivityId{*found};
  }
  return Error{ErrorCode::not_found, "there is no activity called '", detail::excerpt(name), "'"};
}

template <class Use>
void BasicTargeting<Use>::drop_unused_selectors() {
  std::erase_if(selectors_, [&](const detail::ErasedObject& kept) {
    const auto is_kept = [&](const AnySelector& selector) { return selector.object == kept.get(); };
    const auto uses = [&](const auto& activity) { return is_kept(activity.selector); };
    return !city_.round.open && std::none_of(registered_.begin(), registered_.end(), is_kept) &&
           std::none_of(city_.activities.begin(), city_.activities.end(), uses);
  });
}

template <class Use>
Result<> BasicTargeting<Use>::validate(std::string_view name, const ActivityOptions& options) {
  if (name.empty() || name == "scene" || name == "idle") {
    return Error{ErrorCode::invalid_argument, "an activity cannot be called '", name, "'"};
  }
  for (const double amount : {options.aging, options.switching_cost}) {
    if (!std::isfinite(amount) || amount < 0) {
      return Error{ErrorCode::invalid_argument, "activity '", detail::excerpt(name),
                   "': aging and switching_cost must be finite and not negative, not ", amount};
    }
  }
  return {};
}

template <class Use>
ActivityId BasicTargeting<Use>::define(std::string_view name, const AnySelector& selector,
                                       const ActivityOptions& options) {
  const std::uint32_t activity = city_.intern_activity(name);
  city_.activities[activity].selector = selector;
  city_.activities[activity].options = options;
  city_.dirty_everything();
  return {activity};
}

template <class Use>
Result<> BasicTargeting<Use>::set_order(std::span<const ActivityId> order) {
  THRONG_TRY(require_all(order));
  detail::BitSet seen(city_.memory);
  seen.insert(scene.index);
  seen.insert(idle.index);
  for (const ActivityId activity : order) {
    if (seen.contains(activity.index)) {
      return Error{ErrorCode::invalid_argument, "activity '", name(activity),
                   "' is built in, or is in the order twice"};
    }
    seen.insert(activity.index);
  }
  if (order.size() + 2 != city_.order.size()) {
    return Error{ErrorCode::invalid_argument, "the order has ", order.size(), " of the ",
                 city_.order.size() - 2,      " activities"};
  }
  std::transform(order.begin(), order.end(), city_.order.begin() + 1,
                 [](ActivityId activity) { return activity.index; });
  city_.rank_activities();
  city_.dirty_everything();
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::define_activities(std::span<const ActivityDescription> list) {
  detail::Late<detail::NameTable, Use> listed(city_.memory);
  for (const ActivityDescription& entry : list) {
    THRONG_TRY(validate(entry.name, entry.options));
    if (!selector_names_.find(entry.selector)) {
      return Error{ErrorCode::not_found,
                   "activity '",
                   detail::excerpt(entry.name),
                   "': there is no selector called '",
                   detail::excerpt(entry.selector),
                   "'"};
    }
    if (listed.find(entry.name)) {
      return Error{ErrorCode::invalid_argument, "activity '", detail::excerpt(entry.name),
                   "' is listed twice"};
    }
    listed.intern(entry.name);
  }
  detail::LateVector<ActivityId, Use> order(city_.memory);
  for (const ActivityDescription& entry : list) {
    const AnySelector& selector = registered_[*selector_names_.find(entry.selector)];
    order.push_back(define(entry.name, selector, entry.options));
  }
  for (std::uint32_t other = idle.index + 1; other < city_.activities.size(); ++other) {
    if (!listed.find(city_.activity_names[other])) {
      city_.activities[other].options.enabled = false;
      order.push_back({other});
    }
  }
  return set_order(order);
}

template <class Use>
Result<PoiOptions> BasicTargeting<Use>::resolve(const PoiDescription& description) {
  const auto found = activity(description.activity);
  THRONG_TRY(found);
  PoiOptions options{.activity = *found, .spaces = {}};
  for (const SpaceDescription& from : description.spaces) {
    Space space{.min = from.min, .max = from.max, .assigned_only = from.assigned_only};
    for (const std::string& required : from.required) {
      space.required.push_back(label(required));
    }
    for (const std::string& prohibited : from.prohibited) {
      space.prohibited.push_back(label(prohibited));
    }
    options.spaces.push_back(std::move(space));
  }
  constexpr std::array<std::string_view, 6> signs{"<", "<=", "==", "!=", ">=", ">"};
  for (const ConditionDescription& from : description.conditions) {
    const auto sign = std::find(signs.begin(), signs.end(), from.comparison) - signs.begin();
    if (sign == std::ssize(signs)) {
      return Error{ErrorCode::not_found, "'", detail::excerpt(from.comparison),
                   "' is not one of < <= == != >= >"};
    }
    options.conditions.push_back(
        {variable(from.variable), static_cast<Comparison>(sign), from.value});
  }
  THRONG_TRY(require_spaces(options.spaces));
  THRONG_TRY(require_all(options.conditions));
  return options;
}

template <class Use>
Result<PoiId> BasicTargeting<Use>::add_poi(const PoiOptions& options) {
  THRONG_TRY(require(options.activity));
  if (options.activity == idle) {
    return Error{ErrorCode::invalid_argument,
                 "the activity 'idle' has no POIs: add a fallback activity for them"};
  }
  THRONG_TRY(require(options.position));
  THRONG_TRY(require_spaces(options.spaces));
  THRONG_TRY(require_all(options.conditions));
  const PoiId id = city_.poi_ids.create();
  auto& poi = city_.pois.edit(id.index);
  poi.id = id;
  poi.activity = options.activity.index;
  poi.position = options.position;
  poi.handle = options.handle;
  write_spaces(id, options.spaces);
  write_conditions(id, options.conditions);
  return id;
}

template <class Use>
Result<> BasicTargeting<Use>::remove_poi(PoiId poi) {
  THRONG_TRY(require(poi));
  city_.dirty_with_agents(poi.index);
  while (!occupants(poi).empty()) {
    city_.seat(occupants(poi).back(), {});
  }
  city_.displaced.for_each([&](std::uint32_t agent) {
    if (city_.agents[agent].seat.poi == poi.index) {
      city_.seat(agent_at(agent), {});
      city_.dirt.agents.insert(agent);
    }
  });
  city_.pois.edit(poi.index).set_space_count(0);
  city_.trim_assignments(poi.index);
  city_.pois.reset(poi.index);
  city_.poi_ids.destroy(poi);
  city_.round.removed.pois.set(poi.index, city_.round.open);
  return {};
}

template <class Use>
void BasicTargeting<Use>::write_spaces(PoiId poi, std::span<const Space> spaces) {
  auto& record = city_.pois.edit(poi.index);
  record.set_space_count(spaces.size());
  for (std::size_t at = 0; at < spaces.size(); ++at) {
    auto& space = record.spaces[at];
    space.min = spaces[at].min;
    space.max = spaces[at].max;
    space.assigned_only = spaces[at].assigned_only;
    space.required.assign(spaces[at].required);
    space.prohibited.assign(spaces[at].prohibited);
    city_.use(spaces[at].required);
    city_.use(spaces[at].prohibited);
  }
  city_.seating.targets.reserve(record);
  if (city_.activities[record.activity].selector.assigns) {
    city_.seating.assigned[record.activity].reserve(record);
  }
  city_.dirty_with_agents(poi.index);
}

template <class Use>
Result<> BasicTargeting<Use>::set_spaces(PoiId poi, std::span<const Space> spaces) {
  THRONG_TRY(require(poi));
  THRONG_TRY(require_spaces(spaces));
  write_spaces(poi, spaces);
  city_.trim_assignments(poi.index);
  city_.repair(poi.index);
  return {};
}

template <class Use>
void BasicTargeting<Use>::write_conditions(PoiId poi, std::span<const Condition> conditions) {
  city_.pois.edit(poi.index).conditions.assign(conditions.begin(), conditions.end());
  for (const Condition& condition : conditions) {
    city_.use(condition.variable);
  }
  city_.evaluate(poi.index);
}

template <class Use>
Result<> BasicTargeting<Use>::set_conditions(PoiId poi, std::span<const Condition> conditions) {
  THRONG_TRY(require(poi));
  THRONG_TRY(require_all(conditions));
  write_conditions(poi, conditions);
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set_position(PoiId poi, const Vec2f& position) {
  THRONG_TRY(require(poi));
  THRONG_TRY(require(position));
  city_.pois.edit(poi.index).position = position;
  return touch(poi);
}

template <class Use>
Result<> BasicTargeting<Use>::touch(PoiId poi) {
  THRONG_TRY(require(poi));
  city_.dirt.pois.insert(poi.index);
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set(Variable variable, double value) {
  THRONG_TRY(require(variable));
  THRONG_TRY(require_number("a variable", value));
  city_.use(variable);
  if (std::exchange(city_.values[variable.index], value) != value) {
    for (std::uint32_t poi = 0; poi < city_.pois.size(); ++poi) {
      city_.evaluate(poi);
    }
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::set(PoiId poi, Variable variable, double value) {
  THRONG_TRY(require(poi));
  THRONG_TRY(require(variable));
  THRONG_TRY(require_number("a variable", value));
  city_.use(variable);
  auto& values = city_.pois.edit(poi.index).values;
  std::erase_if(values, [&](const auto& own) { return own.first == variable; });
  values.emplace_back(variable, value);
  city_.evaluate(poi.index);
  return {};
}

template <class Use>
Result<PoiId> BasicTargeting<Use>::begin_scene(const SceneOptions& options) {
  PoiOptions stage{scene, options.position, {}, {}, options.handle};
  detail::BitSet cast(city_.memory);
  for (const Role& role : options.roles) {
    THRONG_TRY(require_all(role.cast));
    if (std::ssize(role.cast) > role.space.max) {
      return Error{ErrorCode::invalid_argument,
                   "role ",
                   stage.spaces.size(),
                   " has a cast of ",
                   role.cast.size(),
                   ", above its max of ",
                   role.space.max};
    }
    for (const AgentId agent : role.cast) {
      if (cast.contains(agent.index) || is_dead(agent)) {
        return Error{ErrorCode::invalid_argument, "agent ", agent.index, " is dead, or cast twice"};
      }
      cast.insert(agent.index);
    }
    stage.spaces.push_back(role.space);
    stage.spaces.back().assigned_only |= std::ssize(role.cast) == role.space.max;
  }
  auto poi = add_poi(stage);
  for (std::uint32_t role = 0; poi && role < options.roles.size(); ++role) {
    for (const AgentId agent : options.roles[role].cast) {
      city_.assign_and_dirty(agent, scene.index, {poi->index, role});
    }
  }
  return poi;
}

template <class Use>
Result<> BasicTargeting<Use>::require(const Space& space) const {
  if (space.min < 0 || space.min > space.max) {
    return Error{ErrorCode::invalid_argument, "min ", space.min, " is negative or above max ",
                 space.max};
  }
  THRONG_TRY(require_all(space.required));
  return require_all(space.prohibited);
}

template <class Use>
Result<> BasicTargeting<Use>::require_spaces(std::span<const Space> spaces) const {
  if (spaces.empty() || spaces.size() > detail::targeting::max_spaces) {
    return Error{spaces.empty() ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
                 "a POI has from 1 to ", detail::targeting::max_spaces, " spaces, not ",
                 spaces.size()};
  }
  for (std::size_t at = 0; at < spaces.size(); ++at) {
    if (const auto sound = require(spaces[at]); !sound) {
      return sound.error().at("space ", at);
    }
  }
  return {};
}

template <class Use>
Result<> BasicTargeting<Use>::require(const Condition& condition) const {
  if (condition.comparison > Comparison::greater) {
    return Error{ErrorCode::invalid_argument, "a condition has no known comparison"};
  }
  THRONG_TRY(require(condition.variable));
  return require_number("a condition's value", condition.value);
}

}  // namespace throng
