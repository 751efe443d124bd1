#pragma once

#include <cmath>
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
