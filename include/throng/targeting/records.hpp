#pragma once

// What is known of each activity, agent and POI, and the rules that need nothing else.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <tuple>
#include <utility>
#include <vector>
#include <throng/core/late.hpp>
#include <throng/targeting/any_selector.hpp>
#include <throng/targeting/definitions.hpp>
#include <throng/targeting/index_set.hpp>

namespace throng::detail::targeting {

inline constexpr std::uint32_t none = UINT32_MAX;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::uint32_t scene_activity = 0;
inline constexpr std::uint32_t idle_activity = 1;
inline constexpr std::size_t max_spaces = 1024;

/// Adds records until there are `count`. Each takes the vector's own memory resource.
template <class Record>
void grow(std::pmr::vector<Record>& records, std::size_t count) {
  while (records.size() < count) {
    records.emplace_back(records.get_allocator().resource());
  }
}

/// Saves or loads a vector of records that take a memory resource.
template <class Archive, class Record>
void transfer_records(Archive& archive, std::pmr::vector<Record>& records) {
  std::uint64_t count = records.size();
  archive(count);
  for (std::size_t index = 0; index < count; ++index) {
    if constexpr (Archive::loading) {
      if (!archive.ok()) {
        return;
      }
      grow(records, index + 1);
    }
    archive(records[index]);
  }
}

/// One space of one POI, by index. The default is no seat.
struct Seat {
  std::uint32_t poi = none;
  std::uint32_t space = 0;

  explicit operator bool() const { return poi != none; }
  friend bool operator==(Seat, Seat) = default;
  void serialize(auto& archive) { archive(poi, space); }
};

struct ActivityRecord {
  AnySelector selector;
  ActivityOptions options;
  std::uint32_t rank = 0;  ///< Its place in the list.
};

struct Ban {
  PoiId poi;
  double until = 0;
  bool unreachable = false;  ///< Otherwise it is a kick.

  void serialize(auto& archive) { archive(poi, until, unreachable); }
};

template <class Use = void>
struct BasicAgentRecord {
  explicit BasicAgentRecord(std::pmr::memory_resource* memory)
      : labels(memory), preferences(memory), assignments(memory), bans(memory) {}

  [[nodiscard]] bool wants(std::uint32_t activity, const ActivityOptions& options) const {
    return id && options.enabled && dead == options.for_dead &&
           (options.fallback || preferences.contains(activity));
  }

  [[nodiscard]] Seat assignment(std::uint32_t activity) const {
    for (const auto& [assigned_in, assigned_to] : assignments) {
      if (assigned_in == activity) {
        return assigned_to;
      }
    }
    return {};
  }

  [[nodiscard]] const Ban* find_ban(PoiId poi, bool unreachable) const {
    for (const Ban& ban : bans) {
      if (ban.poi == poi && ban.unreachable == unreachable) {
        return &ban;
      }
    }
    return nullptr;
  }
  [[nodiscard]] bool is_banned(PoiId poi) const {
    return find_ban(poi, false) != nullptr || find_ban(poi, true) != nullptr;
  }

  void serialize(auto& archive) {
    archive(id, seat, handle, household, severity, dead, labels, preferences, assignments, bans);
  }

  AgentId id;  ///< None in a free slot.
  Seat seat;   ///< Where the next round finds it.
  std::uint64_t handle = 0;
  HouseholdId household;
  float severity = 0;
  bool dead = false;
  IndexSet labels;
  IndexSet preferences;
  LateVector<std::pair<std::uint32_t, Seat>, Use> assignments;  ///< With their activities.
  LateVector<Ban, Use> bans;
};
using AgentRecord = BasicAgentRecord<>;

struct SpaceRecord {
  explicit SpaceRecord(std::pmr::memory_resource* memory) : required(memory), prohibited(memory) {}

  [[nodiscard]] bool admits(const IndexSet& labels) const {
    return labels.includes(required) && !labels.meets(prohibited);
  }

  void serialize(auto& archive) { archive(min, max, assigned_only, required, prohibited); }

  std::int32_t min = 0;
  std::int32_t max = 0;
  bool assigned_only = false;
  IndexSet required;
  IndexSet prohibited;
};

template <class Use = void>
struct BasicPoiRecord {
  explicit BasicPoiRecord(std::pmr::memory_resource* memory)
      : spaces(memory), conditions(memory), values(memory) {}

  BasicPoiRecord(BasicPoiRecord&&) noexcept = default;
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it may copy
  BasicPoiRecord& operator=(BasicPoiRecord&&) = default;

  /// Unlike the default, it makes new spaces in this record's memory resource.
  BasicPoiRecord& operator=(const BasicPoiRecord& other) {
    if (this != &other) {
      set_space_count(other.spaces.size());
      std::copy(other.spaces.begin(), other.spaces.end(), spaces.begin());
      std::tie(id, activity, active, position, handle, waiting_since, conditions, values) =
          std::tie(other.id, other.activity, other.active, other.position, other.handle,
                   other.waiting_since, other.conditions, other.values);
    }
    return *this;
  }

  void set_space_count(std::size_t count) {
    grow(spaces, count);
    spaces.erase(spaces.begin() + static_cast<std::ptrdiff_t>(count), spaces.end());
  }

  [[nodiscard]] std::uint32_t space_count() const {
    return static_cast<std::uint32_t>(spaces.size());
  }

  /// Whether one agent alone could leave it short.
  [[nodiscard]] bool has_minimum() const {
    const int harmless = spaces.size() == 1 ? 1 : 0;
    return std::any_of(spaces.begin(), spaces.end(),
                       [&](const SpaceRecord& space) { return space.min > harmless; });
  }

  [[nodiscard]] SpaceView view(std::uint32_t space) const {
    return {id, static_cast<std::int32_t>(space), position, handle};
  }

  void serialize(auto& archive) {
    archive(id, activity, active, position, handle, waiting_since, conditions, values);
    transfer_records(archive, spaces);
  }

  PoiId id;  ///< None in a free slot.
  std::uint32_t activity = idle_activity;
  bool active = false;  ///< Whether its conditions hold.
  Vec2f position{0, 0};
  std::uint64_t handle = 0;
  double waiting_since = 0;  ///< Infinity while anyone is there.
  LateVector<SpaceRecord, Use> spaces;
  LateVector<Condition, Use> conditions;
  LateVector<std::pair<Variable, double>, Use> values;  ///< Its own.
};
using PoiRecord = BasicPoiRecord<>;

[[nodiscard]] inline Target target_at(Seat seat, const auto& pois) {
  if (!seat) {
    return {.activity = {idle_activity}};
  }
  return {{pois[seat.poi].activity}, pois[seat.poi].id, static_cast<std::int32_t>(seat.space)};
}

[[nodiscard]] inline AgentView view_of(const AgentRecord& agent, const Vec2f& position,
                                       std::uint32_t activity, const auto& pois) {
  const Seat assigned = agent.assignment(activity);
  return {.id = agent.id,
          .handle = agent.handle,
          .position = position,
          .severity = agent.severity,
          .household = agent.household,
          .target = target_at(agent.seat, pois),
          .assignment = assigned ? target_at(assigned, pois) : Target{},
          .labels = &agent.labels};
}

/// An assignment keeps an agent from other seats only while the agent could use it.
[[nodiscard]] inline bool binds(Seat assigned, const AgentRecord& agent, const auto& pois) {
  return assigned && pois[assigned.poi].spaces[assigned.space].admits(agent.labels) &&
         agent.find_ban(pois[assigned.poi].id, true) == nullptr;
}

/// A round's inputs, which no edit touches while it lasts.
template <class Use = void>
struct BasicFrozen {
  Late<std::span<const AgentRecord>, Use> agents;
  std::span<const Vec2f> positions;
  Late<std::span<const PoiRecord>, Use> pois;
  std::span<const ActivityRecord> activities;
  std::span<const std::uint32_t> order;
  double now = 0;

  [[nodiscard]] AgentView view(std::uint32_t agent, std::uint32_t activity) const {
    return view_of(agents[agent], positions[agent], activity, pois);
  }
  [[nodiscard]] std::uint32_t activity_of(Seat seat) const {
    return seat ? pois[seat.poi].activity : idle_activity;
  }
  [[nodiscard]] std::uint32_t rank_of(Seat seat) const {
    return activities[activity_of(seat)].rank;
  }
};
using Frozen = BasicFrozen<>;

}  // namespace throng::detail::targeting
