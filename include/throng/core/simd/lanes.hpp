#pragma once

// What packs can hold, and the pack operations on one plain number, so that a formula written for
// packs also runs on scalars.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

/// Lets CUDA device code call a function too.
#ifdef __CUDACC__
#define THRONG_HOST_DEVICE __host__ __device__
#else
#define THRONG_HOST_DEVICE
#endif

/// Marks every function and lambda between `dispatch` and the packs. Clang flattens one level of
/// calls only, and a body that is left out of line cannot inline its primitives.
#ifdef __clang__
#define THRONG_KERNEL __attribute__((always_inline))
#else
#define THRONG_KERNEL
#endif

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
THRONG_HOST_DEVICE constexpr T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// `b` if the two are equal or either is NaN, at every level. Likewise `maximum`.
template <Lane T>
THRONG_HOST_DEVICE constexpr T minimum(T a, T b) {
  return a < b ? a : b;
}

template <Lane T>
THRONG_HOST_DEVICE constexpr T maximum(T a, T b) {
  return a > b ? a : b;
}

enum class Cache : std::uint8_t { first = 3, second = 2 };

/// Asks for the cache line of `array[index]`, which will soon be read. It need not exist.
template <Cache Into = Cache::first, class T>
void prefetch([[maybe_unused]] const T* array, [[maybe_unused]] std::size_t index = 0) {
#ifdef __GNUC__
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(array) + index * sizeof(T);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved past its array
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, static_cast<int>(Into));
  asm volatile("");  // GCC deletes a loop or a function that only prefetches
#endif
}

/// Orders every earlier `Pack::stream` before the stores that follow.
inline void finish_streams() {
#if defined(__GNUC__) && defined(__SSE2__)
  __builtin_ia32_sfence();
#endif
}

using std::abs;
using std::sqrt;

}  // namespace throng::simd
