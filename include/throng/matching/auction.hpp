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
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

class Auction {
 public:
  /// `whole` says that the costs are whole numbers.
  void begin(Market& market, bool whole) {
    finest_ = whole ? 0.1 : 0;
    const Scales scales = measure(market);
    epsilon_ = (std::max)({scales.gap * 1, scales.precision, finest_});
    peak_ = epsilon_;
    rounds_ = 0;
    patience_ = bids_for_each_row * market.rows;
    stale_count_ = 0;
    begin_round(market);
  }

  /// Does a little more. Returns true at the end.
  bool step(Market& market) {
    if (bids_ >= window_) {
      patience_ -= static_cast<std::int64_t>(bids_);
      review(market);
      return patience_ <= 0;
    }
    if (market.waiting.size() > 0 && stale_count_ < stale_.size()) {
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
  static constexpr int most_rounds = 40;
  static constexpr std::int64_t bids_for_each_row = 1000;

  struct Scales {
    double gap;        ///< Between a typical row's best and third best values.
    double precision;  ///< The least step that still moves a typical value.
  };

  /// A column of many seats takes more bids to move its price, and has more rows near it.
  static double crowding(const Market& market) {
    return std::sqrt((std::max)(1.0, static_cast<double>(market.rows) / market.outside));
  }

  static std::array<double, 3> three_best(const Market& market, const Shortlist& list) {
    std::array<double, 3> best{market.prices[market.outside], infinity, infinity};
    for (std::size_t at = 0; at < Shortlist::size; ++at) {
      double value = list.costs[at] + market.prices[list.columns[at]];
      for (double& kept : best) {
        value = (std::max)(std::exchange(kept, (std::min)(kept, value)), value);
      }
    }
    return best;
  }

  static Scales measure(Market& market) {
    constexpr int samples = 31;
    std::array<double, samples> gaps{};
    std::array<double, samples> sizes{};
    std::size_t count = 0;
    for (int row = 0; row < market.rows; row += market.rows / samples + 1) {
      if (const auto best = three_best(market, market.lists[row]); best[1] < infinity) {
        gaps[count] = best[best[2] < infinity ? 2 : 1] - best[0];
        sizes[count++] = std::abs(best[0]);
      }
    }
    market.work += 4 * Market::list_units * samples;
    const auto median = [&](auto& values) {
      std::nth_element(values.data(), values.data() + count / 2, values.data() + count);
      return (std::min)(values[count / 2], 0x1p936);
    };
    return {median(gaps), (std::max)(median(sizes) * 0x1p-44, 0x1p-1000)};
  }

  void begin_round(Market& market) {
    market.clear_seats();
    for (int row = 0; row < market.rows; ++row) {
      market.column_of[row] = none;
      market.waiting.push(row);
    }
    market.work += market.waiting.size();
    plan_review(market);
  }

  /// Returns false if the prices are good enough.
  bool next_round(Market& market) {
    const Scales scales = measure(market);
    const double fine = scales.gap * 0.03 / crowding(market);
    if (epsilon_ <= (std::max)({fine, scales.precision, finest_}) || ++rounds_ == most_rounds) {
      return false;
    }
    epsilon_ /= 6;
    begin_round(market);
    return true;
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

  /// Grows epsilon if too few of the latest bids found an empty seat.
  void review(Market& market) {
    const std::uint64_t unseated = market.waiting.size() + stale_count_;
    if (unseated + window_ / 4 > unseated_) {
      const double least = epsilon_ * (crowded_ ? 1 : 2);
      epsilon_ = (std::max)(least, (std::min)(epsilon_ * 3, regret(market) * 0.5));
      epsilon_ = (std::min)(epsilon_, 0x1p940);
      peak_ = (std::max)(peak_, epsilon_);
    }
    plan_review(market);
  }

  /// How much worse than its best column the best empty seat is, to the next row that will bid.
  static double regret(Market& market) {
    if (market.waiting.size() == 0) {
      return 0;
    }
    const Row costs = market.read(market.waiting[0]);
    double best = market.prices[market.outside];
    double empty = market.has_room(market.outside) ? best : infinity;
    for (int place = 0; std::cmp_less(place, costs.size); ++place) {
      const int at = costs.column(place);
      const double value = costs.costs[place] + market.prices[at];
      best = (std::min)(best, value);
      empty = value < empty && market.has_room(at) ? value : empty;
    }
    market.work += costs.size / 2;
    return best < infinity ? empty - best : 0;
  }

  std::array<int, 32> stale_{};
  std::size_t stale_count_ = 0;
  std::uint64_t bids_ = 0;      ///< Since the last review.
  std::uint64_t window_ = 0;    ///< Bids between reviews.
  std::uint64_t unseated_ = 0;  ///< At the last review.
  std::int64_t patience_ = 0;   ///< Bids left before the searches take over, come what may.
  double epsilon_ = 0;
  double peak_ =
      0;  ///< The greatest epsilon so far. It caps a bid whose second choice is hopeless.
  double finest_ = 0;
  int rounds_ = 0;

  bool crowded_ = false;
};

}  // namespace throng::detail::matching
