#pragma once

#include <cmath>
#include <optional>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>

namespace throng {

/// Where a grid lies in the world. By default, cell centers are at whole numbers.
template <int Dim = 2>
struct GridFrame {
  using Point = Vec<double, Dim>;

  Point origin = Point::Zero();  ///< The center of the first cell.
  double cell = 1;               ///< A cell's width, in world units.

  /// In cell widths from the origin.
  template <FixedVector V>
  [[nodiscard]] Point to_grid(const V& position) const {
    return (position.template cast<double>() - origin) / cell;
  }

  template <FixedVector V>
  [[nodiscard]] Point to_world(const V& place) const {
    const Point offset = place.template cast<double>() * cell;
    return origin + offset;
  }

  /// The square cell under a position, or nothing if that is off a grid of this size.
  template <FixedVector V>
  [[nodiscard]] std::optional<Vec<int, Dim>> cell_at(const V& position,
                                                     const Vec<int, Dim>& size) const {
    const Point place = to_grid(position);
    Vec<int, Dim> found;
    for (int axis = 0; axis < Dim; ++axis) {
      const double from_edge = place[axis] + 0.5;
      if (!(from_edge >= 0 && from_edge < size[axis])) {
        return std::nullopt;
      }
      found[axis] = static_cast<int>(from_edge);
    }
    return found;
  }

  Result<> validate() const {
    if (!is_finite(origin) || !(cell > 0) || std::isinf(cell)) [[unlikely]] {
      return Error{ErrorCode::invalid_argument,
                   "a grid's frame needs a finite origin and a positive, finite cell"};
    }
    return {};
  }

  void serialize(auto& archive) { archive(origin, cell); }
};

}  // namespace throng
