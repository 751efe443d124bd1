#pragma once

// The one pass that sees every cost, or every changed one: it refuses bad costs, notes whether any
// pair is forbidden, and makes the shortlists.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <utility>
#include <throng/core/executor.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/matching/market.hpp>
#include <throng/matching/problem.hpp>

namespace throng::detail::matching {

template <class Market>
class Survey {
 public:
  explicit Survey(std::pmr::memory_resource* memory)
      : findings_(memory),
        rows_(memory),
        columns_(memory),
        duals_(memory),
        costs_(memory),
        surcharges_(memory),
        gains_(memory) {}

  void reserve(std::size_t rows, std::size_t columns, std::size_t workers) {
    findings_.reserve(workers);
    rows_.reserve(rows);
    columns_.reserve(columns);
    duals_.reserve(rows);
    costs_.reserve(rows);
    surcharges_.reserve(columns + 1);
    gains_.reserve(rows);
  }

  void begin(Market& market) {
    findings_.assign(market.scanners.size(), {});
    market.forbids = market.reader.view.kind == CostView::Kind::sparse;
    market.height = 0;
    market.patches.forget();
    market.patches.expect(market.reader.view.rows, market.reader, market.prices.data());
    whole_ = true;
    next_ = 0;
  }

  /// Looks only at these rows and columns, which are in the market's own orientation.
  void begin(Market& market, const CostChanges& changes) {
    findings_.assign(market.scanners.size(), {});
    market.patches.forget();
    rows_.assign(changes.rows.begin(), changes.rows.end());
    columns_.assign(changes.columns.begin(), changes.columns.end());
    duals_.resize(columns_.empty() ? 0 : market.lists.size());
    for (std::size_t row = 0; row < duals_.size(); ++row) {
      duals_[row] = market.dual(static_cast<int>(row));
    }
    for (std::size_t at = 0; at < rows_.size() && !columns_.empty(); ++at) {
      duals_[rows_[at]] = -infinity;
    }
    whole_ = false;
    next_ = 0;
  }

  /// Does about so many units more. Returns true at the end.
  Result<bool> step(Market& market, std::uint64_t units) {
    if (whole_) {
      const auto count = (units / market.listing_units() / tile_rows + 1) * tile_rows;
      const std::size_t first = next_;
      next_ += static_cast<std::size_t>(
          (std::min<std::uint64_t>)(count, market.reader.view.rows - first));
      THRONG_TRY(read_rows(market, first, next_));
      return next_ == market.reader.view.rows;
    }
    if (next_ == rows_.size() && !columns_.empty()) {
      unlist_columns(market);
    }
    if (next_ < rows_.size()) {
      const auto row = static_cast<std::size_t>(rows_[next_++]);
      THRONG_TRY(read_rows(market, row, row + 1));
    } else if (next_ < rows_.size() + columns_.size()) {
      THRONG_TRY(read_column(market, columns_[next_++ - rows_.size()]));
    }
    return next_ == rows_.size() + columns_.size();
  }

 private:
  struct Finding {
    std::size_t bad_row = SIZE_MAX;
    bool forbids = false;
  };

  Result<> read_rows(Market& market, std::size_t first, std::size_t last) {
    const auto& reader = market.reader;
    const std::size_t grain = reader.view.strided() ? tile_rows : market.grain();
    parallel_for(market.context.executor, last - first, grain,
                 [&](std::size_t begin, std::size_t end, std::size_t worker) {
                   const auto read = [&](std::size_t from, std::size_t to) {
                     reader.read_each(from, to, market.scanners[worker].buffer.data(),
                                      [&](std::size_t row, const Row& costs) {
                                        take_row(market, row, costs, worker);
                                      });
                   };
                   if (!market.patches.ready()) {
                     read(first + begin, first + end);
                     return;
                   }
                   for (std::size_t row = first + begin; row < first + end; ++row) {
                     if (!take_vicinity(market, row, worker)) {
                       read(row, row + 1);
                     }
                   }
                 });
    market.work += (last - first) * market.listing_units();
    std::size_t bad_row = SIZE_MAX;
    for (const Finding& finding : findings_) {
      bad_row = (std::min)(bad_row, finding.bad_row);
      market.forbids |= finding.forbids;
    }
    return bad_row == SIZE_MAX ? Result<>{} : explain(market, bad_row);
  }

  /// No distance is bad or forbidden, so those that are skipped need no check.
  static bool take_vicinity(Market& market, std::size_t row, std::size_t worker) {
    if (const int column = market.column_of[row]; column != none && column != market.outside) {
      market.cost_of[row] = market.reader.cell(row, static_cast<std::size_t>(column));
    }
    return market.list_vicinity(row, worker);
  }

  void take_row(Market& market, std::size_t row, const Row& costs, std::size_t worker) {
    Inspection seen{.invalid = stray_entry(market, costs) < costs.size};
    if (!seen.invalid && !market.scanners[worker].choose(costs, market.prices.data(),
                                                         market.home(row), market.lists[row])) {
      seen = inspect(market.context.simd, costs.costs, costs.size);
    }
    Finding& finding = findings_[worker];
    if (seen.invalid) {
      finding.bad_row = (std::min)(finding.bad_row, row);
    } else if (seen.forbidden > 0 && !finding.forbids) {
      finding.forbids = true;
    }
    market.forbidden[row] =
        market.outside -
        std::clamp(static_cast<int>(costs.size) - seen.forbidden, 0, market.outside);
    if (const int column = market.column_of[row]; column != none && column != market.outside) {
      market.cost_of[row] = cost_in(costs, column);
    }
  }

  static double cost_in(const Row& row, int column) {
    if (row.columns == nullptr) {
      return std::cmp_less(column, row.size) ? row.costs[column] : infinity;
    }
    double cost = infinity;
    for (std::size_t at = 0; at < row.size; ++at) {
      cost = row.columns[at] == column ? (std::min)(cost, row.costs[at]) : cost;
    }
    return cost;
  }

  /// The place of the first candidate that is no column, or the row's size.
  static std::size_t stray_entry(const Market& market, const Row& row) {
    for (std::size_t at = 0; row.columns != nullptr && at < row.size; ++at) {
      if (row.columns[at] < 0 || row.columns[at] >= market.outside) {
        return at;
      }
    }
    return row.size;
  }

  static Error explain(Market& market, std::size_t row) {
    const Row costs = market.read(static_cast<int>(row));
    if (const std::size_t stray = stray_entry(market, costs); stray < costs.size) {
      return {ErrorCode::invalid_argument,
              "row ",
              row,
              " lists column ",
              costs.columns[stray],
              ", but there are ",
              market.outside,
              " columns"};
    }
    int place = 0;
    while (static_cast<std::size_t>(place) + 1 < costs.size && costs.costs[place] > -infinity) {
      ++place;
    }
    return bad_cost(market, static_cast<int>(row), costs.column(place), costs.costs[place]);
  }

  static Error bad_cost(const Market& market, int row, int column, double cost) {
    return {ErrorCode::invalid_argument,   "the cost at row ",
            market.flipped ? column : row, ", column ",
            market.flipped ? row : column, cost < 0 ? " is minus infinity" : " is NaN"};
  }

  void unlist_columns(Market& market) {
    surcharges_.assign(market.columns.size(), 0);
    for (const int column : columns_) {
      surcharges_[column] = infinity;
    }
    for (Shortlist& list : market.lists) {
      for (std::size_t at = 0; at < Shortlist::size; ++at) {
        list.costs[at] += surcharges_[list.columns[at]];
      }
    }
    market.work += market.lists.size() * Market::list_units;
  }

  /// Prices a changed column so that just as many rows want it as it has seats.
  Result<> read_column(Market& market, int column) {
    costs_.resize(market.reader.view.rows);
    gains_.clear();

    for (std::size_t row = 0; row < costs_.size(); ++row) {
      costs_[row] = market.reader.cell(row, static_cast<std::size_t>(column));
    }
    for (int row = 0; row < market.rows; ++row) {
      if (!(costs_[row] > -infinity)) {
        return bad_cost(market, row, column, costs_[row]);
      }
      market.forbids |= costs_[row] == infinity;
      if (const double gain = duals_[row] - costs_[row]; std::abs(gain) < infinity) {
        gains_.push_back(gain);
      }
    }
    if (const auto seats = static_cast<std::size_t>(market.columns[column].capacity); seats > 0) {
      if (seats <= gains_.size()) {
        std::nth_element(gains_.data(), &gains_[seats - 1], gains_.data() + gains_.size(),
                         std::greater{});
        market.prices[column] = gains_[seats - 1] + 0.0;
      }
    }
    for (int row = 0; row < market.rows; ++row) {
      Shortlist& list = market.lists[row];
      list.admit(column, costs_[row], market.prices.data());
      if (market.column_of[row] == column) {
        market.cost_of[row] = costs_[row];
      }
    }
    market.work += costs_.size() * 4;
    return {};
  }

  Buffer<Finding> findings_;  ///< One for each worker.
  Late<Buffer<int>, Market> rows_;
  Late<Buffer<int>, Market> columns_;
  Late<Table<double>, Market> duals_;  ///< From the last solve, for the rows that have not changed.
  Late<Table<double>, Market> costs_;
  Late<Table<double>, Market> surcharges_;
  Late<Buffer<double>, Market> gains_;
  std::size_t next_ = 0;
  bool whole_ = true;
};

}  // namespace throng::detail::matching
