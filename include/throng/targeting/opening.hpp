#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <tuple>
#include <vector>
#include <throng/core/budget.hpp>
#include <throng/core/late.hpp>
#include <throng/targeting/bit_rows.hpp>
#include <throng/targeting/headcount.hpp>
#include <throng/targeting/problem.hpp>
#include <throng/targeting/sweep.hpp>

namespace throng::detail::targeting {

/// Chooses which POIs to open, after a solve that ignored the minima has broken some.
///
/// As in the talk, POIs are sorted by saturation and then saturated: each in turn opens if its
/// minima can be met beside those of the POIs before it. After such a trial, the agents left over
/// can open no other. While a trial places fewer than the first solve did, others are made, each
/// with one closed POI moved to the front, up to a fixed effort.
template <class Use = void>
class BasicOpening {
  using Problem = Late<targeting::Problem, Use>;

 public:
  explicit BasicOpening(std::pmr::memory_resource* memory)
      : capacities(memory),
        minimums(memory),
        counts_(memory),
        order_(memory),
        trial_(memory),
        kinds_(memory),
        allowed_(memory),
        supplies_(memory),
        plain_kinds_(memory),
        costs_(memory),
        floors_(memory),
        seats_(memory) {}

  /// Returns false if the first solve broke no minimum, so that there is nothing to choose.
  bool begin(const Problem& problem, std::span<const int> column_of, int placed) {
    const auto is_needy = [](const auto& site) { return site.needy; };
    if (std::none_of(problem.sites.begin(), problem.sites.end(), is_needy)) {
      return false;
    }
    counts_.assign(problem.spaces.size(), 0);
    for (const int column : column_of) {
      if (column >= 0) {
        ++counts_[static_cast<std::size_t>(column)];
      }
    }
    if (!sort_by_saturation(problem)) {
      return false;
    }
    bound_ = placed;
    best_ = -1;
    effort_ = 0;
    challenger_ = 0;
    phase_ = Phase::sort_rows;
    sweep_.rewind();
    kinds_.reset(problem.spaces.size());
    supplies_.clear();
    plain_kinds_.assign(problem.kinds(), none);
    costs_.resize(problem.spaces.size());
    return true;
  }

  /// Once it returns true, `capacities` and `minimums` describe the open POIs.
  bool run(const Problem& problem, Meter& meter) {
    if (phase_ == Phase::sort_rows) {
      if (!sweep_.over(problem.rows.size(), meter, 2,
                       [&](std::uint32_t row) { sort_row(problem, row, meter); })) {
        return false;
      }
      allowed_.reset(kinds_.size(), static_cast<std::uint32_t>(problem.spaces.size()));
      phase_ = Phase::transpose;
    }
    if (phase_ == Phase::transpose) {
      if (!sweep_.over(kinds_.size(), meter, problem.spaces.size() / 4, [&](std::uint32_t kind) {
            for_each_bit(kinds_[kind], [&](std::uint32_t column) { allowed_.set(column, kind); });
          })) {
        return false;
      }
      phase_ = Phase::try_orders;
      trial_ = order_;
      begin_trial();
    }
    do {
      if (!sweep_.over(trial_.size(), meter, 4,
                       [&](std::uint32_t at) { consider(problem, at, meter); })) {
        return false;
      }
    } while (next_trial());
    write_bounds(problem);
    return true;
  }

  LateVector<int, Use> capacities;
  LateVector<int, Use> minimums;

 private:
  enum class Phase : std::uint8_t { sort_rows, transpose, try_orders };
  static constexpr std::uint64_t most_effort = 200'000;

  struct Candidate {
    std::uint32_t site = 0;
    /// The share of its minima that the first solve met. One that was open before a rebalancing
    /// has 2, so that it is closed only to place more agents.
    double saturation = 1;
    bool first = false;  ///< It needs nobody, or has holders to keep.
    bool open = false;
  };

  bool sort_by_saturation(const Problem& problem) {
    order_.clear();
    bool broken = false;
    for (std::uint32_t at = 0; at < problem.sites.size(); ++at) {
      const auto& site = problem.sites[at];
      double needed = 0;
      double met = 0;
      bool used = site.held;
      for (std::uint32_t column = site.first; column < site.last; ++column) {
        needed += problem.needs[column];
        met += (std::min)(counts_[column], problem.needs[column]);
        used |= counts_[column] > 0;
      }
      broken |= used && met < needed;
      const double saturation = site.was_open ? 2 : met / (std::max)(needed, 1.0);
      order_.push_back({at, site.needy ? saturation : 1, !site.needy || site.held});
    }
    std::sort(order_.begin(), order_.end(), [](const Candidate& a, const Candidate& b) {
      return std::tie(b.first, b.saturation, a.site) < std::tie(a.first, a.saturation, b.site);
    });
    return broken;
  }

  /// Finds the row's kind, by which of its costs are finite.
  void sort_row(const Problem& problem, std::uint32_t index, Meter& meter) {
    const auto& row = problem.rows[index];
    std::uint32_t kind = problem.is_plain(row) ? plain_kinds_[row.kind] : none;
    if (kind == none) {
      problem.fill(index, costs_);
      for (std::size_t column = 0; column < costs_.size(); ++column) {
        kinds_.mark(column, costs_[column] < infinity);
      }
      kind = kinds_.intern();
      supplies_.resize(kinds_.size());
      meter.charge(costs_.size());
    }
    if (problem.is_plain(row)) {
      plain_kinds_[row.kind] = kind;
    }
    ++supplies_[kind];
  }

  void begin_trial() {
    floors_.reset(supplies_);
    seats_.reset(supplies_);
    placed_ = 0;
  }

  /// A POI that would place nobody more opens only if the first solve half filled it: otherwise
  /// its minima would pull agents from afar for nothing.
  void consider(const Problem& problem, std::uint32_t at, Meter& meter) {
    Candidate& candidate = trial_[at];
    const auto& site = problem.sites[candidate.site];
    bool met = true;
    for (std::uint32_t column = site.first; column < site.last && met; ++column) {
      const int need = problem.needs[column];
      met = need <= problem.capacities[column] && floors_.fill(allowed_, column, need) == need;
    }
    const int before = placed_;
    for (std::uint32_t column = site.first; column < site.last && met; ++column) {
      placed_ += seats_.fill(allowed_, column, problem.capacities[column]);
    }
    const double worthwhile = problem.selector().rebalances ? 2 : 0.5;
    candidate.open =
        met && (placed_ > before || candidate.first || candidate.saturation >= worthwhile);
    if (!candidate.open) {
      floors_.drain(site.first, site.last);
    }
    const std::uint64_t effort = floors_.take_effort() + seats_.take_effort();
    effort_ += best_ < 0 ? 0 : effort + 1;
    meter.charge(effort);
  }

  /// Keeps the trial that ended if it is the best, and sets up another if one could be better.
  bool next_trial() {
    if (placed_ > best_) {
      best_ = placed_;
      order_ = trial_;
      challenger_ = 0;
    }
    while (challenger_ < order_.size() && (order_[challenger_].open || order_[challenger_].first)) {
      ++challenger_;
    }
    if (best_ == bound_ || challenger_ == order_.size() || effort_ > most_effort) {
      return false;
    }
    trial_ = order_;
    const auto front = std::partition_point(trial_.begin(), trial_.end(),
                                            [](const Candidate& other) { return other.first; });
    const auto moved = trial_.begin() + static_cast<std::ptrdiff_t>(challenger_++);
    std::rotate(front, moved, moved + 1);
    begin_trial();
    return true;
  }

  void write_bounds(const Problem& problem) {
    capacities.assign(problem.spaces.size(), 0);
    minimums.assign(problem.spaces.size(), 0);
    for (const Candidate& candidate : order_) {
      const auto& site = problem.sites[candidate.site];
      for (std::uint32_t column = site.first; column < site.last && candidate.open; ++column) {
        capacities[column] = problem.capacities[column];
        minimums[column] = problem.needs[column];
      }
    }
  }

  LateVector<int, Use> counts_;
  std::pmr::vector<Candidate> order_;  ///< The best trial so far.
  std::pmr::vector<Candidate> trial_;
  Late<BitRows, Use> kinds_;  ///< The columns that each kind may take.
  BitRows allowed_;           ///< The kinds that each column may take.
  LateVector<int, Use> supplies_;
  LateVector<std::uint32_t, Use> plain_kinds_;  ///< For each of the problem's kinds.
  LateVector<double, Use> costs_;
  Late<Headcount, Use> floors_;  ///< Meets the minima of the open POIs.
  Late<Headcount, Use> seats_;   ///< Fills them.
  Sweep sweep_;
  std::uint64_t effort_ = 0;
  std::size_t challenger_ = 0;
  int bound_ = 0;
  int best_ = 0;
  int placed_ = 0;
  Phase phase_ = Phase::sort_rows;
};
using Opening = BasicOpening<>;

}  // namespace throng::detail::targeting
