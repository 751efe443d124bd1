#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/core/id.hpp>
#include <throng/core/late.hpp>
#include <throng/core/name_table.hpp>
#include <throng/targeting/layered.hpp>
#include <throng/targeting/records.hpp>
#include <throng/targeting/seating.hpp>

namespace throng::detail::targeting {

/// What has changed since the last round began.
template <class Use = void>
struct BasicDirt {
  explicit BasicDirt(std::pmr::memory_resource* memory) : agents(memory), pois(memory) {}

  [[nodiscard]] bool empty() const { return agents.empty() && pois.empty(); }
  void add(Seat seat) {
    if (seat) {
      pois.insert(seat.poi);
    }
  }
  void add(const BasicDirt& other) {
    agents.unite(other.agents);
    pois.unite(other.pois);
  }
  void clear() {
    agents.clear();
    pois.clear();
  }
  void serialize(auto& archive) { archive(agents, pois); }

  Late<BitSet, Use> agents;
  Late<BitSet, Use> pois;
};
using Dirt = BasicDirt<>;

/// The state that the host edits and reads, and the steps that edits are made of. It trusts its
/// arguments.
///
/// An edit that breaks a POI's counts empties it at once. Those agents are displaced: they read as
/// idle, but their records keep the seat, so the next round starts them there.
template <class Use = void>
struct BasicCity {
  explicit BasicCity(std::pmr::memory_resource* resource)
      : memory(resource),
        label_names(memory),
        variable_names(memory),
        activity_names(memory),
        values(memory),
        activities(memory),
        order(memory),
        agent_ids(memory),
        poi_ids(memory),
        household_ids(memory),
        agents(memory),
        positions(memory),
        pois(memory),
        seating(memory),
        told(memory),
        untold(memory),
        displaced(memory),
        dirt(memory),
        kicks(memory),
        round(memory) {}

  // Rounds.

  void freeze() {
    agents.freeze();
    pois.freeze();
    if (std::exchange(moved, false)) {
      round.positions = positions;
    }
    round.activities = activities;
    round.order = order;
    round.now = now;
    round.spent = 0;
    round.open = true;
    std::swap(round.dirt, dirt);
  }

  [[nodiscard]] Frozen frozen() const {
    return {agents.base(), round.positions, pois.base(), round.activities, round.order, round.now};
  }

  void thaw() {
    agents.thaw();
    pois.thaw();
    round.open = false;
    round.dirt.clear();
    round.removed.clear();
  }

  /// Ends a round without its result.
  void abandon() {
    dirt.add(round.dirt);
    thaw();
  }

  // Activities and conditions.

  void rank_activities() {
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
      activities[order[rank]].rank = rank;
    }
  }

  /// A new activity goes last but for the idle one.
  std::uint32_t intern_activity(std::string_view name) {
    const std::uint32_t activity = activity_names.intern(name);
    if (activity == activities.size()) {
      activities.emplace_back();
      grow(seating.assigned, activities.size());
      order.insert(order.end() - (activity > idle_activity ? 1 : 0), activity);
      rank_activities();
    }
    return activity;
  }

  void use(std::span<const Label> labels) {
    for (const Label label : labels) {
      labels_used = (std::max)(labels_used, label.index + 1);
    }
  }
  void use(Variable variable) { variables_used = (std::max)(variables_used, variable.index + 1); }

  void dirty_everything() {
    for (std::uint32_t agent = 0; agent < agents.size(); ++agent) {
      dirt.agents.insert(agent);
    }
    for (std::uint32_t poi = 0; poi < pois.size(); ++poi) {
      dirt.pois.insert(poi);
    }
  }

  /// Dirties a POI and everyone who holds it or is assigned to it.
  void dirty_with_agents(std::uint32_t poi) {
    dirt.pois.insert(poi);
    for (const auto* roster : {&seating.targets, &seating.assigned[pois[poi].activity]}) {
      for (const AgentId agent : roster->at(poi)) {
        dirt.agents.insert(agent.index);
      }
    }
  }

  [[nodiscard]] double value_at(const auto& poi, Variable variable) const {
    for (const auto& [own, value] : poi.values) {
      if (own == variable) {
        return value;
      }
    }
    return values[variable.index];
  }

  /// The first of a POI's conditions that is false, or null.
  [[nodiscard]] const Condition* false_condition(const PoiRecord& poi) const {
    for (const Condition& condition : poi.conditions) {
      const double value = value_at(poi, condition.variable);
      const std::array outcomes{value < condition.value,  value <= condition.value,
                                value == condition.value, value != condition.value,
                                value >= condition.value, value > condition.value};
      if (!outcomes[static_cast<std::size_t>(condition.comparison)]) {
        return &condition;
      }
    }
    return nullptr;
  }

  void evaluate(std::uint32_t poi) {
    const bool active = pois[poi].id && false_condition(pois[poi]) == nullptr;
    if (active != pois[poi].active) {
      pois.edit(poi).active = active;
      note_occupancy(poi);
      dirty_with_agents(poi);
    }
  }

  // Seats.

  /// Changes where the agent reads as being, and nothing else.
  void show_at(AgentId agent, Seat seat) {
    const Seat old = seating.targets[agent.index];
    seating.set_target(agent, seat ? pois[seat.poi].activity : idle_activity, seat);
    untold.insert(agent.index);
    if (old && seating.targets.at(old.poi).empty()) {
      note_occupancy(old.poi);
    }
    if (seat && seating.targets.at(seat.poi).size() == 1) {
      note_occupancy(seat.poi);
    }
  }

  void note_occupancy(std::uint32_t poi) {
    pois.edit(poi).waiting_since = seating.targets.at(poi).empty() ? now : infinity;
  }

  void seat(AgentId agent, Seat seat) {
    agents.edit(agent.index).seat = seat;
    displaced.erase(agent.index);
    show_at(agent, seat);
  }

  [[nodiscard]] bool counts_hold(const PoiRecord& poi) const {
    std::size_t seated = 0;
    for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
      const int count = seating.targets.count({poi.id.index, space});
      if (count < poi.spaces[space].min || count > poi.spaces[space].max) {
        return seating.targets.at(poi.id.index).empty();
      }
      seated += static_cast<std::size_t>(count);
    }
    return seated == seating.targets.at(poi.id.index).size();
  }

  /// Displaces everyone at a POI whose counts are broken.
  void repair(std::uint32_t poi) {
    if (pois[poi].id && !counts_hold(pois[poi])) {
      dirty_with_agents(poi);
      while (!seating.targets.at(poi).empty()) {
        const AgentId agent = seating.targets.at(poi).back();
        show_at(agent, {});
        displaced.insert(agent.index);
      }
    }
  }

  /// With no seat, ends the assignment. It dirties nothing.
  void assign(AgentId agent, std::uint32_t activity, Seat seat) {
    auto& assignments = agents.edit(agent.index).assignments;
    std::erase_if(assignments, [&](const auto& held) { return held.first == activity; });
    if (seat) {
      assignments.emplace_back(activity, seat);
    }
    seating.set_assignment(agent, activity, seat);
  }

  void assign_and_dirty(AgentId agent, std::uint32_t activity, Seat seat) {
    dirt.add(seating.assigned[activity][agent.index]);
    dirt.add(seat);
    dirt.agents.insert(agent.index);
    assign(agent, activity, seat);
  }

  [[nodiscard]] bool can_assign(Seat seat) const {
    const PoiRecord& poi = pois[seat.poi];
    return seat.space < poi.spaces.size() &&
           seating.assigned[poi.activity].count(seat) < poi.spaces[seat.space].max;
  }

  /// Ends the assignments that a POI has no space or no seat for.
  void trim_assignments(std::uint32_t poi) {
    const std::uint32_t activity = pois[poi].activity;
    const Roster& assigned = seating.assigned[activity];
    for (std::size_t slot = assigned.at(poi).size(); slot-- > 0;) {
      const AgentId agent = assigned.at(poi)[slot];
      const Seat seat = assigned[agent.index];
      const auto& spaces = pois[poi].spaces;
      if (seat.space >= spaces.size() || assigned.count(seat) > spaces[seat.space].max) {
        assign_and_dirty(agent, activity, {});
      }
    }
  }

  // Agents.

  /// Dirties the agent's household too, which may now fit somewhere.
  AgentRecord& edit_and_dirty(AgentId agent) {
    dirt.agents.insert(agent.index);
    if (const HouseholdId household = agents[agent.index].household) {
      for (const AgentId member : seating.households.at(household.index)) {
        dirt.agents.insert(member.index);
      }
    }
    return agents.edit(agent.index);
  }

  void join(AgentId agent, HouseholdId household) {
    edit_and_dirty(agent).household = household;
    seating.households.place(agent, household_seat(household));
    edit_and_dirty(agent);
  }

  void cut_ties(AgentId agent) {
    join(agent, {});
    while (!agents[agent.index].assignments.empty()) {
      assign_and_dirty(agent, agents[agent.index].assignments.back().first, {});
    }
  }

  /// Replaces any ban of the same kind. One that has already ended only lifts the old one.
  void ban(AgentId agent, Ban ban) {
    auto& bans = edit_and_dirty(agent).bans;
    std::erase_if(bans, [&](const Ban& old) {
      return !poi_ids.alive(old.poi) || (old.poi == ban.poi && old.unreachable == ban.unreachable);
    });
    if (ban.until > now) {
      bans.push_back(ban);
      schedule(agent, ban);
    }
  }

  void schedule(AgentId agent, Ban ban) {
    if (ban.until < infinity) {
      kicks.emplace_back(ban.until, agent);
      std::push_heap(kicks.begin(), kicks.end(), std::greater{});
    }
  }

  void end_kicks() {
    const auto has_ended = [&](const Ban& ban) { return ban.until <= now; };
    while (!kicks.empty() && kicks.front().first <= now) {
      const AgentId agent = kicks.front().second;
      std::pop_heap(kicks.begin(), kicks.end(), std::greater{});
      kicks.pop_back();
      const auto& bans = agents[agent.index].bans;
      if (agent_ids.alive(agent) && std::any_of(bans.begin(), bans.end(), has_ended)) {
        std::erase_if(edit_and_dirty(agent).bans, has_ended);
      }
    }
  }

  /// What a round needs frozen beside the records, and what was removed while it lasted.
  struct OpenRound {
    explicit OpenRound(std::pmr::memory_resource* memory)
        : positions(memory), activities(memory), order(memory), dirt(memory), removed(memory) {}

    LateVector<Vec2f, Use> positions;
    LateVector<ActivityRecord, Use> activities;
    LateVector<std::uint32_t, Use> order;
    Dirt dirt;
    Dirt removed;
    double now = 0;
    std::uint64_t spent = 0;  ///< Units of work so far.
    bool open = false;
  };

  std::pmr::memory_resource* memory;
  Late<NameTable, Use> label_names;
  Late<NameTable, Use> variable_names;
  Late<NameTable, Use> activity_names;
  LateVector<double, Use> values;  ///< By variable.
  LateVector<ActivityRecord, Use> activities;
  LateVector<std::uint32_t, Use> order;
  IdPool<AgentTag> agent_ids;
  IdPool<PoiTag> poi_ids;
  IdPool<HouseholdTag> household_ids;
  Late<Layered<AgentRecord>, Use> agents;
  LateVector<Vec2f, Use> positions;
  Late<Layered<PoiRecord>, Use> pois;
  Late<Seating, Use> seating;
  LateVector<Target, Use> told;  ///< What `changes` last said of each agent.
  BitSet untold;
  BitSet displaced;
  Dirt dirt;
  LateVector<std::pair<double, AgentId>, Use> kicks;  ///< A heap of the times at which they end.
  OpenRound round;
  double now = 0;
  /// Only names up to the last that was used are saved, so that asking for a name is no change.
  std::uint32_t labels_used = 0;
  std::uint32_t variables_used = 0;
  bool moved = true;  ///< Whether `positions` may differ from the round's.
};
using City = BasicCity<>;

}  // namespace throng::detail::targeting
