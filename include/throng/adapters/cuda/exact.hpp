#pragma once

#include <cmath>
#include <concepts>
#include <throng/diffusion/cell.hpp>

#ifdef __CUDA_ARCH__
#define THRONG_DEVICE_UNROLL _Pragma("unroll")
#define THRONG_ROUNDED(name, plain, ...) \
  if constexpr (sizeof(T) == 4) {        \
    return __f##name##_rn(__VA_ARGS__);  \
  } else {                               \
    return __d##name##_rn(__VA_ARGS__);  \
  }
#else
#define THRONG_DEVICE_UNROLL
#define THRONG_ROUNDED(name, plain, ...) return plain;
#endif

namespace throng::cuda::detail {

/// A number whose every operation rounds once, as on the CPU. nvcc fuses a plain `a * b + c` by
/// default, but never these intrinsics.
template <std::floating_point T>
struct Exact {
  T raw;

  Exact() = default;
  THRONG_CELL Exact(T number) : raw(number) {}

  friend THRONG_CELL Exact operator+(Exact a, Exact b) {
    THRONG_ROUNDED(add, a.raw + b.raw, a.raw, b.raw)
  }
  friend THRONG_CELL Exact operator-(Exact a, Exact b) {
    THRONG_ROUNDED(sub, a.raw - b.raw, a.raw, b.raw)
  }
  friend THRONG_CELL Exact operator*(Exact a, Exact b) {
    THRONG_ROUNDED(mul, a.raw * b.raw, a.raw, b.raw)
  }
  friend THRONG_CELL Exact operator/(Exact a, Exact b) {
    THRONG_ROUNDED(div, a.raw / b.raw, a.raw, b.raw)
  }
  friend THRONG_CELL Exact sqrt(Exact a) { THRONG_ROUNDED(sqrt, std::sqrt(a.raw), a.raw) }
  friend THRONG_CELL Exact operator-(Exact a) { return -a.raw; }
  friend THRONG_CELL Exact abs(Exact a) { return std::abs(a.raw); }

  THRONG_CELL Exact& operator+=(Exact other) { return *this = *this + other; }
  THRONG_CELL Exact& operator-=(Exact other) { return *this = *this - other; }
  THRONG_CELL Exact& operator*=(Exact other) { return *this = *this * other; }
  THRONG_CELL Exact& operator/=(Exact other) { return *this = *this / other; }

  friend THRONG_CELL bool operator==(Exact a, Exact b) { return a.raw == b.raw; }
  friend THRONG_CELL bool operator<(Exact a, Exact b) { return a.raw < b.raw; }
  friend THRONG_CELL bool operator<=(Exact a, Exact b) { return a.raw <= b.raw; }
  friend THRONG_CELL bool operator>(Exact a, Exact b) { return a.raw > b.raw; }
  friend THRONG_CELL bool operator>=(Exact a, Exact b) { return a.raw >= b.raw; }

  friend THRONG_CELL Exact select(bool which, Exact a, Exact b) {
    return simd::select(which, a.raw, b.raw);
  }
  friend THRONG_CELL Exact minimum(Exact a, Exact b) { return simd::minimum(a.raw, b.raw); }
  friend THRONG_CELL Exact maximum(Exact a, Exact b) { return simd::maximum(a.raw, b.raw); }
};

}  // namespace throng::cuda::detail

#undef THRONG_ROUNDED
