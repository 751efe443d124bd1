#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/core/budget.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/targeting/draft.hpp>
#include <throng/targeting/headcount.hpp>
#include <throng/targeting/placement.hpp>
#include <throng/targeting/problem.hpp>
#include <throng/targeting/sweep.hpp>

namespace throng::detail::targeting {

/// Assigns whole households, the largest first. One joins the POI where a member already lives if
/// it fits there, and otherwise takes the cheapest that it fits, as priced for its first waiting
/// member. This is a heuristic.
template <class Use = void>
class BasicHousing {
  using Draft = Late<targeting::Draft, Use>;
  using Problem = Late<targeting::Problem, Use>;

 public:
  explicit BasicHousing(std::pmr::memory_resource* memory)
      : seen_(memory),
        rooms_(memory),
        site_of_(memory),
        costs_(memory),
        ones_(memory),
        allowed_(memory),
        headcount_(memory) {}

  /// The problem has a row for each household.
  void begin(const Problem& problem) {
    rooms_.assign(problem.sites.size(), 0);
    site_of_.clear();
    for (std::uint32_t site = 0; site < problem.sites.size(); ++site) {
      site_of_.resize(problem.sites[site].last, site);
    }
    for (std::size_t column = 0; column < site_of_.size(); ++column) {
      rooms_[site_of_[column]] += problem.capacities[column];
    }
    costs_.resize(problem.spaces.size());
    size_ = SIZE_MAX;
    next_size_ = 0;
    sweep_.rewind();
  }

  /// Whether this is the first time that the household was asked about, since `forget`.
  bool is_new(HouseholdId household) {
    const bool seen = seen_.contains(household.index);
    seen_.insert(household.index);
    return !seen;
  }

  void forget() {
    seen_.clear();
    made_room_ = false;
  }

  /// Whether a household has left seats or met a minimum, so that another may now fit.
  [[nodiscard]] bool made_room() const { return made_room_; }

  /// Assigns the rest of a household to the POI of one of its members, if it fits.
  bool reunite(Draft& draft, std::uint32_t activity, HouseholdId household) {
    const auto& members = draft.sorted(draft.seating.households.at(household.index));
    return std::any_of(members.begin(), members.end(), [&](AgentId member) {
      return draft.is_bound(member.index, activity) &&
             move_in(draft, draft.city.pois[draft.assignment(member.index, activity).poi]);
    });
  }

  Result<bool> run(Draft& draft, const Problem& problem, Meter& meter) {
    Result<> outcome;
    const auto house_if_due = [&](std::uint32_t row) {
      const HouseholdId household = draft.city.agents[problem.rows[row].agent].household;
      const auto members = draft.seating.households.at(household.index);
      if (members.size() == size_ && outcome) {
        draft.sorted(members);
        outcome = house(draft, problem, row, meter);
      } else if (members.size() < size_) {
        next_size_ = (std::max)(next_size_, members.size());
      }
    };
    while (size_ > 0 && sweep_.over(problem.rows.size(), meter, 4, house_if_due)) {
      size_ = std::exchange(next_size_, 0);
    }
    THRONG_TRY(outcome);
    return size_ == 0;
  }

 private:
  Result<> house(Draft& draft, const Problem& problem, std::uint32_t row, Meter& meter) {
    problem.fill(row, costs_);
    const auto size = static_cast<std::int64_t>(size_);
    while (true) {
      meter.charge(costs_.size() / 2 + 16 * size_);
      std::size_t best = none;
      double least = infinity;
      for (std::size_t column = 0; column < costs_.size(); ++column) {
        if (!(costs_[column] >= least) && rooms_[site_of_[column]] >= size) {
          if (!is_cost(costs_[column])) {
            return bad_cost(costs_[column], problem.view(row).id, problem.spaces[column]);
          }
          best = column;
          least = costs_[column];
        }
      }
      if (best == none) {
        return {};
      }
      if (move_in(draft, draft.city.pois[problem.seat(best).poi])) {
        rooms_[site_of_[best]] -= size;
        return {};
      }
      costs_[best] = infinity;
    }
  }

  /// Assigns all of `draft.members` to a POI, if they fit and meet its minima. One who is assigned
  /// there but admitted nowhere in it for now, such as a hunter who is away, keeps that seat.
  bool move_in(Draft& draft, const PoiRecord& poi) {
    const auto lives_here = [&](AgentId member) {
      return draft.assignment(member.index, poi.activity).poi == poi.id.index;
    };
    allowed_.reset(draft.members.size(), poi.space_count());
    ones_.clear();
    for (const AgentId member : draft.members) {
      const AgentRecord& agent = draft.city.agents[member.index];
      bool admitted = false;
      for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
        if (!poi.spaces[space].assigned_only && !agent.is_banned(poi.id) &&
            poi.spaces[space].admits(agent.labels)) {
          allowed_.set(space, ones_.size());
          admitted = true;
        }
      }
      const bool stays =
          lives_here(member) && (!admitted || draft.is_bound(member.index, poi.activity));
      ones_.push_back(stays ? 0 : 1);
    }
    if (!fits(draft, poi)) {
      return false;
    }
    for (std::uint32_t at = 0; at < ones_.size(); ++at) {
      const std::uint32_t member = draft.members[at].index;
      if (ones_[at] == 1) {
        made_room_ |= draft.assignment(member, poi.activity) || poi.has_minimum();
        draft.assign(member, poi.activity, {poi.id.index, headcount_.column_of(at)});
        const Seat held = draft.seating.targets[member];
        draft.move(member, draft.city.activity_of(held) == poi.activity ? Seat{} : held);
      }
    }
    return true;
  }

  bool fits(const Draft& draft, const PoiRecord& poi) {
    headcount_.reset(ones_);
    const auto need = [&](std::uint32_t space) {
      const int assigned = draft.seating.assigned[poi.activity].count({poi.id.index, space});
      return (std::max)(poi.spaces[space].min - assigned, 0);
    };
    auto left = std::count(ones_.begin(), ones_.end(), 1);
    for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
      if (need(space) > draft.seating.room(poi, space) ||
          headcount_.fill(allowed_, space, need(space)) < need(space)) {
        return false;
      }
      left -= need(space);
    }
    for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
      left -= headcount_.fill(allowed_, space, draft.seating.room(poi, space) - need(space));
    }
    return left == 0;
  }

  BitSet seen_;
  LateVector<std::int64_t, Use> rooms_;     ///< By site.
  LateVector<std::uint32_t, Use> site_of_;  ///< By column.
  LateVector<double, Use> costs_;
  LateVector<int, Use> ones_;  ///< 1 for each member who needs a seat.
  Late<BitRows, Use> allowed_;
  Late<Headcount, Use> headcount_;
  Sweep sweep_;
  std::size_t size_ = 0;  ///< Of the households being placed.
  std::size_t next_size_ = 0;
  bool made_room_ = false;
};
using Housing = BasicHousing<>;

}  // namespace throng::detail::targeting
