#pragma once

// Turns any `CostView` into rows of doubles.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/core/late.hpp>
#include <throng/matching/buffers.hpp>
#include <throng/matching/cost_view.hpp>
#include <throng/matching/row_scans.hpp>

namespace throng::detail::matching {

/// The rows of a column-major matrix are gathered this many at a time.
inline constexpr std::size_t tile_rows = 16;

/// Some or all of a row's costs.
struct Row {
  const double* costs;
  const int* columns;  ///< Null if every column is there, in order.
  std::size_t size;
  const double* next = costs;  ///< As in `PricedRow`.

  [[nodiscard]] int column(std::int64_t place) const {
    return columns == nullptr ? static_cast<int>(place) : columns[place];
  }
};

template <std::same_as<CostView> View>
class CostReader {
 public:
  explicit CostReader(std::pmr::memory_resource* memory)
      : row_points_(memory), column_points_(memory), tiles_(memory), tile_starts_(memory) {}

  /// Makes room for points of up to three dimensions.
  void reserve(std::size_t rows, std::size_t columns) {
    row_points_.reserve(3 * padded(rows));
    column_points_.reserve(3 * padded(columns));
  }

  void open(const View& costs) {
    view = costs;
    scale = 1;
    floor = -infinity;
    widest_ = view.kind == CostView::Kind::sparse ? 0 : view.columns;
    tiles_.clear();
    spread_reads_ = 0;
    tile_starts_.clear();
    if (view.kind == CostView::Kind::points) {
      copy_points(true, row_points_);
      copy_points(false, column_points_);
    }
    for (std::size_t row = 0; view.kind == CostView::Kind::sparse && row < view.rows; ++row) {
      widest_ = (std::max)(widest_, sparse().starts[row + 1] - sparse().starts[row]);
    }
  }

  /// Writes a whole dense problem, row after row, and leaves a pack's room after it.
  void read_all(std::pmr::vector<double>& cells) const {
    cells.resize(view.rows * view.columns + simd::max_lanes<double>);
    if (view.kind != CostView::Kind::points) {
      view.read(view, 0, view.rows, cells.data());
      return;
    }
    for (std::size_t row = 0; row < view.rows; ++row) {
      measure(row, cells.data() + row * view.columns);
    }
  }

  /// The most entries in a row.
  [[nodiscard]] std::size_t widest() const { return widest_; }
  /// The numbers that a buffer for `read` holds.
  [[nodiscard]] std::size_t buffer_size() const {
    return widest_ * (view.strided() ? (std::min)(tile_rows, view.rows) : 1) +
           simd::max_lanes<double>;
  }
  /// What it takes to read and scan one row.
  [[nodiscard]] std::uint64_t units() const {
    if (view.kind == CostView::Kind::sparse) {
      return 40 + sparse().costs.size() / (view.rows + 1) / 2;
    }
    return 40 + view.columns / (view.kind == CostView::Kind::function ? 2 : 16);
  }

  /// Calls `use(index, row)` for a run of rows. Threads may, with a buffer each.
  template <class Use>
  void read_each(std::size_t first, std::size_t last, double* buffer, const Use& use) const {
    for (std::size_t row = first; row < last; ++row) {
      if (!view.strided()) {
        use(row, read_ready(row, (std::min)(row + 1, view.rows - 1), buffer));
        continue;
      }
      const std::size_t place = (row - first) % tile_rows;
      if (place == 0) {
        view.read(view, row, (std::min)(tile_rows, last - row), buffer);
      }
      double* costs = buffer + place * view.columns;
      use(row, adjusted({costs, nullptr, view.columns}, costs));
    }
  }

  /// A row that is spread out costs about as much to read as its whole tile, but room to keep tiles
  /// in is dearer still. So they are kept only once such reads have proved common.
  void make_ready(std::size_t row) {
    if (!view.strided() || ++spread_reads_ <= view.rows / 8) {
      return;
    }
    tile_starts_.resize(view.rows / tile_rows + 1, not_gathered);
    if (tile_starts_[row / tile_rows] == not_gathered) {
      const std::size_t first = row / tile_rows * tile_rows;
      const std::size_t count = (std::min)(tile_rows, view.rows - first);
      tiles_.reserve(view.rows * view.columns);
      tile_starts_[row / tile_rows] = tiles_.size();
      tiles_.resize(tiles_.size() + count * view.columns);
      view.read(view, first, count, tiles_.data() + tile_starts_[row / tile_rows]);
    }
  }

  /// Threads may call this, with a buffer each. `next` is the row that will be read after it.
  Row read_ready(std::size_t row, std::size_t next, double* buffer) const {
    Row costs = fetch(row, buffer);
    if (const double* ahead = in_memory(next); ahead != nullptr) {
      costs.next = ahead;
    }
    return adjusted(costs, buffer);
  }

  Row read(std::size_t row, double* buffer) {
    make_ready(row);
    return read_ready(row, row, buffer);
  }

  [[nodiscard]] double coordinate(bool of_rows, std::size_t index, std::size_t axis) const {
    return of_rows ? row_points_[axis * padded(view.rows) + index]
                   : column_points_[axis * padded(view.columns) + index];
  }

  /// One cost, if `view.can_flip()`.
  [[nodiscard]] double cell(std::size_t row, std::size_t column) const {
    if (view.kind != CostView::Kind::points) {
      return view.cell(view, row, column) * scale;
    }
    double sum = 0;
    for (std::size_t axis = 0; axis < view.dimensions; ++axis) {
      const double gap = coordinate(false, column, axis) - coordinate(true, row, axis);
      const double square = gap * gap;
      sum += square;
    }
    return (view.squared ? sum : std::sqrt(sum)) * scale;
  }

  View view;
  double scale = 1;          ///< A power of two that every cost is multiplied by.
  double floor = -infinity;  ///< In a row, a cost below this reads as forbidden.

 private:
  static constexpr std::size_t not_gathered = SIZE_MAX;

  static std::size_t padded(std::size_t count) { return (count + 7) / 8 * 8; }

  [[nodiscard]] const SparseCosts& sparse() const {
    return *static_cast<const SparseCosts*>(view.source);
  }

  Row fetch(std::size_t row, double* buffer) const {
    if (view.kind == CostView::Kind::sparse) {
      const std::size_t start = sparse().starts[row];
      return {sparse().costs.data() + start, sparse().candidates.data() + start,
              sparse().starts[row + 1] - start};
    }
    if (const double* costs = in_memory(row); costs != nullptr) {
      return {costs, nullptr, view.columns};
    }
    if (view.kind == CostView::Kind::points) {
      measure(row, buffer);
    } else {
      view.read(view, row, 1, buffer);
    }
    return {buffer, nullptr, view.columns};
  }

  /// The whole row, if it lies anywhere as doubles, one after another.
  [[nodiscard]] const double* in_memory(std::size_t row) const {
    if (!tile_starts_.empty() && tile_starts_[row / tile_rows] != not_gathered) {
      return tiles_.data() + tile_starts_[row / tile_rows] + row % tile_rows * view.columns;
    }
    return view.doubles && !view.strided() ? address_of<double>(view, row, 0) : nullptr;
  }

  Row adjusted(Row row, double* buffer) const {
    if (scale != 1 || floor > -infinity) {
      std::transform(row.costs, row.costs + row.size, buffer,
                     [&](double cost) { return cost < floor ? infinity : cost * scale; });
      row.costs = buffer;
    }
    return row;
  }

  void measure(std::size_t row, double* out) const {
    const double* point = row_points_.data() + row;
    const double* others = column_points_.data();

    simd::dispatch(view.simd, [=, &shape = view]<class Isa>(Isa) THRONG_KERNEL {
      using Doubles = simd::Pack<double, Isa>;
      const std::size_t rows = padded(shape.rows);
      const std::size_t columns = padded(shape.columns);
      const std::size_t dimensions = shape.dimensions;
      const bool squared = shape.squared;
      for (std::size_t at = 0; at < columns; at += Doubles::size) {
        const Doubles first = Doubles::load(others + at) - point[0];
        Doubles sum = first * first;
        const auto add = [&](std::size_t axis) THRONG_KERNEL {
          const auto gap = Doubles::load(others + axis * columns + at) - point[axis * rows];
          sum += gap * gap;
        };
        if (dimensions == 3) {
          add(1);
          add(2);
        } else {
          for (std::size_t axis = 1; axis < dimensions; ++axis) {
            add(axis);
          }
        }
        (squared ? sum : sqrt(sum)).store(out + at);
      }
    });
  }

  void copy_points(bool of_rows, auto& points) const {
    const std::size_t stride = padded(of_rows ? view.rows : view.columns);
    points.resize(stride * view.dimensions);
    view.read_points(view, of_rows, stride, points.data());
  }

  Late<Buffer<double>, View> row_points_;  ///< One axis after another.
  Late<Buffer<double>, View> column_points_;
  Late<Buffer<double>, View> tiles_;
  Late<Buffer<std::size_t>, View> tile_starts_;
  std::size_t widest_ = 0;
  std::uint64_t spread_reads_ = 0;
};

}  // namespace throng::detail::matching
