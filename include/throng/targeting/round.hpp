#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/targeting/city.hpp>
#include <throng/targeting/draft.hpp>
#include <throng/targeting/housing.hpp>
#include <throng/targeting/placement.hpp>
#include <throng/targeting/problem.hpp>
#include <throng/targeting/sweep.hpp>

namespace throng::detail::targeting {

/// One targeting of the whole city, from frozen inputs into a draft. It can stop between any two
/// pieces of work, and touches nothing that the host does.
///
/// Invariant: when an activity is finished, no agent who waits for it can take one of its seats,
/// alone or with others. So the next round need not pair a clean agent with a clean seat.
template <class Use = void>
class BasicRound {
  using Draft = Late<targeting::Draft, Use>;
  using Problem = Late<targeting::Problem, Use>;

 public:
  explicit BasicRound(const Context& context)
      : memory_(context.memory),
        dirt_(memory_),
        draft_(memory_),
        problem_(context),
        placement_(context),
        housing_(memory_) {}

  void begin(const Frozen& city, const Dirt& dirt) {
    inputs_ = city;
    dirt_.clear();
    dirt_.add(dirt);
    phase_ = Phase::open;
    outcome_ = {};
    sweep_.rewind();
  }

  /// The draft is no longer like the records, and must be made anew.
  void forget() { forgotten_ = true; }

  /// Returns true once it has ended, well or badly.
  bool run(Meter& meter) {
    while (phase_ != Phase::ended && outcome_ && work(meter)) {
      phase_ = next_phase();
    }
    return phase_ == Phase::ended || !outcome_;
  }

  [[nodiscard]] const Result<>& outcome() const { return outcome_; }
  [[nodiscard]] std::uint32_t activity() const { return activity_; }
  [[nodiscard]] const Draft& draft() const { return draft_; }

 private:
  enum class Phase : std::uint8_t {
    open,
    review_agents,
    review_pois,
    unseat,
    seat_assigned,
    note_dirty,
    gather_pois,
    gather_agents,
    house,
    place,
    move,
    empty_broken,
    finish_activity,
    ended,
  };

  /// Returns true once the phase has ended.
  bool work(Meter& meter) {
    const auto each = [&](const auto& items, void (BasicRound::*fn)(std::uint32_t, Meter&)) {
      return sweep_.over(items, meter, 8, [&](std::uint32_t item) { (this->*fn)(item, meter); });
    };
    switch (phase_) {
      case Phase::review_agents:
        return each(dirt_.agents, &BasicRound::review_agent);
      case Phase::review_pois:
        return each(dirt_.pois, &BasicRound::review_poi);
      case Phase::unseat:
        return each(queue().pois, &BasicRound::unseat);
      case Phase::seat_assigned:
        return each(queue().fresh, &BasicRound::seat_assigned);
      case Phase::note_dirty:
        return each(queue().dirty, &BasicRound::note_dirty);
      case Phase::finish_activity:
        return each(queue().dirty, &BasicRound::note_vacancy);
      case Phase::gather_pois:
        return each(queue().vacant, &BasicRound::gather_poi);
      case Phase::gather_agents:
        return each(everyone_ ? queue().waiting : queue().fresh, &BasicRound::gather_agent);
      case Phase::house:
        return has_ended(housing_.run(draft_, problem_, meter));
      case Phase::place:
        return has_ended(placement_.run(problem_, meter));
      case Phase::move:
        return each(problem_.rows.size(), &BasicRound::move);
      case Phase::empty_broken:
        return each(queue().dirty, &BasicRound::empty_if_broken);
      default:
        return true;
    }
  }

  /// Sets up the phase that follows the one that has ended.
  Phase next_phase() {
    switch (phase_) {
      case Phase::open:
        return open();
      case Phase::review_pois:
      case Phase::finish_activity:
        return choose_activity();
      case Phase::note_dirty:
        return begin_problem();
      case Phase::gather_pois:
        return problem_.sites.empty() && !housing_next_ ? Phase::empty_broken
                                                        : Phase::gather_agents;
      case Phase::gather_agents:
        return begin_solving();
      case Phase::house:
        housing_next_ = housing_.made_room();
        return Phase::seat_assigned;
      case Phase::empty_broken:
        return repeat_or_end();
      default:
        return static_cast<Phase>(static_cast<int>(phase_) + 1);
    }
  }

  Phase open() {
    if (forgotten_) {
      draft_ = Draft(memory_);
      draft_.open(inputs_);
      for (std::uint32_t agent = 0; agent < inputs_.agents.size(); ++agent) {
        draft_.copy_agent(agent);
        draft_.enqueue(agent);
      }
      for (std::uint32_t poi = 0; poi < inputs_.pois.size(); ++poi) {
        draft_.copy_poi(poi);
        draft_.note_vacancy(poi);
      }
      forgotten_ = false;
    }
    draft_.open(inputs_);
    next_rank_ = 0;
    return Phase::review_agents;
  }

  // The review evicts whoever an edit has left in a seat that they may not hold.

  void review_agent(std::uint32_t agent, Meter& meter) {
    meter.charge(2 * inputs_.activities.size());
    draft_.copy_agent(agent);
    const Seat seat = draft_.seating.targets[agent];
    draft_.queues[inputs_.activity_of(seat)].stirred = true;
    if (seat && !draft_.may_hold(agent, seat)) {
      draft_.move(agent, {});
    } else {
      draft_.enqueue(agent);
    }
  }

  void review_poi(std::uint32_t index, Meter& meter) {
    meter.charge(16 + 2 * inputs_.activities.size());
    draft_.copy_poi(index);
    const PoiRecord& poi = inputs_.pois[index];
    for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
      const Seat seat{index, space};
      draft_.dirty(seat);
      int excess = -draft_.seating.room(poi, space);
      if (excess <= 0) {
        continue;
      }
      const auto& holders = draft_.sorted(draft_.seating.targets.at(index));
      for (auto holder = holders.rbegin(); holder != holders.rend() && excess > 0; ++holder) {
        if (draft_.seating.targets[holder->index] == seat &&
            draft_.assignment(holder->index, poi.activity) != seat) {
          draft_.move(holder->index, {});
          --excess;
        }
      }
    }
  }

  // Then each activity that anything has touched is solved, in list order.

  Phase choose_activity() {
    while (next_rank_ + 1 < inputs_.order.size()) {
      activity_ = inputs_.order[next_rank_++];
      const bool touched = !queue().fresh.empty() || !queue().dirty.empty();
      if (!queue().pois.empty() && (touched || (selector().rebalances && queue().stirred))) {
        housing_next_ = selector().keeps_households;
        again_ = false;
        return selector().rebalances ? Phase::unseat : Phase::seat_assigned;
      }
    }
    return Phase::ended;
  }

  /// To rebalance is to have the holders wait with the others.
  void unseat(std::uint32_t poi, Meter& meter) {
    draft_.dirty({poi, 0});
    for (const AgentId holder : draft_.sorted(draft_.seating.targets.at(poi))) {
      meter.charge(16);
      const bool pinned = selector().pins != nullptr &&
                          selector().pins(selector().object, inputs_.view(holder.index, activity_));
      if (!pinned && !draft_.is_bound(holder.index, activity_)) {
        draft_.move(holder.index, {});
      }
    }
  }

  /// The assigned need no solve: their seats were kept.
  void seat_assigned(std::uint32_t agent, Meter& meter) {
    const Seat seat = draft_.assignment(agent, activity_);
    if (seat && queue().waiting.contains(agent) && draft_.may_hold(agent, seat)) {
      meter.charge(16);
      draft_.move(agent, seat);
    }
  }

  /// Those assigned to a POI with a minimum may have been waiting for company.
  void seat_all_assigned(std::uint32_t poi, Meter& meter) {
    if (inputs_.pois[poi].has_minimum()) {
      for (const AgentId agent : draft_.sorted(draft_.seating.assigned[activity_].at(poi))) {
        seat_assigned(agent.index, meter);
      }
    }
  }

  void note_dirty(std::uint32_t poi, Meter& meter) {
    seat_all_assigned(poi, meter);
    draft_.note_vacancy(poi);
  }

  void note_vacancy(std::uint32_t poi, Meter& /*meter*/) { draft_.note_vacancy(poi); }

  Phase begin_problem() {
    problem_.reset(inputs_, activity_);
    housing_.forget();
    any_fresh_ = !queue().fresh.empty();
    everyone_ = housing_next_ && !queue().dirty.empty();
    return queue().waiting.empty() ? Phase::empty_broken : Phase::gather_pois;
  }

  void gather_poi(std::uint32_t index, Meter& meter) {
    const PoiRecord& poi = inputs_.pois[index];
    const bool needy = draft_.seating.is_needy(poi);
    if (needy) {
      seat_all_assigned(index, meter);
    }
    const bool is_new = needy || queue().dirty.contains(index);
    if (is_new || any_fresh_) {
      const std::size_t before = problem_.sites.size();
      problem_.add_poi(poi, draft_.seating);
      everyone_ |= is_new && problem_.sites.size() > before;
      meter.charge(poi.spaces.size() * (8 + problem_.rules()));
    }
  }

  void gather_agent(std::uint32_t agent, Meter& meter) {
    const HouseholdId household =
        selector().keeps_households ? inputs_.agents[agent].household : HouseholdId{};
    if (static_cast<bool>(household) != housing_next_ || draft_.is_bound(agent, activity_)) {
      return;
    }
    if (!household ||
        (housing_.is_new(household) && !housing_.reunite(draft_, activity_, household))) {
      meter.charge(problem_.add_agent(agent));
    }
  }

  Phase begin_solving() {
    if (housing_next_) {
      housing_.begin(problem_);
      return Phase::house;
    }
    if (!problem_.drop_hopeless()) {
      return Phase::empty_broken;
    }
    outcome_ = placement_.begin(problem_);
    return Phase::place;
  }

  void move(std::uint32_t row, Meter& meter) {
    if (const int column = placement_.column_of()[row]; column >= 0) {
      meter.charge(8 + inputs_.activities.size());
      const std::uint32_t agent = problem_.rows[row].agent;
      const Seat seat = problem_.seat(static_cast<std::size_t>(column));
      draft_.move(agent, seat);
      if (selector().assigns) {
        again_ |= draft_.assignment(agent, activity_) ||
                  (selector().keeps_households && inputs_.pois[seat.poi].has_minimum());
        draft_.assign(agent, activity_, seat);
      }
    }
  }

  /// What could not be refilled is emptied, and its holders look for other seats.
  void empty_if_broken(std::uint32_t poi, Meter& meter) {
    if (draft_.seating.short_space(inputs_.pois[poi]) == none) {
      return;
    }
    for (const AgentId holder : draft_.sorted(draft_.seating.targets.at(poi))) {
      meter.charge(16);
      draft_.release(holder.index);
      again_ |= !draft_.is_bound(holder.index, activity_);
    }
  }

  /// Agents or seats were set free after the solve, so there is more to solve.
  Phase repeat_or_end() {
    if (!std::exchange(again_, false)) {
      return Phase::finish_activity;
    }
    housing_next_ = selector().keeps_households;
    return Phase::seat_assigned;
  }

  bool has_ended(const Result<bool>& ended) {
    if (!ended) {
      outcome_ = ended.error();
    }
    return ended && *ended;
  }

  auto& queue() { return draft_.queues[activity_]; }
  [[nodiscard]] const AnySelector& selector() const {
    return inputs_.activities[activity_].selector;
  }

  std::pmr::memory_resource* memory_;
  Frozen inputs_;
  Dirt dirt_;
  Draft draft_;
  Problem problem_;
  Late<Placement, Use> placement_;
  Late<Housing, Use> housing_;
  Sweep sweep_;
  Result<> outcome_;
  Phase phase_ = Phase::ended;
  std::uint32_t activity_ = 0;
  std::uint32_t next_rank_ = 0;
  bool forgotten_ = false;
  bool any_fresh_ = false;     ///< Someone new waits, so every vacant seat counts.
  bool everyone_ = false;      ///< A seat is new, so everyone who waits counts.
  bool housing_next_ = false;  ///< The problem being gathered is the households'.
  bool again_ = false;
};
using Round = BasicRound<>;

}  // namespace throng::detail::targeting
