#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <throng/diffusion/grid_layout.hpp>
#include <throng/diffusion/stencil.hpp>
#include <throng/diffusion/wide.hpp>

namespace throng::detail {

/// The scent in the eight cells around one, in the order of `Square8`.
struct Surroundings {
  static constexpr auto offsets = Square8::offsets(false);
  static constexpr std::size_t nowhere = 8;

  std::array<std::uint32_t, 8> values;

  Surroundings(const std::uint32_t* center, std::ptrdiff_t stride) {
    for_each_constant<8>([&](auto which) {
      constexpr StencilOffset offset = offsets[which];
      values[which] = center[offset.y * stride + offset.x];
    });
  }

  /// Makes up down, leaving cells without scent as they are.
  void invert() {
    for (std::uint32_t& value : values) {
      value = value < wide::faintest ? value : inverse(value);
    }
  }
  static std::uint32_t inverse(std::uint32_t value) { return wide::faintest - 1 - value; }

  /// Of the neighbors above `here`, the one whose logarithm rises most from `base` for each unit of
  /// length. A diagonal needs scent on both of its sides, so it cuts no corner.
  [[nodiscard]] std::size_t steepest(std::uint32_t here, std::int64_t base) const {
    // With the direction in the low bits, a maximum finds it without a branch.
    std::array<std::int64_t, 8> key{};
    for_each_constant<8>([&](auto which) {
      constexpr StencilOffset offset = offsets[which];
      const bool clear = which < 4 || (std::min)(values[offset.x < 0 ? 0 : 1],
                                                 values[offset.y < 0 ? 2 : 3]) >= wide::faintest;
      key[which] =
          (std::int64_t{values[which]} * 8 + std::int64_t{7 - which}) & -std::int64_t{clear};
    });
    const std::int64_t straight =
        (std::max)((std::max)(key[0], key[1]), (std::max)(key[2], key[3]));
    const std::int64_t diagonal =
        (std::max)((std::max)(key[4], key[5]), (std::max)(key[6], key[7]));
    const std::int64_t level = (std::max)(here, wide::faintest - 1);
    // 181 / 128 is the square root of 2.
    const bool slanted =
        (diagonal >> 3) > level && ((diagonal >> 3) - base) * 128 > ((straight >> 3) - base) * 181;
    const std::int64_t best = slanted ? diagonal : straight;
    return (best >> 3) > level ? static_cast<std::size_t>(7 - (best & 7)) : nowhere;
  }
};

}  // namespace throng::detail
