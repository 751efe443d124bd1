#pragma once

// A row's few best columns. Prices only rise, so the bound on all the others stays true, and most
// steps of a solve never read the whole row.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <throng/core/late.hpp>
#include <throng/matching/cost_reader.hpp>
#include <throng/matching/row_scans.hpp>

namespace throng::detail::matching {

struct Shortlist {
  static constexpr std::size_t size = 16;

  // NOLINTNEXTLINE(modernize-use-equals-default): zeroing all the lists would overrun a budget
  Shortlist() {}

  double bound;                    ///< No column that is not listed has a lower value.
  std::array<double, size> costs;  ///< Infinite in a place that is not in use.
  std::array<int, size> columns;

  [[nodiscard]] Row row() const { return {costs.data(), columns.data(), size}; }
  void serialize(auto& archive) { archive(bound, costs, columns); }

  void prefetch() const {
    simd::prefetch(&bound);
    simd::prefetch(&costs[7]);
    simd::prefetch(&costs[15]);
    simd::prefetch(&columns[15]);
  }

  template <class Doubles>
  [[nodiscard]] THRONG_KERNEL Doubles values(const double* prices, std::size_t at) const {
    return Doubles::load(costs.data() + at) + Doubles::gather(prices, columns.data() + at);
  }

  /// Lists a column that was not, in place of the worst if that is worse.
  void admit(int column, double cost, const double* prices) {
    double worst_value = cost + prices[column];
    if (!(worst_value < bound)) {
      return;
    }
    std::size_t worst = size;
    for (std::size_t at = 0; at < size; ++at) {
      if (const double value = costs[at] + prices[columns[at]]; value > worst_value) {
        worst_value = value;
        worst = at;
      }
    }
    bound = (std::min)(bound, worst_value);
    if (worst < size) {
      costs[worst] = cost;
      columns[worst] = column;
    }
  }
};

/// A row's best column.
struct Offer {
  int column;
  double cost;
  double value;
  double second;  ///< The next best value.
};

Offer best_listed(SimdLevel level, const std::same_as<Shortlist> auto& list, const double* prices) {
  return simd::dispatch(level, [&list, prices]<class Isa>(Isa) THRONG_KERNEL {
    using Doubles = simd::Pack<double, Isa>;
    std::array<Doubles, Shortlist::size / Doubles::size> values;
    Doubles best = infinity;
    Doubles second = infinity;
    THRONG_UNROLL
    for (std::size_t pack = 0; pack < values.size(); ++pack) {
      values[pack] = list.template values<Doubles>(prices, pack * Doubles::size);
      second = minimum(second, maximum(best, values[pack]));
      best = minimum(values[pack], best);
    }
    const double least = best.least();
    std::uint32_t equal = 0;
    THRONG_UNROLL
    for (std::size_t pack = 0; pack < values.size(); ++pack) {
      equal |= (values[pack] == least).bits() << (pack * Doubles::size);
    }
    const double next = select(best == least, second, best).least();
    const auto at = static_cast<std::size_t>(std::countr_zero(equal)) % Shortlist::size;
    return Offer{list.columns[at], list.costs[at], least,
                 (equal & (equal - 1)) != 0 ? least : next};
  });
}

/// One thread's room for scanning rows.
template <class List>
class Scanner {
 public:
  explicit Scanner(std::pmr::memory_resource* memory)
      : buffer(memory), places(memory), gathered_(memory), cells_(memory), hits_(memory) {}

  void fit(std::size_t widest, std::size_t buffer_size, SimdLevel level) {
    widest = (std::max)(widest, List::size);
    level_ = level;
    buffer.resize(buffer_size);
    places.resize(widest + simd::max_lanes<double>);
    gathered_.resize(widest);
    cells_.resize((std::max)(cell_count(widest), widest) + lanes);
    hits_.resize(cell_count(widest) + simd::max_lanes<double>);
  }

  PricedRow priced(const Row& row, const double* prices) {
    return {row.costs, gather(row, prices, gathered_), row.size, row.next};
  }

  /// The entries of a table of all columns, in the row's order.
  const double* beside(const Row& row, const double* table) { return gather(row, table, cells_); }

  /// Makes the row's list. Among ties it takes those from `start` on, so that rows spread out.
  /// Returns false if a cost may not be finite.
  bool choose(const Row& row, const double* prices, std::size_t start, List& list) {
    std::size_t count = row.size;
    bool surely_finite = false;
    list.costs.fill(infinity);
    list.columns.fill(0);
    if (row.size <= List::size) {
      list.bound = infinity;
      for (std::size_t at = 0; at < count; ++at) {
        places[at] = static_cast<std::int64_t>(at);
      }
    } else {
      const PricedRow values = priced(row, prices);
      Cheapest found =
          find_cheapest(level_, values, wanted, cells_.data(), hits_.data(), places.data());
      trim(values, found);
      count = found.count;
      if (count < List::size / 2 && found.bound < infinity) {
        count += find_between(level_, values, found.bound, found.bound, start % row.size,
                              List::size - count, &places[count]);
      }
      list.bound = found.bound;
      surely_finite = found.surely_finite;
    }
    for (std::size_t at = 0; at < count; ++at) {
      list.costs[at] = row.costs[places[at]];
      list.columns[at] = row.column(places[at]);
    }
    return surely_finite;
  }

  Late<Buffer<double>, List> buffer;
  Late<Buffer<std::int64_t>, List> places;

 private:
  /// With this many lanes below the bound, a list is mostly full and seldom too full.
  static constexpr int wanted = 11;

  static const double* gather(const Row& row, const double* table, auto& room) {
    if (row.columns == nullptr) {
      return table;
    }
    for (std::size_t at = 0; at < row.size; ++at) {
      room[at] = table[row.columns[at]];
    }
    return room.data();
  }

  /// Lowers the bound until what is below it fits a list.
  void trim(const PricedRow& row, Cheapest& found) {
    while (found.count > List::size) {
      const auto value_at = [&](std::size_t at) {
        return row.value(static_cast<std::size_t>(places[at]));
      };
      for (std::size_t at = 0; at < found.count; ++at) {
        cells_[at] = value_at(at);
      }
      found.bound = find_bound(level_, cells_.data(), found.count, List::size);
      std::size_t kept = 0;
      for (std::size_t at = 0; at < found.count; ++at) {
        places[kept] = places[at];
        kept += value_at(at) < found.bound ? 1U : 0U;
      }
      found.count = kept;
    }
  }

  Late<Buffer<double>, List> gathered_;
  Late<Buffer<double>, List> cells_;
  Late<Buffer<std::int64_t>, List> hits_;
  SimdLevel level_ = SimdLevel::baseline;
};

}  // namespace throng::detail::matching
