#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/core/random.hpp>
#include <throng/interaction/entity.hpp>
#include <throng/interaction/inlining.hpp>

namespace throng::detail::ioda {

/// Fisher and Yates's shuffle, with two swaps for each draw. Returns the stream, moved on.
THRONG_FLATTEN_APART inline Random shuffle_places(std::span<Place> places, Random random) {
  std::uint64_t left = places.size();
  // Lemire's method on one half of a draw, which is exactly uniform.
  const auto place_last = [&](std::uint64_t half) {
    std::uint64_t scaled = half * left;
    if (static_cast<std::uint32_t>(scaled) < static_cast<std::uint32_t>(left)) [[unlikely]] {
      while ((scaled & UINT32_MAX) < (std::uint64_t{1} << 32U) % left) {
        scaled = (random.bits() >> 32U) * left;
      }
    }
    std::swap(places[static_cast<std::size_t>(--left)],
              places[static_cast<std::size_t>(scaled >> 32U)]);
  };
  while (left > 1) {
    const std::uint64_t bits = random.bits();
    place_last(bits >> 32U);
    place_last(bits & UINT32_MAX);
  }
  return random;
}

}  // namespace throng::detail::ioda
