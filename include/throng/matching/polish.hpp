#pragma once

// An auction leaves each row up to epsilon short of its best column, though its seating is mostly
// optimal already. This raises the prices of the columns that a row would rather have, sweep after
// sweep, as Bellman and Ford's algorithm would. If the seating is optimal that ends with exact
// prices, which matters most where costs tie: there the least error in a price unseats every row.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

template <class Market>
class Polish {
 public:
  void begin() { *this = {}; }

  /// Does one row. Returns true at the end.
  bool step(Market& market) {
    if (row_ < market.rows) {
      tighten(market, row_++);
      return false;
    }
    const bool converging = moved_ > 0 && (sweeps_ < 2 || moved_ < last_moved_ * 0.9);
    last_moved_ = std::exchange(moved_, 0);
    row_ = 0;
    return !converging || ++sweeps_ == most_sweeps;
  }

 private:
  static constexpr int most_sweeps = 32;

  void tighten(Market& market, int row) {
    ++market.work;
    if (market.column_of[row] == none) {
      return;
    }
    const double dual = market.dual(row);
    const double enough = dual - market.rounding(row) / 2;
    const auto raise = [&](int column, double cost) {
      if (cost + market.prices[column] < enough) {
        market.prices[column] = dual - cost;
      }
    };
    Shortlist& list = market.lists[row];
    if (list.bound >= enough && market.listed_offer(row).value >= enough) {
      return;
    }
    const Row costs = list.bound >= enough ? list.row() : market.read_up_to(row, enough).row;
    auto& scanner = market.scanners[0];
    const std::size_t count =
        find_between(market.context.simd, scanner.priced(costs, market.prices.data()), -largest,
                     enough, 0, costs.size, scanner.places.data());
    for (const std::int64_t place : std::span(scanner.places).first(count)) {
      raise(costs.column(place), costs.costs[place]);
    }
    raise(market.outside, 0);
    list.bound = (std::max)(list.bound, enough);
    moved_ += count > 0 ? 1 : 0;
    market.work += Market::list_units + count;
  }

  int row_ = 0;
  int sweeps_ = 0;
  int moved_ = 0;  ///< Rows that raised a price in this sweep.
  int last_moved_ = 0;
};

}  // namespace throng::detail::matching
