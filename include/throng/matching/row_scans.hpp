#pragma once

// The passes over a whole row of costs. A column's value to a row is its cost plus its price.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <throng/core/simd.hpp>

namespace throng::detail::matching {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double largest = (std::numeric_limits<double>::max)();

/// Costs and prices, side by side.
struct PricedRow {
  const double* costs;
  const double* prices;
  std::size_t size;
  const double* next = costs;  ///< The costs that will be scanned after these: as many, or more.

  [[nodiscard]] double value(std::size_t at) const { return costs[at] + prices[at]; }

  /// The values from `at` on; infinite past the end.
  template <class Doubles>
  [[nodiscard]] THRONG_KERNEL Doubles values(std::size_t at) const {
    if (at + Doubles::size <= size) {
      return Doubles::load(costs + at) + Doubles::load(prices + at);
    }
    at = (std::min)(at, size);
    return Doubles::load(costs + at, size - at, infinity) +
           Doubles::load(prices + at, size - at, 0);
  }
};

/// A row is read as lines of 32 lanes, at every SIMD level. A cell is one lane of 8 lines.
inline constexpr std::size_t lanes = 32;
inline constexpr std::size_t block_size = 8 * lanes;

constexpr std::size_t cell_count(std::size_t size) {
  return (size + block_size - 1) / block_size * lanes;
}

/// Writes the least value in each cell and in each lane. Returns false if a value may not be
/// finite.
template <class Doubles>
THRONG_KERNEL inline bool find_minima(const PricedRow& row, double* cells, double* lane_minima) {
  constexpr std::size_t width = Doubles::size;
  Doubles sum = 0;
  std::fill_n(lane_minima, lanes, infinity);
  for (std::size_t block = 0; block < row.size; block += block_size, cells += lanes) {
    const std::size_t end = (std::min)(block + block_size, row.size);
    // Blocks are fetched three ahead, on into the next row.
    const std::size_t span = cell_count(row.size) * (block_size / lanes);
    const std::size_t later = block + (std::min)(3 * block_size, span);
    auto ahead = reinterpret_cast<std::uintptr_t>(later < span ? row.costs : row.next) +
                 (later < span ? later : later - span) * sizeof(double);

    for (std::size_t lane = 0; lane < lanes; lane += 2 * width) {
      Doubles left = infinity;
      Doubles right = infinity;
      Doubles part = 0;
      std::size_t at = block + lane;
      for (; at + 2 * width <= end; at += lanes) {
        for (std::size_t line = 0; line < 2 * width && lane % 8 == 0; line += 8, ahead += 64) {
          // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end of the costs
          simd::prefetch(reinterpret_cast<const std::byte*>(ahead));
        }
        const Doubles a = Doubles::load(row.costs + at) + Doubles::load(row.prices + at);
        const Doubles b =
            Doubles::load(row.costs + at + width) + Doubles::load(row.prices + at + width);
        left = minimum(a, left);
        right = minimum(b, right);
        part += a + b;
      }
      if (at < end) {
        const auto a = row.values<Doubles>(at);
        const auto b = row.values<Doubles>(at + width);
        left = minimum(a, left);
        right = minimum(b, right);
        part += select(Doubles::Mask::first(end - at), a, 0) +
                select(Doubles::Mask::first(end - (std::min)(at + width, end)), b, 0);
      }
      sum += part;
      left.store(cells + lane);
      right.store(cells + lane + width);
      minimum(left, Doubles::load(lane_minima + lane)).store(lane_minima + lane);
      minimum(right, Doubles::load(lane_minima + lane + width)).store(lane_minima + lane + width);
    }
  }
  return (abs(sum) < infinity).all();
}

/// The greatest of the values that has at most `rank` others below it. Infinities must follow them
/// up to a multiple of 16.
template <class Doubles>
THRONG_KERNEL inline double ranked(const double* values, std::size_t count, double rank) {
  Doubles found = -infinity;
  for (std::size_t at = 0; at < count; at += 2 * Doubles::size) {
    const auto left = Doubles::load(values + at);
    const auto right = Doubles::load(values + at + Doubles::size);
    Doubles below_left = 0;
    Doubles below_right = 0;
    for (std::size_t other = 0; other < count; ++other) {
      below_left = select(left > values[other], below_left + 1, below_left);
      below_right = select(right > values[other], below_right + 1, below_right);
    }
    found = maximum(found, maximum(select(below_left <= rank, left, -infinity),
                                   select(below_right <= rank, right, -infinity)));
  }
  return found.greatest();
}

/// A bound for more than `rank` finite values: that many are below it, ties apart. If they are
/// many, it is a guess that leaves at least the greatest out. The values need room for 32 more.
double find_bound(SimdLevel level, std::same_as<double> auto* values, std::size_t count, int rank) {
  std::fill_n(values + count, lanes, infinity);
  return simd::dispatch(level, [=]<class Isa>(Isa) THRONG_KERNEL {
    using Doubles = simd::Pack<double, Isa>;
    if (count <= 2 * lanes) {
      return ranked<Doubles>(values, count, rank) + 0.0;
    }
    for (std::size_t at = lanes; at < count; at += Doubles::size) {
      minimum(Doubles::load(values + at), Doubles::load(values + at % lanes))
          .store(values + at % lanes);
    }
    return ranked<Doubles>(values, lanes, rank) + 0.0;
  });
}

/// Writes the places of the values below the bound, by looking at them all. Returns how many.
template <class Doubles, class Indices>
THRONG_KERNEL inline std::size_t sift_row(const PricedRow& row, double bound,
                                          std::int64_t* places) {
  std::size_t count = 0;
  Indices indices = Indices::iota();
  for (std::size_t at = 0; at < row.size;
       at += Doubles::size, indices += std::int64_t{Doubles::size}) {
    count += indices.compress_store(places + count, row.values<Doubles>(at) < bound);
  }
  return count;
}

/// The same, by looking only in the cells that hold one.
template <class Doubles, class Indices>
THRONG_KERNEL inline std::size_t sift_cells(const PricedRow& row, double bound, const double* cells,
                                            std::int64_t* hits, std::int64_t* places) {
  std::size_t hit_count = 0;
  for (std::size_t cell = 0; cell < cell_count(row.size); cell += Doubles::size) {
    const auto start = static_cast<std::int64_t>(cell / lanes * block_size + cell % lanes);
    hit_count += (Indices::iota() + start)
                     .compress_store(hits + hit_count, Doubles::load(cells + cell) < bound);
  }
  std::size_t count = 0;
  for (std::size_t hit = 0; hit < hit_count; ++hit) {
    THRONG_UNROLL
    for (std::size_t line = 0; line < block_size; line += lanes) {
      const std::size_t at = static_cast<std::size_t>(hits[hit]) + line;
      places[count] = static_cast<std::int64_t>(at);
      count +=
          std::size_t{at < row.size} & std::size_t{row.value((std::min)(at, row.size - 1)) < bound};
    }
  }
  return count;
}

struct Cheapest {
  std::size_t count;
  double bound;  ///< The least value that was left out.
  bool surely_finite;
};

/// Writes the places of all values below a bound, which is picked so that, ties apart, there are
/// `wanted` of them or a few more. `cells` and `hits` are scratch for `cell_count` + 8 numbers.
Cheapest find_cheapest(SimdLevel level, const std::same_as<PricedRow> auto& priced, int wanted,
                       double* cells, std::int64_t* hits, std::int64_t* places) {
  return simd::dispatch(level, [=]<class Isa>(Isa) THRONG_KERNEL {
    using Doubles = simd::Pack<double, Isa>;
    using Indices = simd::Pack<std::int64_t, Isa>;
    const PricedRow row = priced;
    std::array<double, lanes> lane_minima;
    const bool finite = find_minima<Doubles>(row, cells, lane_minima.data());
    const double bound = ranked<Doubles>(lane_minima.data(), lanes, wanted);
    const std::size_t count = row.size <= 3 * block_size
                                  ? sift_row<Doubles, Indices>(row, bound, places)
                                  : sift_cells<Doubles, Indices>(row, bound, cells, hits, places);
    return Cheapest{count, bound + 0.0, finite};
  });
}

/// Writes the first places, up to `most`, whose values lie from `low` to `high`, going once around
/// the row from `start`. Returns how many.
std::size_t find_between(SimdLevel level, const std::same_as<PricedRow> auto& priced, double low,
                         double high, std::size_t start, std::size_t most, std::int64_t* places) {
  return simd::dispatch(level, [=]<class Isa>(Isa) THRONG_KERNEL {
    using Doubles = simd::Pack<double, Isa>;
    PricedRow row = priced;
    std::size_t count = 0;
    for (std::size_t first = start, lap = 0; lap < 2; ++lap, first = 0, row.size = start) {
      for (std::size_t at = first; at < row.size && count < most; at += Doubles::size) {
        const auto values = row.values<Doubles>(at);
        auto found = ((values >= low) & (values <= high)).bits();
        for (; found != 0 && count < most; found &= found - 1) {
          places[count++] = static_cast<std::int64_t>(at) + std::countr_zero(found);
        }
      }
    }
    return count;
  });
}

/// Where a search stands when it leaves a row: a column of value v is then
/// `max(distance + (v - dual), least)` away, and is of no use at `most` or more.
struct Reach {
  double distance;
  double dual;
  double least;
  double most;

  template <class T>
  [[nodiscard]] THRONG_KERNEL T to(const T& value) const {
    using simd::maximum;
    return maximum(T(least), T(distance) + (value - T(dual)));
  }
};

/// Writes the places that the row brings nearer than `distances` has them. Returns how many.
std::size_t find_nearer(SimdLevel level, const std::same_as<PricedRow> auto& priced,
                        const Reach& from, const double* distances, std::int64_t* places) {
  return simd::dispatch(level, [=]<class Isa>(Isa) THRONG_KERNEL {
    using Doubles = simd::Pack<double, Isa>;
    const PricedRow row = priced;
    const Reach reach = from;
    std::size_t count = 0;
    for (std::size_t at = 0; at < row.size; at += Doubles::size) {
      const auto known = minimum(Doubles::load(distances + at), reach.most);
      auto found = (reach.to(row.values<Doubles>(at)) < known).bits();
      for (; found != 0; found &= found - 1) {
        places[count++] = static_cast<std::int64_t>(at) + std::countr_zero(found);
      }
    }
    return count;
  });
}

struct Inspection {
  int forbidden = 0;     ///< The costs that are infinity.
  bool invalid = false;  ///< A cost is NaN or minus infinity.
};

Inspection inspect(SimdLevel level, const std::same_as<double> auto* costs, std::size_t size) {
  return simd::dispatch(level, [=]<class Isa>(Isa) THRONG_KERNEL {
    using Doubles = simd::Pack<double, Isa>;
    int forbidden = 0;
    auto invalid = Doubles::Mask::first(0);
    for (std::size_t at = 0; at < size; at += Doubles::size) {
      const auto some = at + Doubles::size <= size ? Doubles::load(costs + at)
                                                   : Doubles::load(costs + at, size - at, 0);
      forbidden += std::popcount((some == infinity).bits());
      invalid = invalid | !(some > -infinity);
    }
    return Inspection{forbidden, invalid.any()};
  });
}

}  // namespace throng::detail::matching
