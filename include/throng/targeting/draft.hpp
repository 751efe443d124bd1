#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/core/late.hpp>
#include <throng/targeting/records.hpp>
#include <throng/targeting/seating.hpp>

namespace throng::detail::targeting {

/// The seating that a round works on, with the indexes that let it look only at what is dirty. It
/// is kept between rounds, and equals the records in all but what is dirty.
template <class Use = void>
struct BasicDraft {
  struct Queue {
    explicit Queue(std::pmr::memory_resource* memory)
        : waiting(memory), fresh(memory), pois(memory), vacant(memory), dirty(memory) {}

    BitSet waiting;        ///< Agents who want the activity, and hold nothing in it or before it.
    BitSet fresh;          ///< Those of them who were dirtied in this round, and some who left.
    BitSet pois;           ///< All its POIs.
    BitSet vacant;         ///< Those that are active, and have room or are needy.
    BitSet dirty;          ///< Those that were dirtied in this round.
    bool stirred = false;  ///< Whether one of its holders is dirty.
  };

  explicit BasicDraft(std::pmr::memory_resource* memory)
      : seating(memory), queues(memory), touched(memory), reassigned(memory), members(memory) {}

  void open(const Frozen& inputs) {
    city = inputs;
    grow(seating.assigned, city.activities.size());
    grow(queues, city.activities.size());
    seating.targets.cover(city.agents.size());
    touched.cover(city.agents.size());
    touched.clear();
    reassigned.clear();
    for (Queue& queue : queues) {
      queue.waiting.cover(city.agents.size());
      queue.fresh.cover(city.agents.size());
      queue.fresh.clear();
      queue.dirty.clear();
      queue.stirred = false;
    }
  }

  void copy_agent(std::uint32_t index) {
    const AgentRecord& agent = city.agents[index];
    const AgentId id{index, agent.id.generation};
    seating.households.place(id, household_seat(agent.household));
    for (std::uint32_t activity = 0; activity < queues.size(); ++activity) {
      seating.set_assignment(id, activity, agent.assignment(activity));
    }
    seating.set_target(id, city.activity_of(agent.seat), agent.seat);
  }

  void copy_poi(std::uint32_t index) {
    const PoiRecord& poi = city.pois[index];
    for (std::uint32_t activity = 0; activity < queues.size(); ++activity) {
      queues[activity].pois.set(index, poi.id && poi.activity == activity);
      queues[activity].vacant.erase(index);
    }
    if (poi.id) {
      seating.targets.reserve(poi);
      if (city.activities[poi.activity].selector.assigns) {
        seating.assigned[poi.activity].reserve(poi);
      }
    }
  }

  /// Puts the agent in the queues that it belongs in, as someone new to them.
  void enqueue(std::uint32_t index) {
    const AgentRecord& agent = city.agents[index];
    const std::uint32_t rank = city.rank_of(seating.targets[index]);
    for (std::uint32_t activity = 0; activity < queues.size(); ++activity) {
      const ActivityRecord& record = city.activities[activity];
      const bool waits = record.rank < rank && agent.wants(activity, record.options);
      queues[activity].waiting.set(index, waits);
      queues[activity].fresh.set(index, waits);
    }
    touched.insert(index);
  }

  void move(std::uint32_t agent, Seat seat) {
    dirty(seating.targets[agent]);
    dirty(seat);
    seating.set_target(city.agents[agent].id, city.activity_of(seat), seat);
    enqueue(agent);
  }

  /// Takes an agent out of an activity. If it came from a later one in this round, it goes back.
  void release(std::uint32_t agent) {
    const Seat former = city.agents[agent].seat;
    const bool returns = former && city.rank_of(former) > city.rank_of(seating.targets[agent]) &&
                         may_hold(agent, former) &&
                         (assignment(agent, city.activity_of(former)) == former ||
                          seating.room(city.pois[former.poi], former.space) > 0);
    move(agent, returns ? former : Seat{});
  }

  void assign(std::uint32_t agent, std::uint32_t activity, Seat seat) {
    dirty(assignment(agent, activity));
    dirty(seat);
    seating.set_assignment(city.agents[agent].id, activity, seat);
    touched.insert(agent);
    reassigned.insert(agent);
  }

  void dirty(Seat seat) {
    if (seat) {
      queues[city.activity_of(seat)].dirty.insert(seat.poi);
    }
  }

  void note_vacancy(std::uint32_t index) {
    const PoiRecord& poi = city.pois[index];
    bool vacant = seating.is_needy(poi);
    for (std::uint32_t space = 0; space < poi.space_count() && !vacant; ++space) {
      vacant = seating.room(poi, space) > 0;
    }
    queues[poi.activity].vacant.set(index, vacant && poi.active);
  }

  [[nodiscard]] Seat assignment(std::uint32_t agent, std::uint32_t activity) const {
    return seating.assigned[activity][agent];
  }

  [[nodiscard]] bool is_bound(std::uint32_t agent, std::uint32_t activity) const {
    return binds(assignment(agent, activity), city.agents[agent], city.pois);
  }

  /// Every rule but the counts.
  [[nodiscard]] bool may_hold(std::uint32_t index, Seat seat) const {
    const AgentRecord& agent = city.agents[index];
    const PoiRecord& poi = city.pois[seat.poi];
    const ActivityRecord& activity = city.activities[poi.activity];
    if (!poi.active || seat.space >= poi.spaces.size() ||
        !agent.wants(poi.activity, activity.options) ||
        !poi.spaces[seat.space].admits(agent.labels) || agent.is_banned(poi.id)) {
      return false;
    }
    return assignment(index, poi.activity) == seat ||
           !(activity.selector.assigns || poi.spaces[seat.space].assigned_only ||
             is_bound(index, poi.activity));
  }

  /// Copies a list of a roster into `members`, in an order that does not depend on its history.
  const auto& sorted(std::span<const AgentId> agents) {
    members.assign(agents.begin(), agents.end());
    std::sort(members.begin(), members.end());
    return members;
  }

  Frozen city;
  Late<Seating, Use> seating;
  std::pmr::vector<Queue> queues;  ///< By activity.
  BitSet touched;                  ///< Agents whose seat or assignments may have changed.
  BitSet reassigned;
  LateVector<AgentId, Use> members;
};
using Draft = BasicDraft<>;

}  // namespace throng::detail::targeting
