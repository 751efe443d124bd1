#pragma once

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/core/late.hpp>
#include <throng/targeting/city.hpp>
#include <throng/targeting/draft.hpp>

namespace throng::detail::targeting {

/// Publishes a round's draft into the city, which may have been edited since. What went stale is
/// dropped, and whatever then differs from the draft is left dirty.
template <class Use = void>
class BasicCommit {
  using City = Late<targeting::City, Use>;
  using Draft = Late<targeting::Draft, Use>;

 public:
  explicit BasicCommit(std::pmr::memory_resource* memory) : hires_(memory), removed_(memory) {}

  void operator()(City& city, const Draft& draft) {
    find_hires(city, draft);
    removed_.clear();
    removed_.add(city.round.removed);
    city.thaw();
    publish_hires(city);
    draft.touched.for_each([&](std::uint32_t agent) { publish_target(city, draft, agent); });
    city.dirt.pois.for_each([&](std::uint32_t poi) { city.repair(poi); });
  }

 private:
  struct Hire {
    AgentId agent;
    std::uint32_t activity;
    Seat seat;
  };

  /// The host's own assignments, made while the round lasted, win over the round's.
  void find_hires(City& city, const Draft& draft) {
    hires_.clear();
    hires_.reserve(draft.reassigned.empty() ? 0 : std::bit_ceil(draft.city.agents.size()));
    draft.reassigned.for_each([&](std::uint32_t index) {
      const AgentRecord& frozen = draft.city.agents[index];
      const bool gone =
          city.round.removed.agents.contains(index) || city.agents[index].dead != frozen.dead;
      for (std::uint32_t activity = 0; activity < draft.queues.size(); ++activity) {
        const Seat seat = draft.assignment(index, activity);
        const Seat before = frozen.assignment(activity);
        if (seat == before) {
          continue;
        }
        if (gone || city.round.removed.pois.contains(seat.poi) ||
            city.seating.assigned[activity][index] != before) {
          city.dirt.agents.insert(index);
          city.dirt.add(seat);
          city.dirt.add(before);
        } else {
          hires_.push_back({frozen.id, activity, seat});
        }
      }
    });
  }

  /// All leave their old seats first, since one may take another's.
  void publish_hires(City& city) const {
    for (const Hire& hire : hires_) {
      if (city.seating.assigned[hire.activity][hire.agent.index]) {
        city.assign(hire.agent, hire.activity, {});
      }
    }
    for (const Hire& hire : hires_) {
      if (city.can_assign(hire.seat)) {
        city.assign(hire.agent, hire.activity, hire.seat);
      }
      if (city.dirt.pois.contains(hire.seat.poi)) {
        city.dirt.agents.insert(hire.agent.index);
      }
    }
  }

  void publish_target(City& city, const Draft& draft, std::uint32_t index) const {
    Seat seat = draft.seating.targets[index];
    if (removed_.agents.contains(index)) {
      city.dirt.add(seat);
      return;
    }
    if (seat && city.dirt.pois.contains(seat.poi)) {
      city.dirt.agents.insert(index);
      seat = removed_.pois.contains(seat.poi) ? Seat{} : seat;
    }
    if (seat != city.seating.targets[index] || city.displaced.contains(index)) {
      city.seat(city.agents[index].id, seat);
    }
  }

  std::pmr::vector<Hire> hires_;
  Dirt removed_;
};
using Commit = BasicCommit<>;

}  // namespace throng::detail::targeting
