#pragma once

// Every kind of costs behind one type, so that the solver is compiled once.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <throng/core/eigen.hpp>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/matching/costs.hpp>

namespace throng {

/// An Eigen matrix, array, map or block of numbers that lie in memory.
template <class M>
concept StoredMatrix =
    std::derived_from<M, Eigen::EigenBase<M>> && std::is_arithmetic_v<typename M::Scalar> &&
    ((M::Flags & Eigen::DirectAccessBit) != 0);

namespace detail::matching {

struct CostView {
  enum class Kind : std::uint8_t { matrix, function, points, sparse };

  Kind kind = Kind::matrix;
  std::size_t rows = 0;
  std::size_t columns = 0;
  const void* source = nullptr;
  /// Writes `count` whole rows, one after another. For matrices and functions.
  void (*read)(const CostView&, std::size_t first, std::size_t count, double* out) = nullptr;
  /// One cost, where the source can give it alone.
  double (*cell)(const CostView&, std::size_t row, std::size_t column) = nullptr;
  /// Writes the rows' or the columns' points, each axis `stride` after the last.
  void (*read_points)(const CostView&, bool of_rows, std::size_t stride, double* out) = nullptr;
  /// Checks the points, or the shape of the lists.
  Result<> (*validate)(const CostView&) = nullptr;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 0;
  std::size_t dimensions = 0;
  SimdLevel simd = SimdLevel::baseline;
  bool doubles = false;  ///< `source` is a matrix of them.
  bool squared = false;
  bool flipped = false;  ///< Its rows are the caller's columns.

  [[nodiscard]] bool strided() const { return kind == Kind::matrix && column_stride != 1; }
  [[nodiscard]] bool can_flip() const { return cell != nullptr || kind == Kind::points; }

  void flip() {
    std::swap(rows, columns);
    std::swap(row_stride, column_stride);
    flipped = !flipped;
  }
};

template <class T>
const T* address_of(const CostView& view, std::size_t row, std::size_t column) {
  return static_cast<const T*>(view.source) + static_cast<std::ptrdiff_t>(row) * view.row_stride +
         static_cast<std::ptrdiff_t>(column) * view.column_stride;
}

template <class T>
void widen(const T* numbers, std::size_t count, double* out, SimdLevel level) {
  std::size_t done = 0;
  if constexpr (simd::Lane<T> && !std::same_as<T, double>) {
    done = simd::dispatch(level, [=]<class Isa>(Isa) THRONG_KERNEL {
      using Doubles = simd::Pack<double, Isa>;
      std::size_t at = 0;
      for (; at + Doubles::size <= count; at += Doubles::size) {
        Doubles::load(numbers + at).store(out + at);
      }
      return at;
    });
  }
  std::copy(numbers + done, numbers + count, out + done);
}

template <class T>
void read_matrix(const CostView& view, std::size_t first, std::size_t count, double* out) {
  const std::size_t columns = view.columns;
  if (!view.strided()) {
    for (std::size_t row = 0; row < count; ++row) {
      widen(address_of<T>(view, first + row, 0), columns, out + row * columns, view.simd);
    }
    return;
  }
  // Eight columns at a time, so that both sides move whole cache lines.
  const std::ptrdiff_t stride = view.column_stride;
  if (count == 1) {
    const T* from = address_of<T>(view, first, 0);
    for (std::size_t column = 0; column < columns; ++column) {
      out[column] = static_cast<double>(from[static_cast<std::ptrdiff_t>(column) * stride]);
    }
    return;
  }
  std::size_t column = 0;
  for (; column + 8 <= columns; column += 8) {
    for (std::size_t ahead = column + 24; ahead < (std::min)(column + 32, columns); ++ahead) {
      for (std::size_t row = 0; row < count; row += 64 / sizeof(T)) {
        simd::prefetch(address_of<T>(view, first + row, ahead));
      }
      simd::prefetch(address_of<T>(view, first + count - 1, ahead));
    }
    for (std::size_t row = 0; row < count; ++row) {
      const T* from = address_of<T>(view, first + row, column);
      double* to = out + row * columns + column;
      THRONG_UNROLL
      for (std::ptrdiff_t step = 0; step < 8; ++step) {
        to[step] = static_cast<double>(from[step * stride]);
      }
    }
  }
  for (; column < columns; ++column) {
    for (std::size_t row = 0; row < count; ++row) {
      out[row * columns + column] = static_cast<double>(*address_of<T>(view, first + row, column));
    }
  }
}

template <class T>
double matrix_cell(const CostView& view, std::size_t row, std::size_t column) {
  return static_cast<double>(*address_of<T>(view, row, column));
}

template <StoredMatrix M>
CostView view_of(const M& matrix) {
  using T = std::remove_const_t<typename M::Scalar>;
  return {.rows = static_cast<std::size_t>(matrix.rows()),
          .columns = static_cast<std::size_t>(matrix.cols()),
          .source = matrix.data(),
          .read = read_matrix<T>,
          .cell = matrix_cell<T>,
          .row_stride = matrix.rowStride(),
          .column_stride = matrix.colStride(),
          .doubles = std::same_as<T, double>};
}

template <class Fn>
double function_cell(const CostView& view, std::size_t row, std::size_t column) {
  const Fn& fn = *static_cast<const Fn*>(view.source);
  return static_cast<double>(view.flipped ? fn(column, row) : fn(row, column));
}

template <class Fn>
void read_function(const CostView& view, std::size_t first, std::size_t count, double* out) {
  const Fn& fn = *static_cast<const Fn*>(view.source);
  const std::size_t size = view.columns;
  for (std::size_t line = first; line < first + count; ++line, out += size) {
    if constexpr (!PairCost<Fn>) {
      fn(line, std::span(out, size));
    } else if (view.flipped) {
      for (std::size_t row = 0; row < size; ++row) {
        out[row] = static_cast<double>(fn(row, line));
      }
    } else {
      for (std::size_t column = 0; column < size; ++column) {
        out[column] = static_cast<double>(fn(line, column));
      }
    }
  }
}

template <class Fn>
CostView view_of(const CostFunction<Fn>& costs) {
  CostView view{.kind = CostView::Kind::function,
                .rows = costs.rows,
                .columns = costs.columns,
                .source = &costs.fn,
                .read = read_function<Fn>};
  if constexpr (PairCost<Fn>) {
    view.cell = function_cell<Fn>;
  }
  return view;
}

template <class Point>
void read_points(const CostView& view, bool of_rows, std::size_t stride, double* out) {
  const auto& costs = *static_cast<const PointCosts<Point>*>(view.source);
  for (const Point& point : of_rows != view.flipped ? costs.rows : costs.columns) {
    for (int axis = 0; axis < Point::RowsAtCompileTime; ++axis) {
      out[static_cast<std::size_t>(axis) * stride] = static_cast<double>(point[axis]);
    }
    ++out;
  }
}

template <class Point>
Result<> validate_points(const CostView& view) {
  const auto& costs = *static_cast<const PointCosts<Point>*>(view.source);
  for (const auto& [side, points] : {std::pair{"row ", costs.rows}, {"column ", costs.columns}}) {
    for (std::size_t index = 0; index < points.size(); ++index) {
      for (int axis = 0; axis < Point::RowsAtCompileTime; ++axis) {
        if (const auto value = static_cast<double>(points[index][axis]);
            !(std::abs(value) <= 1e150)) {
          return Error{
              ErrorCode::invalid_argument, side,  index,
              " has the coordinate ",      value, ", which is not a number from -1e150 to 1e150"};
        }
      }
    }
  }
  return {};
}

template <class Point>
CostView view_of(const PointCosts<Point>& costs) {
  return {.kind = CostView::Kind::points,
          .rows = costs.rows.size(),
          .columns = costs.columns.size(),
          .source = &costs,
          .read_points = read_points<Point>,
          .validate = validate_points<Point>,
          .dimensions = Point::RowsAtCompileTime,
          .squared = costs.squared};
}

inline Result<> validate_lists(const CostView& view) {
  const auto& lists = *static_cast<const SparseCosts*>(view.source);
  if (lists.candidates.size() != lists.costs.size()) {
    return Error{ErrorCode::invalid_argument, "there are ",       lists.candidates.size(),
                 " candidates but ",          lists.costs.size(), " costs"};
  }
  for (std::size_t row = 0; row < view.rows; ++row) {
    const std::size_t start = lists.starts[row];
    const std::size_t end = lists.starts[row + 1];
    if (start > end || end > lists.costs.size() || end - start > std::size_t{INT32_MAX}) {
      return Error{ErrorCode::invalid_argument,
                   "row ",
                   row,
                   " cannot run from entry ",
                   start,
                   " to ",
                   end,
                   " of ",
                   lists.costs.size()};
    }
  }
  return {};
}

inline CostView view_of(const SparseCosts& costs) {
  return {.kind = CostView::Kind::sparse,
          .rows = costs.starts.empty() ? 0 : costs.starts.size() - 1,
          .columns = costs.columns,
          .source = &costs,
          .validate = validate_lists};
}

}  // namespace detail::matching

/// A stored matrix, `cost_function`, `distances`, `squared_distances` or `SparseCosts`.
template <class C>
concept StoredCosts = requires(const C& costs) { detail::matching::view_of(costs); };

/// Those, or an Eigen expression such as `-scores`, which is evaluated into a temporary matrix.
template <class C>
concept Costs = StoredCosts<C> || requires(const C& costs) {
  { costs.eval() } -> StoredCosts;
};

}  // namespace throng
