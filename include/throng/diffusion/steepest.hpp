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
    return choose(here, [base](Way straight, Way diagonal) {
      return (diagonal.value - base) * side > (straight.value - base) * slant;
    });
  }

  /// The same for each unit of cost. `toll(offset)` is what the logarithm falls by in a cell. A
  /// move pays half the toll of each of its two cells.
  [[nodiscard]] std::size_t steepest(std::uint32_t here, std::int64_t base,
                                     const auto& toll) const {
    return choose(here, [&](Way straight, Way diagonal) {
      const std::int64_t own = toll(StencilOffset{});
      const std::int64_t across = toll(offsets[straight.which]);
      const std::int64_t beyond = toll(offsets[diagonal.which]);
      // A cell's scent has paid all of its own toll, and its center only half.
      return straight.value <= here ||
             (2 * (diagonal.value - base) + beyond - own) * side * (own + across) >
                 (2 * (straight.value - base) + across - own) * slant * (own + beyond);
    });
  }

 private:
  /// The lengths of two moves, as 1 is to the square root of 2.
  static constexpr std::int64_t side = 128;
  static constexpr std::int64_t slant = 181;

  struct Way {
    std::int64_t value;
    std::size_t which;
  };

  /// The highest straight neighbor, or the highest diagonal one if `slanted` prefers it.
  [[nodiscard]] std::size_t choose(std::uint32_t here, const auto& slanted) const {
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
    const auto way = [](std::int64_t of) {
      return Way{of >> 3, static_cast<std::size_t>(7 - (of & 7))};
    };
    const bool diagonally = way(diagonal).value > level && slanted(way(straight), way(diagonal));
    const Way best = way(diagonally ? diagonal : straight);
    return best.value > level ? best.which : nowhere;
  }
};

}  // namespace throng::detail
