#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <numbers>

namespace throng {

/// From a cell to a neighbor, in cells.
struct StencilOffset {
  int x = 0;
  int y = 0;
  int z = 0;
};

/// Which cells are neighbors: 4, 6 or 8 of the adjacent ones, listed in opposite pairs. In a
/// staggered grid each odd row lies half a cell to the right, and rows are sqrt(3)/2 apart.
template <class S>
concept Stencil = (S::dim == 2 || S::dim == 3) && (S::size == 4 || S::size == 6 || S::size == 8) &&
                  requires(bool odd_row) {
                    { S::staggered } -> std::convertible_to<bool>;
                    { S::offsets(odd_row)[0] } -> std::convertible_to<StencilOffset>;
                  };

/// Von Neumann's neighborhood.
struct Square4 {
  static constexpr int dim = 2;
  static constexpr int size = 4;
  static constexpr bool staggered = false;
  static constexpr std::array<StencilOffset, size> offsets(bool /*odd_row*/) {
    return {{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  }
};

/// Moore's neighborhood, with equal weights.
struct Square8 {
  static constexpr int dim = 2;
  static constexpr int size = 8;
  static constexpr bool staggered = false;
  static constexpr std::array<StencilOffset, size> offsets(bool /*odd_row*/) {
    return {{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {1, -1}, {-1, 1}}};
  }
};

/// Pointy-topped hexagons in a rectangle ("odd-r").
struct Hex6 {
  static constexpr int dim = 2;
  static constexpr int size = 6;
  static constexpr bool staggered = true;
  static constexpr std::array<StencilOffset, size> offsets(bool odd_row) {
    const int right = odd_row ? 1 : 0;
    return {{{right - 1, -1}, {right, 1}, {right, -1}, {right - 1, 1}, {-1, 0}, {1, 0}}};
  }
};

/// The faces of a cube.
struct Cube6 {
  static constexpr int dim = 3;
  static constexpr int size = 6;
  static constexpr bool staggered = false;
  static constexpr std::array<StencilOffset, size> offsets(bool /*odd_row*/) {
    return {{{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};
  }
};

/// The distance between the centers of one row and the next.
template <Stencil S>
inline constexpr double row_spacing = S::staggered ? std::numbers::sqrt3 / 2 : 1;

}  // namespace throng
