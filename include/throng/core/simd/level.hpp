#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

/// 1 where packs are compiler vector types, 0 where they are Eigen arrays (MSVC). Define it as 0
/// to try the second kind on any compiler.
#ifndef THRONG_VECTOR_TYPES
#ifdef __GNUC__
#define THRONG_VECTOR_TYPES 1
#else
#define THRONG_VECTOR_TYPES 0
#endif
#endif

/// 1 where AVX2 and AVX-512 kernels are compiled. MinGW's GCC misaligns their spills.
#if THRONG_VECTOR_TYPES && defined(__x86_64__) && !defined(_WIN32)
#define THRONG_WIDE_SIMD 1
#else
#define THRONG_WIDE_SIMD 0
#endif

namespace throng {

enum class SimdLevel : std::uint8_t {
  baseline,  ///< 128 bits: SSE2, NEON, or whatever the compiler makes of them.
  avx2,
  avx512,  ///< With the F, DQ, BW and VL parts.
};

/// The widest level that this processor and this build can run.
[[nodiscard]] inline SimdLevel supported_simd_level() {
#if THRONG_WIDE_SIMD
  static const SimdLevel level = [] {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt")) {
      return SimdLevel::baseline;
    }
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return avx512 ? SimdLevel::avx512 : SimdLevel::avx2;
  }();
  return level;
#else
  return SimdLevel::baseline;
#endif
}

/// The level that kernels run at when `widest` is allowed.
[[nodiscard]] inline SimdLevel effective_simd_level(SimdLevel widest) {
  return (std::min)(widest, supported_simd_level());
}

[[nodiscard]] constexpr std::string_view name_of(SimdLevel level) {
  if (level == SimdLevel::baseline) {
    return "baseline";
  }
  return level == SimdLevel::avx2 ? "avx2" : "avx512";
}

}  // namespace throng
