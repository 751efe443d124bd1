#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <limits>
#include <throng/core/simd.hpp>

namespace throng {

/// Measures distance in three steps: each axis's gap (never negative) gives a `term`, the terms
/// `combine` into a measure that is cheap to compare, and `distance` finishes it. The first two
/// are also called on packs. No step may decrease as its input grows, `distance(term(gap))` must
/// be `gap`, and a measure must be at least each of its terms.
template <class M>
concept Metric = requires(float value) {
  { M::term(value) } -> std::same_as<float>;
  { M::combine(value, value) } -> std::same_as<float>;
  { M::distance(value) } -> std::same_as<float>;
};

/// Straight lines. Its measure is the squared distance.
struct Euclidean {
  template <class V>
  THRONG_KERNEL static V term(const V& gap) {
    return gap * gap;
  }
  template <class V>
  THRONG_KERNEL static V combine(const V& a, const V& b) {
    return a + b;
  }
  static auto distance(std::floating_point auto measure) { return std::sqrt(measure); }
};

/// The sum of the gaps: on a grid, von Neumann's neighborhood.
struct Manhattan : Euclidean {
  template <class V>
  THRONG_KERNEL static V term(const V& gap) {
    return gap;
  }
  static auto distance(std::floating_point auto measure) { return measure; }
};

/// The largest gap: on a grid, Moore's neighborhood.
struct Chebyshev : Manhattan {
  template <class V>
  THRONG_KERNEL static V combine(const V& a, const V& b) {
    using simd::maximum;
    return maximum(a, b);
  }
};

using VonNeumann = Manhattan;
using Moore = Chebyshev;

/// The largest finite measure whose distance is at most `radius`, which must not be negative.
/// Squaring alone would put the diagonal of a unit square outside a radius of `sqrt(2)`.
template <Metric M, std::floating_point T>
[[nodiscard]] T measure_limit(T radius) {
  using Bits = simd::IntegerLane<T>;
  const T measure = (std::min)(M::term(std::abs(radius)), (std::numeric_limits<T>::max)() / 2);
  const auto above = [&](Bits ulps) {
    return std::bit_cast<T>(std::bit_cast<Bits>(measure) + ulps);
  };
  return above(Bits{M::distance(above(1)) <= radius} + Bits{M::distance(above(2)) <= radius});
}

}  // namespace throng
