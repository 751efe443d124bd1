#pragma once

// What packs can hold, and the pack operations on one plain number, so that a formula written for
// packs also runs on scalars.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace throng::simd {

template <class T>
concept Lane = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// The signed integer as wide as `T`: the lane type of indices and masks that go with it.
template <Lane T>
using IntegerLane = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

/// The most lanes of `T` in a pack at any level: the padding that whole-pack access needs.
template <Lane T>
inline constexpr std::size_t max_lanes = 64 / sizeof(T);

template <Lane T>
constexpr T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// `b` if the two are equal or either is NaN, at every level. Likewise `maximum`.
template <Lane T>
constexpr T minimum(T a, T b) {
  return a < b ? a : b;
}

template <Lane T>
constexpr T maximum(T a, T b) {
  return a > b ? a : b;
}

using std::abs;
using std::sqrt;

}  // namespace throng::simd
