#pragma once

// What influence maps need besides diffusion and the arithmetic of `Field::assign`.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>
#include <throng/core/result.hpp>
#include <throng/diffusion/field.hpp>

namespace throng {

/// The share of a stamp's amount at distance `d`, as a part of its radius.
enum class Falloff : std::uint8_t {
  flat,       ///< 1
  linear,     ///< 1 - d
  quadratic,  ///< 1 - d * d
};

struct Stamp {
  double radius = 1;  ///< In cell widths, straight through walls.
  double amount = 1;
  Falloff falloff = Falloff::linear;
};

enum class Seek : std::uint8_t { highest, lowest };

template <class T, int Dim>
struct BestCell {
  Vec<int, Dim> cell;
  T value;
};

namespace detail {

/// Calls `use(site, index, squared distance)` once for each open cell within a radius, and
/// for each wall too if asked.
template <bool WallsToo = false, class T, Stencil S, class Rule>
THRONG_FLATTEN void for_each_within(const Field<T, S, Rule>& field, GridSite center, double radius,
                                    const auto& use) {
  const GridLayout& layout = FieldAccess::layout(field);
  // On an axis that wraps, the offsets from -size / 2 up to size / 2 name each cell once.
  const auto offsets = [&](std::size_t axis, double reach, int shift = 0) {
    const int size = layout.extent[axis];
    const int low = layout.wraps(axis) ? -((size + shift) / 2) : -center[axis];
    const auto most = static_cast<int>((std::min)(reach + 1, double{max_grid_side}));
    return std::pair((std::max)(low, -most), (std::min)(low + size - 1, most));
  };
  const auto [first_slice, last_slice] = offsets(2, radius / row_spacing<S>);
  const auto [first_row, last_row] = offsets(1, radius);
  for (int dz = first_slice; dz <= last_slice; ++dz) {
    for (int dy = first_row; dy <= last_row; ++dy) {
      GridSite site{0, layout.fold(1, center[1] + dy), layout.fold(2, center[2] + dz)};
      const std::size_t line = layout.index(site);
      const int shift = S::staggered ? site[2] % 2 - center[2] % 2 : 0;
      const double off_line = (S::staggered ? 0.75 : 1) * dz * dz + double{1} * dy * dy;
      const auto [first, last] =
          offsets(0, std::sqrt((std::max)(radius * radius - off_line, 0.0)), (std::min)(shift, 0));
      for (int dx = first; dx <= last; ++dx) {
        const double along = dx + shift / 2.0;
        const double square = along * along + off_line;
        site[0] = layout.fold(0, center[0] + dx);
        const std::size_t index = line + static_cast<std::size_t>(site[0]);
        if (square <= radius * radius && (WallsToo || FieldAccess::links(field).open(index))) {
          use(site, index, square);
        }
      }
    }
  }
}

inline Result<> require_radius(double radius) {
  return require_between(radius, 0, std::numeric_limits<double>::infinity(), "a radius");
}

}  // namespace detail

/// Adds a disc or ball of influence. The same stamp with a negative amount takes it away.
template <class T, Stencil S, class Rule>
Result<> stamp(Field<T, S, Rule>& field, const typename Field<T, S, Rule>::Cell& center,
               const Stamp& shape, int layer = 0) {
  static constexpr T limit = max_field_value<T>;
  THRONG_TRY(field.value(center, layer));
  THRONG_TRY(detail::require_radius(shape.radius));
  THRONG_TRY(detail::require_between(shape.amount, -limit, limit, "a stamp's amount"));
  auto& sweep = detail::FieldAccess::sweep(field);
  T* plane = sweep.front(static_cast<std::size_t>(layer));
  const double scale =
      shape.falloff == Falloff::flat ? 0 : 1 / (std::max)(shape.radius * shape.radius, 0.5);
  const auto amount_at = [scale, shape](double square) {
    const double part = (std::min)(square * scale, 1.0);
    return static_cast<T>(shape.amount *
                          (1 - (shape.falloff == Falloff::linear ? std::sqrt(part) : part)));
  };
  const detail::GridSite middle = detail::to_site(center);
  if (field.busy()) {  // an edit that waits before these may open a wall
    detail::for_each_within<true>(
        field, middle, shape.radius, [&](auto site, std::size_t, double square) {
          field.add(detail::to_cell<S::dim>(site), amount_at(square), layer).value();
        });
    return {};
  }
  std::size_t woken = 0;  // cells that share a pack share a tile
  detail::for_each_within(
      field, middle, shape.radius, [&](auto site, std::size_t index, double square) {
        plane[index] = std::clamp(plane[index] + amount_at(square), -limit, limit);
        if (const std::size_t pack = index / detail::GridLayout::margin;
            std::exchange(woken, pack) != pack) {
          sweep.wake(static_cast<std::size_t>(layer), site);
        }
      });
  return {};
}

/// The open cell with the highest or lowest value within a radius; of equals, the nearest.
template <class T, Stencil S, class Rule>
Result<BestCell<T, S::dim>> best_cell(const Field<T, S, Rule>& field,
                                      const typename Field<T, S, Rule>::Cell& center, double radius,
                                      int layer = 0, Seek seek = Seek::highest) {
  THRONG_TRY(field.value(center, layer));
  THRONG_TRY(detail::require_radius(radius));
  const T* plane = detail::FieldAccess::plane(field, layer);
  const T sign = seek == Seek::highest ? 1 : -1;
  detail::GridSite best{-1, 0, 0};
  T best_score = -std::numeric_limits<T>::infinity();
  double nearest = std::numeric_limits<double>::infinity();
  const auto consider = [&](detail::GridSite site, std::size_t index, double square) {
    const T score = sign * plane[index];
    if (score > best_score || (score == best_score && square < nearest)) {
      best = site;
      best_score = score;
      nearest = square;
    }
  };
  detail::for_each_within(field, detail::to_site(center), radius, consider);
  if (best[0] < 0) {
    return Error{ErrorCode::infeasible, "every cell within ", radius, " is a wall"};
  }
  return BestCell<T, S::dim>{detail::to_cell<S::dim>(best), sign * best_score};
}

/// Hill climbing: the neighbor with the steepest rise, or `from` at a peak. On a square grid it is
/// one of eight, and cuts no corner. For long ways, use a `Scent`.
template <class T, Stencil S, class Rule>
THRONG_FLATTEN Result<Vec<int, S::dim>> uphill(const Field<T, S, Rule>& field,
                                               const typename Field<T, S, Rule>::Cell& from,
                                               int layer = 0) {
  constexpr bool square = S::dim == 2 && !S::staggered;
  const auto own = field.value(from, layer);
  THRONG_TRY(own);
  const detail::GridSite start = detail::to_site(from);
  const auto toward = [&](detail::GridSite offset) {
    return detail::FieldAccess::links(field).locate(
        {start[0] + offset[0], start[1] + offset[1], start[2] + offset[2]});
  };
  detail::GridSite best = start;
  T steepest = 0;
  const auto moves = std::conditional_t<square, Square8, S>::offsets(start[2] % 2 != 0);
  THRONG_UNROLL
  for (const StencilOffset move : moves) {
    const auto next = toward(detail::to_site<S::dim>(move));
    const bool diagonal = square && move.x != 0 && move.y != 0;
    if (next.wall != Wall::none || (diagonal && (toward({move.x, 0, 0}).wall != Wall::none ||
                                                 toward({0, 0, move.y}).wall != Wall::none))) {
      continue;
    }
    const T rise = detail::FieldAccess::plane(field, layer)[next.index] - *own;
    if (const T slope = diagonal ? rise / std::numbers::sqrt2_v<T> : rise; slope > steepest) {
      best = next.site;
      steepest = slope;
    }
  }
  return detail::to_cell<S::dim>(best);
}

}  // namespace throng
