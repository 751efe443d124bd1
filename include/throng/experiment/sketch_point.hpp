#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <throng/core/fixed_vector.hpp>

namespace throng {

/// A position or direction: a 2D or 3D vector of any scalar, or `{x, y}` or `{x, y, z}`.
struct SketchPoint {
  std::array<double, 3> at{};
  bool solid = false;

  template <class... Numbers>
    requires((std::is_arithmetic_v<Numbers> && ...) &&
             (sizeof...(Numbers) == 2 || sizeof...(Numbers) == 3))
  SketchPoint(Numbers... numbers)
      : at{static_cast<double>(numbers)...}, solid(sizeof...(Numbers) == 3) {}

  template <FixedVector V>
    requires(int{V::RowsAtCompileTime} == 2 || int{V::RowsAtCompileTime} == 3)
  SketchPoint(const V& vector) : solid(int{V::RowsAtCompileTime} == 3) {
    for (int axis = 0; axis < V::RowsAtCompileTime; ++axis) {
      at[static_cast<std::size_t>(axis)] = static_cast<double>(vector[axis]);
    }
  }

  [[nodiscard]] bool finite() const { return std::isfinite(at[0] + at[1] + at[2]); }
};

/// A layer's cells along each axis: a `Vec2i`, or `{x, y}`.
struct LayerSize {
  int x;
  int y;

  LayerSize(int across, int down) : x(across), y(down) {}

  template <FixedVector V>
    requires std::same_as<typename V::Scalar, int> && (int{V::RowsAtCompileTime} == 2)
  LayerSize(const V& size) : LayerSize(size[0], size[1]) {}
};

}  // namespace throng
