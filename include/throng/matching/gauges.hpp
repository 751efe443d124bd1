#pragma once

// Readings of a market that give an auction its scale.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

/// A column of many seats takes more bids to move its price, and has more rows near that price.
template <class Market>
double crowding(const Market& market) {
  return std::sqrt((std::max)(1.0, static_cast<double>(market.rows) / market.outside));
}

template <class Market>
std::array<double, 3> three_best(const Market& market, const Shortlist& list) {
  std::array<double, 3> best{market.prices[market.outside], infinity, infinity};
  for (std::size_t at = 0; at < Shortlist::size; ++at) {
    double value = list.costs[at] + market.prices[list.columns[at]];
    for (double& kept : best) {
      value = (std::max)(std::exchange(kept, (std::min)(kept, value)), value);
    }
  }
  return best;
}

/// Medians over a sample of shortlists.
struct Scales {
  double gap;        ///< Between a row's best and third best values.
  double precision;  ///< The least step that moves a row's best value well clear of its rounding.
};

template <class Market>
Scales typical_scales(Market& market) {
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

/// What the whole market looks like to one row.
struct Outlook {
  double regret = 0;  ///< How much worse than its best column the best empty seat is.
  double step = 0;    ///< How much worse the next best is that does not tie. Zero if all tie.
  double range = 0;   ///< Between the least and the greatest cost.
};

template <class Market>
Outlook outlook_of(Market& market, int row) {
  const Row costs = market.read(row);
  market.work += costs.size;
  const auto each_choice = [&](const auto& use) {
    for (int place = 0; std::cmp_less_equal(place, costs.size); ++place) {
      const bool left_out = std::cmp_equal(place, costs.size);
      const int at = left_out ? market.outside : costs.column(place);
      const double cost = left_out ? 0 : costs.costs[place];
      if (const double value = cost + market.prices[at]; value < infinity) {
        use(at, cost, value);
      }
    }
  };
  double best = infinity;
  double empty = infinity;
  double least = infinity;
  double greatest = -infinity;
  each_choice([&](int at, double cost, double value) {
    best = (std::min)(best, value);
    empty = value < empty && market.has_room(at) ? value : empty;
    least = (std::min)(least, cost);
    greatest = (std::max)(greatest, cost);
  });
  if (!(best < infinity)) {
    return {};
  }
  double next = infinity;
  each_choice([&](int /*at*/, double /*cost*/, double value) {
    next = value - best > std::abs(best) * 0x1p-40 ? (std::min)(next, value) : next;
  });
  return {
      .regret = empty - best, .step = next < infinity ? next - best : 0, .range = greatest - least};
}

}  // namespace throng::detail::matching
