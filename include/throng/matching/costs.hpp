#pragma once

// The ways to say what each pair costs, beside a dense Eigen matrix. None stores a matrix.
// Infinity forbids a pair; NaN and minus infinity are errors.

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <throng/core/vec.hpp>

namespace throng {

/// `cost(row, column)`. It must be pure: it is asked for a pair several times, and from all the
/// executor's threads at once.
template <class Fn>
concept PairCost = std::is_invocable_r_v<double, const Fn&, std::size_t, std::size_t>;

/// `fill(row, costs)` writes the row's cost for every column. It must be pure, as `PairCost` is.
template <class Fn>
concept RowCost = std::invocable<const Fn&, std::size_t, std::span<double>>;

template <class Fn>
struct CostFunction {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Fn fn;
};

template <class Fn>
  requires PairCost<Fn> || RowCost<Fn>
[[nodiscard]] CostFunction<Fn> cost_function(std::size_t rows, std::size_t columns, Fn fn) {
  return {rows, columns, std::move(fn)};
}

/// The distances from one set of points, the rows, to another. They are computed in double.
template <FixedVector Point>
struct PointCosts {
  std::span<const Point> rows;
  std::span<const Point> columns;
  bool squared = false;
};

template <class R>
using PointIn = typename decltype(std::span(std::declval<const R&>()))::value_type;

/// A contiguous range of points.
template <class R>
concept PointRange = FixedVector<PointIn<R>>;

template <PointRange Rows, PointRange Columns>
[[nodiscard]] auto distances(const Rows& rows, const Columns& columns) {
  return PointCosts<PointIn<Rows>>{rows, columns, false};
}

template <PointRange Rows, PointRange Columns>
[[nodiscard]] auto squared_distances(const Rows& rows, const Columns& columns) {
  return PointCosts<PointIn<Rows>>{rows, columns, true};
}

/// Lists of candidates; every other pair is forbidden. Row i's are the entries from `starts[i]` up
/// to `starts[i + 1]`, in any order. A pair that is listed twice costs the lesser.
struct SparseCosts {
  std::size_t columns = 0;
  std::span<const std::size_t> starts{};  ///< One more than there are rows.
  std::span<const int> candidates{};      ///< Each entry's column.
  std::span<const double> costs{};        ///< Each entry's cost.
};

}  // namespace throng
