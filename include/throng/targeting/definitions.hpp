#pragma once

// What a host tells `Targeting`, and what it reads back.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>
#include <throng/core/id.hpp>
#include <throng/core/vec.hpp>

namespace throng {

using AgentId = Id<struct AgentTag>;
using PoiId = Id<struct PoiTag>;
using HouseholdId = Id<struct HouseholdTag>;

/// Stands for a name in one `Targeting`, for as long as that lives. A default one names nothing.
template <class Tag>
struct Name {
  std::uint32_t index = UINT32_MAX;

  explicit constexpr operator bool() const { return index != UINT32_MAX; }
  friend constexpr bool operator==(Name, Name) = default;
  void serialize(auto& archive) { archive(index); }
};

using Label = Name<struct LabelTag>;
using ActivityId = Name<struct ActivityTag>;
using Variable = Name<struct VariableTag>;

struct ActivityOptions {
  bool fallback = false;  ///< Everyone prefers it.
  bool for_dead = false;  ///< It takes the dead, and only them.
  bool enabled = true;    ///< If not, it takes nobody.
  /// Taken off the cost of an empty POI for each second that it has waited, so that a far job is
  /// done in the end.
  double aging = 0;
  /// Taken off the cost of a holder's own seat when the activity rebalances.
  double switching_cost = 0.001;

  void serialize(auto& archive) { archive(fallback, for_dead, enabled, aging, switching_cost); }
};

struct Space {
  static constexpr int unlimited = (std::numeric_limits<int>::max)();

  int min = 0;
  int max = 1;
  std::vector<Label> required{};
  std::vector<Label> prohibited{};
  bool assigned_only = false;  ///< It takes only those whom the host has assigned to it.
};

enum class Comparison : std::uint8_t { less, at_most, equal, not_equal, at_least, greater };

/// Compares a variable, the POI's own if it has one and otherwise the town's. The default form,
/// `{powered}`, asks whether it is not zero.
struct Condition {
  Variable variable;
  Comparison comparison = Comparison::not_equal;
  double value = 0;

  void serialize(auto& archive) { archive(variable, comparison, value); }
};

struct PoiOptions {
  ActivityId activity;
  Vec2f position{0, 0};
  std::vector<Space> spaces = std::vector<Space>(1);
  std::vector<Condition> conditions{};
  std::uint64_t handle = 0;
};

struct AgentOptions {
  Vec2f position{0, 0};
  std::vector<Label> labels{};
  std::vector<ActivityId> preferences{};
  HouseholdId household{};
  float severity = 0;  ///< How ill it is, for `MedicalTreatment`, or what a user's selector likes.
  std::uint64_t handle = 0;
};

struct Role {
  Space space{};
  std::vector<AgentId> cast{};  ///< These play it; the nearest others fill what is left.
};

struct SceneOptions {
  Vec2f position{0, 0};
  std::vector<Role> roles{};
  std::uint64_t handle = 0;
};

/// Where an agent should be, or where it is assigned. The idle have no POI.
struct Target {
  ActivityId activity;
  PoiId poi{};
  std::int32_t space = 0;

  friend constexpr bool operator==(const Target&, const Target&) = default;
  void serialize(auto& archive) { archive(activity, poi, space); }
};

/// For a new agent, `from` has no activity.
struct Retargeting {
  AgentId agent;
  std::uint64_t handle = 0;
  Target from;
  Target to;
};

// The same by name: what a designer's file is read into.

struct ActivityDescription {
  std::string name;
  std::string selector = "nearest";
  ActivityOptions options{};
};

struct SpaceDescription {
  int min = 0;
  int max = 1;
  std::vector<std::string> required{};
  std::vector<std::string> prohibited{};
  bool assigned_only = false;
};

struct ConditionDescription {
  std::string variable;
  std::string comparison = "!=";  ///< One of < <= == != >= >
  double value = 0;
};

struct PoiDescription {
  std::string activity;
  std::vector<SpaceDescription> spaces{};
  std::vector<ConditionDescription> conditions{};
};

/// Why an agent is, or is not, at a POI. From `dead` on, each is a later hurdle than the last.
enum class Reason : std::uint8_t {
  targeted,            ///< It is there.
  dead,                ///< It is dead and the activity is for the living, or the other way round.
  not_preferred,       ///< It does not want the activity, or the activity is disabled.
  earlier_activity,    ///< It holds a target in `earlier`.
  no_poi,              ///< The activity has no POI.
  condition,           ///< The POI's condition on `variable` is false.
  missing_label,       ///< The space requires `label`.
  prohibited_label,    ///< The space prohibits `label`.
  unreachable,         ///< The host has said so.
  kicked,              ///< It was kicked from there, for `seconds` more.
  assigned_elsewhere,  ///< It has another home or job, or the space is for the assigned only.
  placed_elsewhere,    ///< It holds another POI of this activity.
  forbidden,           ///< The selector's cost is infinite.
  full,                ///< Every seat is taken, or kept for someone assigned.
  pending,             ///< Edits are waiting for an update.
  household,           ///< There is no room for its whole household.
  minimum,             ///< Too few can come to meet the minimum of `space`.
};

struct Verdict {
  Reason reason = Reason::no_poi;
  ActivityId activity{};
  PoiId poi{};
  std::int32_t space = 0;
  AgentId agent{};
  Label label{};
  Variable variable{};
  ActivityId earlier{};
  double seconds = 0;
};

}  // namespace throng
