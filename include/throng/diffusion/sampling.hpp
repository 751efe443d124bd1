#pragma once

// A field between its cells. Positions are in cell widths, from the center of the first cell.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/field.hpp>

namespace throng {

/// The position of a cell's center: its own coordinates, except in a hex grid.
template <Stencil S, std::floating_point T = float>
Vec<T, S::dim> center_of(const Vec<int, S::dim>& cell) {
  Vec<T, S::dim> center = cell.template cast<T>();
  center[0] += S::staggered && cell[1] % 2 != 0 ? T{0.5} : T{0};
  center[1] *= static_cast<T>(row_spacing<S>);
  return center;
}

/// The cell whose center is nearest, wall or not. Past an edge that does not wrap, that is one on
/// the edge.
template <class T, Stencil S, class Rule>
Result<Vec<int, S::dim>> closest_cell(const Field<T, S, Rule>& field,
                                      Vec<double, S::dim> position) {
  if (!is_finite(position)) {
    return Error{ErrorCode::invalid_argument, "a position must be finite"};
  }
  const auto wraps = [&](int axis) {
    return field.edges()[static_cast<std::size_t>(axis)] == Edge::wrap;
  };
  const auto confine = [&](int axis, double index) {
    return wraps(axis) ? index : std::clamp(index, 0.0, field.size()[axis] - 1.0);
  };
  if constexpr (S::staggered) {
    // The nearest center is in one of the two rows that are nearest.
    const auto nearest_in = [&](double row) {
      const double shift = std::fmod(row, 2) == 0 ? 0 : 0.5;
      const double column = confine(0, std::floor(position[0] - shift + 0.5));
      const Vec2d gap = position - Vec2d(column + shift, row * row_spacing<S>);
      return std::pair(squared_length(gap), Vec2d(column, row));
    };
    const double row = std::clamp(position[1], -1e300, 1e300) / row_spacing<S>;
    const double above = confine(1, confine(1, std::floor(row) + 1) - 1);
    const auto first = nearest_in(above);
    const auto second = nearest_in(confine(1, above + 1));
    position = first.first <= second.first ? first.second : second.second;
  }
  Vec<int, S::dim> cell;
  THRONG_UNROLL
  for (int axis = 0; axis < S::dim; ++axis) {
    const int size = field.size()[axis];
    if (const double from_edge = position[axis] + 0.5; from_edge >= 0 && from_edge < size)
        [[likely]] {
      cell[axis] = static_cast<int>(from_edge);
      continue;
    }
    const double index = confine(axis, std::floor(position[axis] + 0.5));
    const auto rest = static_cast<int>(wraps(axis) ? std::fmod(index, size) : index);
    cell[axis] = rest < 0 ? rest + size : rest;
  }
  return cell;
}

namespace detail {

/// Calls `use(site, weight)` for the corners of the square, cube or triangle of cell centers around
/// a position. Sites may lie past an edge.
template <Stencil S, class T>
void for_each_corner(const GridLayout& layout, Vec<T, S::dim> position, const auto& use) {
  position[1] /= static_cast<T>(row_spacing<S>);
  GridSite low{};
  std::array<T, 3> share{};
  THRONG_UNROLL
  for (int axis = 0; axis < S::dim; ++axis) {
    const std::size_t own = axis == S::dim - 1 ? 2 : static_cast<std::size_t>(axis);
    const auto size = static_cast<T>(layout.extent[own]);
    const T last = size - (S::staggered && axis == 0 ? T{0.5} : T{1});
    T at = position[axis];
    if (at < 0 || at > last) [[unlikely]] {
      // fmod is exact, and so the same everywhere.
      at = layout.wraps(own) ? std::fmod(at, size) : std::clamp(at, T{0}, last);
    }
    low[own] = static_cast<int>(at) - (at < 0 ? 1 : 0);
    share[own] = at - static_cast<T>(low[own]);
  }
  if constexpr (S::staggered) {
    // Sheared so that the two rows line up, a rhombus is two triangles.
    const int odd = low[2] & 1;
    const T along = share[0] - (static_cast<T>(odd) + share[2]) / 2;
    const int x = low[0] - (along < 0 ? 1 : 0);
    const T across = along < 0 ? along + 1 : along;
    const T excess = across + share[2] - 1;
    use(GridSite{x + 1, 0, low[2]}, excess < 0 ? across : 1 - share[2]);
    use(GridSite{x + odd, 0, low[2] + 1}, excess < 0 ? share[2] : 1 - across);
    use(excess < 0 ? GridSite{x, 0, low[2]} : GridSite{x + odd + 1, 0, low[2] + 1},
        std::abs(excess));
  } else {
    for_each_constant<std::size_t{1} << S::dim>([&](auto corner) {
      constexpr GridSite far_side{corner & 1U, (corner >> 2U) & 1U, (corner >> 1U) & 1U};
      const auto part = [&](std::size_t axis) {
        return far_side[axis] != 0 ? share[axis] : 1 - share[axis];
      };
      use(GridSite{low[0] + far_side[0], low[1] + far_side[1], low[2] + far_side[2]},
          part(0) * part(1) * part(2));
    });
  }
}

/// The weighted mean of `value_at(plane, spot)` over the corners that do not insulate. It must be
/// zero on a wall.
template <class Value, class T, Stencil S, class Rule>
THRONG_FLATTEN Result<Value> interpolate(const Field<T, S, Rule>& field,
                                         const Vec<T, S::dim>& position, int layer,
                                         const Value& zero, const auto& value_at) {
  THRONG_TRY(FieldAccess::require_layer(field, layer));
  if (!is_finite(position)) {
    return Error{ErrorCode::invalid_argument, "a position must be finite"};
  }
  Value sum = zero;
  T total = 0;
  const T* plane = FieldAccess::plane(field, layer);
  for_each_corner<S>(FieldAccess::layout(field), position, [&](GridSite site, T weight) {
    const GridSpot corner = FieldAccess::links(field).locate(site);
    total += weight * static_cast<T>(corner.wall != Wall::insulate);
    const Value term = value_at(plane, corner) * weight;
    sum += term;
  });
  return total > 0 ? Value(sum / total) : zero;
}

}  // namespace detail

/// The value at a position, interpolated linearly. Insulating walls are left out of the mean, and a
/// position past an edge that does not wrap is moved to it.
template <class T, Stencil S, class Rule>
Result<T> sample(const Field<T, S, Rule>& field, const typename Field<T, S, Rule>::Point& position,
                 int layer = 0) {
  return detail::interpolate(field, position, layer, T{0},
                             [](const T* plane, detail::GridSpot at) { return plane[at.index]; });
}

/// The rise for each unit of length: central differences at the cells around a position,
/// interpolated, so that it has no jumps.
template <class T, Stencil S, class Rule>
Result<Vec<T, S::dim>> gradient(const Field<T, S, Rule>& field,
                                const typename Field<T, S, Rule>::Point& position, int layer = 0) {
  using Point = Vec<T, S::dim>;
  const auto& links = detail::FieldAccess::links(field);
  const auto slope_at = [&](const T* plane, detail::GridSpot at) {
    Point sum = Point::Zero();
    if (at.wall != Wall::none) {
      return sum;
    }
    const T own = plane[at.index];
    T moment = 0;
    detail::for_each_constant<S::size>([&](auto which) {
      const detail::GridSpot next = links.neighbor(at.site, which);
      constexpr StencilOffset offset = S::offsets(false)[which];
      const Point direction =
          center_of<S, T>(detail::to_cell<S::dim>(detail::to_site<S::dim>(offset)));
      const Point term = direction * (next.wall == Wall::insulate ? 0 : plane[next.index] - own);
      sum += term;
      moment += direction[0] * direction[0];
    });
    return Point(sum / moment);
  };
  return detail::interpolate(field, position, layer, Point(Point::Zero()), slope_at);
}

}  // namespace throng
