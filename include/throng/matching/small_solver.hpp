#pragma once

// Shortest augmenting paths on whole rows, for problems so small that setting up shortlists would
// take longer than solving them. It takes the common case, one seat to a column and every row
// matched, and leaves anything else, errors too, to the general solver.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <throng/matching/answer.hpp>
#include <throng/matching/cost_reader.hpp>
#include <throng/matching/row_scans.hpp>
#include <throng/matching/validation.hpp>

namespace throng::detail::matching {

template <class Reader>
class SmallSolver {
 public:
  static constexpr std::size_t most_columns = 256;
  static constexpr std::size_t most_cells = 128 * 128;

  static bool takes(const CostView& view, const MatchOptions& options) {
    return view.kind != CostView::Kind::sparse && view.rows > 0 && view.rows <= view.columns &&
           view.columns <= most_columns && view.rows * view.columns <= most_cells &&
           one_seat_each(options);
  }

  /// `cells` is room for a copy of the costs.
  SmallSolver(const Reader& reader, std::pmr::vector<double>& cells)
      : view_(&reader.view), rows_(reader.view.rows), columns_(reader.view.columns) {
    reader.read_all(cells);
    costs_ = cells.data();
  }

  /// Returns false, and changes nothing, if the problem is not one for this solver after all.
  bool solve(Matching& answer) {
    const bool solved = simd::dispatch(view_->simd, [this]<class Isa>(Isa) THRONG_KERNEL {
      using Doubles = simd::Pack<double, Isa>;
      return columns_ <= 64 ? seat_all<Doubles, 1>() : seat_all<Doubles, most_columns / 64>();
    });
    return solved && (least_ >= 0 || -least_ <= modest_ratio * chosen_magnitude(*this, rows_)) &&
           write_answer(*this, *view_, {}, answer).ok();
  }

  [[nodiscard]] std::size_t column(std::size_t row) const { return column_of_[row]; }
  [[nodiscard]] double cost(std::size_t row) const { return costs_[row * columns_ + column(row)]; }
  [[nodiscard]] double price(std::size_t at) const { return prices_[at] - base_; }
  [[nodiscard]] std::uint64_t units() const {
    return rows_ * columns_ / 8 + steps_ * (4 + columns_ / 32);
  }

 private:
  /// A set of columns.
  template <std::size_t Words>
  struct Bits {
    std::array<std::uint64_t, Words> words{};

    std::uint64_t& word(std::size_t at) { return words[Words == 1 ? 0 : at / 64]; }
    void add(std::size_t at, std::uint64_t run = 1) { word(at) |= run << (at % 64); }
    std::uint32_t from(std::size_t at) { return static_cast<std::uint32_t>(word(at) >> (at % 64)); }
  };

  template <class Doubles, std::size_t Words>
  THRONG_KERNEL bool seat_all() {
    if (!set_prices<Doubles>()) {
      return false;
    }
    Bits<Words> taken;
    for (std::size_t row = 0; row < rows_; ++row) {
      if (!seat<Doubles>(row, taken)) {
        return false;
      }
    }
    if (rows_ == columns_) {
      base_ = *std::min_element(prices_.data(), prices_.data() + columns_);
    }
    return true;
  }

  /// If every column will be taken, each starts as the best of some row. Returns false if a cost is
  /// NaN or so large that a sum of them might overflow.
  template <class Doubles>
  THRONG_KERNEL bool set_prices() {
    auto ordinary = Doubles::Mask::first(Doubles::size);
    Doubles lowest = 0;
    for (std::size_t at = 0; at < columns_; at += Doubles::size) {
      const auto padding = !Doubles::Mask::first(columns_ - at);
      Doubles least = infinity;
      for (std::size_t row = 0; row < rows_; ++row) {
        const auto costs = Doubles::load(costs_ + row * columns_ + at);
        least = minimum(costs, least);
        ordinary = ordinary & (padding | (abs(costs) < 0x1p940) | (costs == infinity));
      }
      const Doubles start = rows_ == columns_ ? select(least < infinity, Doubles(0) - least, 0) : 0;
      select(padding, infinity, start).store(prices_.data() + at);
      lowest = minimum(lowest, select(padding, 0, least));
    }
    least_ = lowest.least();
    return ordinary.all();
  }

  /// Dijkstra's search from the row. Of columns that are equally near, it takes an empty one.
  template <class Doubles, std::size_t Words>
  THRONG_KERNEL bool seat(std::size_t root, Bits<Words>& taken) {
    const std::size_t columns = columns_;
    Bits<Words> settled;
    std::size_t row = root;
    double distance = 0;
    double dual = 0;
    for (;; ++steps_) {
      Doubles least = infinity;
      for (std::size_t at = 0; at < columns; at += Doubles::size) {
        const auto closed = Doubles::Mask::from_bits(settled.from(at));
        const Doubles value =
            Doubles::load(costs_ + row * columns + at) + Doubles::load(prices_.data() + at);
        const Doubles known = row == root ? infinity : Doubles::load(distances_.data() + at);
        const Doubles through = value + (distance - dual);
        const auto nearer = (through < known) & !closed;
        const Doubles best = select(nearer, through, known);
        best.store(distances_.data() + at);
        const Doubles from = static_cast<double>(row);
        (row == root ? from : select(nearer, from, Doubles::load(via_.data() + at)))
            .store(via_.data() + at);
        least = minimum(least, select(closed, infinity, best));
      }
      distance = least.least() + 0.0;
      if (!(distance < infinity)) {
        return false;
      }
      const std::size_t reached = nearest<Doubles>(distance, settled, taken);
      if ((taken.from(reached) & 1U) == 0) {
        if (row != root) {
          raise_prices<Doubles>(distance, settled);
        }
        taken.add(reached);
        augment(root, reached);
        return true;
      }
      settled.add(reached);
      row = row_of_[reached];
      dual = costs_[row * columns + reached] + prices_[reached];
    }
  }

  template <class Doubles, std::size_t Words>
  THRONG_KERNEL std::size_t nearest(double distance, Bits<Words>& settled, Bits<Words>& taken) {
    std::size_t found = most_columns;
    for (std::size_t first = 0; first < (Words == 1 ? 1 : columns_); first += 64) {
      std::uint64_t tied = 0;
      for (std::size_t at = first; at < (std::min)(first + 64, columns_); at += Doubles::size) {
        tied |= std::uint64_t{(Doubles::load(distances_.data() + at) == distance).bits()}
                << (at - first);
      }
      tied &= ~settled.word(first);
      if (const std::uint64_t empty = tied & ~taken.word(first); empty != 0) {
        return first + static_cast<std::size_t>(std::countr_zero(empty));
      }
      found = tied == 0 ? found : first + static_cast<std::size_t>(std::countr_zero(tied));
    }
    return found;
  }

  template <class Doubles, std::size_t Words>
  THRONG_KERNEL void raise_prices(double length, Bits<Words>& settled) {
    for (std::size_t at = 0; at < columns_; at += Doubles::size) {
      const Doubles rise = length - Doubles::load(distances_.data() + at);
      (Doubles::load(prices_.data() + at) +
       select(Doubles::Mask::from_bits(settled.from(at)), rise, 0))
          .store(prices_.data() + at);
    }
  }

  void augment(std::size_t root, std::size_t reached) {
    for (std::size_t row = most_columns; row != root;) {
      row = static_cast<std::uint8_t>(via_[reached]);
      row_of_[reached] = static_cast<std::uint8_t>(row);
      const std::size_t left = row == root ? 0 : column_of_[row];
      column_of_[row] = static_cast<std::uint8_t>(std::exchange(reached, left));
    }
    ++steps_;
  }

  alignas(64) std::array<double, most_columns> prices_;
  std::array<double, most_columns> distances_;
  std::array<double, most_columns> via_;  ///< The row from which each column was reached.
  std::array<std::uint8_t, most_columns> row_of_;
  std::array<std::uint8_t, most_columns> column_of_;
  const CostView* view_;
  const double* costs_;
  std::size_t rows_;
  std::size_t columns_;
  std::uint64_t steps_ = 0;
  double base_ = 0;
  double least_ = 0;  ///< Of the costs, and zero.
};

}  // namespace throng::detail::matching
