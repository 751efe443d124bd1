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
#include <cstdint>
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

class Auction {
 public:
  /// `whole` says that the costs are whole numbers.
  void begin(Market& market, bool whole) {
    finest_ = whole ? 0.1 : 0;
    const Scales scales = measure(market);
    epsilon_ = (std::max)({scales.gap * 1.0, scales.precision, finest_});
    peak_ = epsilon_;
    rounds_ = 0;
    growths_ = 0;
    begin_round(market);
  }

  /// Takes one bid. Returns true at the end.
  bool step(Market& market) {
    if (market.waiting.size() > stragglers_) {
      bid(market, market.waiting.pop());
      return ++bids_ >= next_review_ && !review(market);
    }
    if (market.excess > 0) {
      market.raise_level(epsilon_);
      return false;
    }
    const Scales scales = measure(market);
    const double seats = (std::max)(1.0, static_cast<double>(market.rows) / market.outside);
    const double enough = (std::max)({scales.gap * 0.02 / seats, scales.precision, finest_});
    if (epsilon_ <= enough || ++rounds_ == most_rounds) {
      return true;
    }
    epsilon_ /= 5;
    begin_round(market);
    return false;
  }

 private:
  static constexpr int most_rounds = 40;
  static constexpr int most_growths = 60;

  struct Scales {
    double gap;        ///< Between a typical row's best and third best values.
    double precision;  ///< The least step that still moves a typical value.
  };

  static Scales measure(Market& market) {
    constexpr int most = 31;
    std::array<double, most> gaps{};
    std::array<double, most> sizes{};
    std::size_t count = 0;
    for (int row = 0; row < market.rows; row += market.rows / most + 1) {
      const Shortlist& list = market.lists[row];
      std::array<double, 3> best{infinity, infinity, market.prices[market.outside]};
      std::swap(best[0], best[2]);
      for (std::size_t at = 0; at < Shortlist::size; ++at) {
        double value = list.costs[at] + market.prices[list.columns[at]];
        for (double& kept : best) {
          value = (std::max)(std::exchange(kept, (std::min)(kept, value)), value);
        }
      }
      if (best[1] < infinity) {
        gaps[count] = best[best[2] < infinity ? 2 : 1] - best[0];
        sizes[count++] = std::abs(best[0]);
      }
    }
    market.work += most * 4 * Market::list_units;
    const auto median = [&](auto& values) {
      std::nth_element(values.data(), values.data() + count / 2, values.data() + count);
      return values[count / 2];
    };
    return {(std::min)(median(gaps), 0x1p800),
            (std::clamp)(median(sizes) * 0x1p-44, 0x1p-1000, 0x1p800)};
  }

  void begin_round(Market& market) {
    market.clear_seats();
    for (int row = 0; row < market.rows; ++row) {
      market.column_of[row] = none;
      market.waiting.push(row);
    }
    market.work += static_cast<std::uint64_t>(market.rows);
    stragglers_ = static_cast<std::size_t>(0.0 * std::min(market.rows, market.outside));
    bids_ = 0;
    plan_review(market);
  }

  void bid(Market& market, int row) const {
    const Offer offer = market.offer(row, epsilon_ * 1.0);
    if (!(offer.value < infinity)) {
      return;
    }
    const int at = offer.column;
    const Column& column = market.columns[at];
    const double margin = std::clamp(offer.second - offer.value, 0.0, peak_ * 8);
    const bool spare = column.quota < column.capacity && market.seat_price(at) >= market.level;
    if (column.load == column.quota && !spare) {
      market.evict_lowest(at);
    }
    market.seat(row, at, offer.cost, market.prices[at] + margin + epsilon_);
    market.reprice(at);
  }

  void plan_review(const Market& market) {
    waiting_at_review_ = market.waiting.size();
    const auto rows = static_cast<std::size_t>(market.rows);
    const bool crowded = rounds_ == 0 && waiting_at_review_ > rows / 8;
    window_ = crowded ? rows / std::size_t(8) + 16 : rows * std::size_t(rounds_ == 0 ? 4 : 30);
    next_review_ = bids_ + window_;
  }

  /// Grows epsilon if too few of the latest bids found an empty seat. Returns false to give up.
  bool review(Market& market) {
    const double seated =
        static_cast<double>(waiting_at_review_) - static_cast<double>(market.waiting.size());
    if (seated < static_cast<double>(window_) * 0.25) {
      epsilon_ *= 4;
      peak_ = (std::max)(peak_, epsilon_);
      ++growths_;
    }
    plan_review(market);
    return growths_ < most_growths;
  }

  double epsilon_ = 0;
  double peak_ = 0;
  double finest_ = 0;
  std::size_t bids_ = 0;
  std::size_t stragglers_ = 0;
  std::size_t window_ = 0;
  std::size_t next_review_ = 0;
  std::size_t waiting_at_review_ = 0;
  int rounds_ = 0;
  int growths_ = 0;
};

}  // namespace throng::detail::matching
