#pragma once

// Finds prices near the optimal ones by an auction with epsilon-scaling (Bertsekas, 1988; Bertsekas
// and Castanon, 1989, for columns of many seats). No answer rests on it: the path searches that
// follow are exact from any prices, and only faster from good ones.
//
// Epsilon starts small and grows while the bidding makes little headway, so costs that no row would
// take never set its scale. Then each round clears the seats and bids again with a smaller one.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <throng/matching/gauges.hpp>
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

template <class Market>
class Auction {
 public:
  /// `whole` says that the costs are whole numbers.
  void begin(Market& market, bool whole) {
    *this = {};
    finest_ = whole ? 0.1 : 0;
    const Scales scales = typical_scales(market);
    const double gap =
        scales.gap > scales.precision ? scales.gap : outlook_of(market, market.waiting[0]).step / 8;
    epsilon_ = std::clamp(gap, (std::max)(scales.precision, finest_), greatest_epsilon);
    peak_ = epsilon_;
    patience_ = most_bids_by_a_row * market.rows;
    begin_round(market);
  }

  /// Does a little more. Returns true at the end.
  bool step(Market& market) {
    if (bids_ >= window_) {
      patience_ -= static_cast<std::int64_t>(bids_);
      review(market);
      return patience_ <= 0;
    }
    if (market.waiting.size() > stragglers_ && stale_count_ < stale_.size()) {
      take_bid(market, market.waiting.pop());
    } else if (stale_count_ > 0) {
      take_stale_bids(market);
    } else if (market.excess > 0) {
      market.raise_level(epsilon_);
    } else {
      return !next_round(market);
    }
    return false;
  }

 private:
  static constexpr double greatest_epsilon = 0x1p940;
  static constexpr int most_rounds = 40;
  static constexpr std::uint64_t most_stragglers = 8;
  static constexpr std::int64_t most_bids_by_a_row = 1000;  ///< On average.

  void begin_round(Market& market) {
    market.clear_seats();
    for (int row = 0; row < market.rows; ++row) {
      market.column_of[row] = none;
      market.waiting.push(row);
    }
    market.work += market.waiting.size();
    stalls_ = 0;
    plan_review(market);
  }

  /// Returns false if the prices are good enough.
  bool next_round(Market& market) {
    const Scales scales = typical_scales(market);
    const double fine = scales.gap * 0.03 / crowding(market);
    if (epsilon_ <= (std::max)({fine, scales.precision, finest_}) || cost_has_settled(market) ||
        ++rounds_ == most_rounds) {
      return false;
    }
    epsilon_ /= 6;
    begin_round(market);
    return true;
  }

  /// Where costs tie, the gaps shrink with epsilon, and only this shows that the end has come.
  bool cost_has_settled(const Market& market) {
    double cost = 0;
    double size = 0;
    for (int row = 0; row < market.rows; ++row) {
      const double each = market.column_of[row] == none ? 0 : market.cost_of[row];
      cost += each;
      size += std::abs(each);
    }
    return std::abs(cost - std::exchange(cost_, cost)) <= size * 0x1p-45;
  }

  /// How far past its bound a shortlist is still used.
  [[nodiscard]] double slack() const { return epsilon_ * (rounds_ == 0 ? 3 : 6); }

  /// Rows that must be read again wait for each other, so that they can be read together.
  void take_bid(Market& market, int row) {
    if (market.waiting.size() > 4) {
      market.lists[market.waiting[4]].prefetch();
    }
    const Offer offer = market.listed_offer(row);
    if (offer.value > market.lists[row].bound + slack()) {
      stale_[stale_count_++] = row;
    } else {
      bid(market, row, offer);
    }
    ++bids_;
  }

  void take_stale_bids(Market& market) {
    const std::span stale(stale_.data(), std::exchange(stale_count_, 0));
    market.refresh(stale);
    for (const int row : stale) {
      bid(market, row, market.offer(row, slack()));
    }
  }

  /// The row offers the price at which its second choice would be as good, and epsilon more.
  void bid(Market& market, int row, const Offer& offer) const {
    if (!(offer.value < infinity)) {
      return;
    }
    const int at = offer.column;
    const Column& column = market.columns[at];
    const double second = (std::min)(offer.second, market.lists[row].bound);
    const double margin = std::clamp(second - offer.value, 0.0, peak_ * 16);
    const bool spare = column.quota < column.capacity && market.seat_price(at) >= market.level;
    if (column.load == column.quota && !spare) {
      market.evict_lowest(at);
    }
    market.seat(row, at, offer.cost, market.prices[at] + margin + epsilon_);
    market.reprice(at);
  }

  /// Epsilon is watched closely only while it is being found.
  void plan_review(const Market& market) {
    const auto rows = static_cast<std::uint64_t>(market.rows);
    unseated_ = market.waiting.size() + stale_count_;
    crowded_ = rounds_ == 0 && unseated_ > rows / 16;
    window_ = crowded_ ? static_cast<std::uint64_t>(market.rows * crowding(market) / 8) + 16
                       : rows * (rounds_ == 0 ? 8 : 32);
    bids_ = 0;
  }

  /// Acts if too few of the latest bids found an empty seat. A few rows that find none for long are
  /// left to the searches.
  void review(Market& market) {
    const std::uint64_t unseated = market.waiting.size() + stale_count_;
    if (!crowded_ && ++stalls_ > (rounds_ == 0 ? 2 : 0) && unseated <= most_stragglers) {
      stragglers_ = unseated;
    } else if (unseated + window_ / 4 > unseated_ && market.waiting.size() > 0) {
      grow_epsilon(market, unseated >= unseated_);
    }
    plan_review(market);
  }

  /// Overshooting costs whole rounds, so it grows with care at first, and faster the longer it
  /// must.
  void grow_epsilon(Market& market, bool stuck) {
    const Outlook outlook = outlook_of(market, market.waiting[0]);
    range_ = (std::min)((std::max)(range_, outlook.range), greatest_epsilon);
    const double wanted = (std::max)((std::min)(epsilon_ * growth_, outlook.regret * boldness_),
                                     crowded_ ? 0 : 2 * epsilon_);
    epsilon_ = (std::max)(epsilon_, (std::min)(wanted, range_));
    peak_ = (std::max)(peak_, epsilon_);
    growth_ = stuck ? (std::min)(growth_ * 3, 0x1p40) : 3;
    boldness_ = (std::min)(boldness_ * 1.03, market.outside / 8.0 + 1);
  }

  double epsilon_ = 0;
  double finest_ = 0;       ///< The epsilon that is surely enough.
  double peak_ = 0;         ///< The greatest so far. It caps a bid whose second choice is hopeless.
  double range_ = 0;        ///< Of the costs in a row. Epsilon does not grow past it,
  double growth_ = 3;       ///< nor by more than this factor at once,
  double boldness_ = 0.5;   ///< nor past this many regrets.
  double cost_ = infinity;  ///< Of the last round's seating.
  std::array<int, 32> stale_{};
  std::size_t stale_count_ = 0;
  std::uint64_t bids_ = 0;        ///< Since the last review.
  std::uint64_t window_ = 0;      ///< Bids between reviews.
  std::uint64_t unseated_ = 0;    ///< At the last review.
  std::uint64_t stragglers_ = 0;  ///< Rows that a round may leave unseated.
  std::int64_t patience_ = 0;     ///< Bids left before the searches take over, come what may.
  int stalls_ = 0;                ///< Long waits in this round.
  int rounds_ = 0;
  bool crowded_ = false;
};

}  // namespace throng::detail::matching
