#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <throng/core/simd/lanes.hpp>
#include <throng/core/simd/level.hpp>

#if THRONG_VECTOR_TYPES

#if THRONG_WIDE_SIMD
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

// Vector types convert only by C-style casts, and GCC's intrinsics are macros at -O0.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wsign-conversion"

namespace throng::simd::baseline {
#define THRONG_PACK_BYTES 16
#define THRONG_PRIMITIVE
#include <throng/core/simd/vector_pack.inl>
#undef THRONG_PRIMITIVE
#undef THRONG_PACK_BYTES
}  // namespace throng::simd::baseline

#if THRONG_WIDE_SIMD

#define THRONG_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define THRONG_TARGET_AVX512 \
  __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,bmi,bmi2,popcnt")))

namespace throng::simd::avx2 {

/// For each byte, the positions of its set bits, lowest first, one to a byte.
inline constexpr auto set_bit_positions = [] {
  std::array<std::int64_t, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (int bit = 7; bit >= 0; --bit) {
      if (((byte >> bit) & 1U) != 0) {
        table[byte] = table[byte] * 256 + bit;
      }
    }
  }
  return table;
}();

#define THRONG_PACK_BYTES 32
#define THRONG_PRIMITIVE THRONG_TARGET_AVX2
#include <throng/core/simd/vector_pack.inl>  // NOLINT(readability-duplicate-include)
#undef THRONG_PRIMITIVE
#undef THRONG_PACK_BYTES
}  // namespace throng::simd::avx2

namespace throng::simd::avx512 {
#define THRONG_PACK_BYTES 64
#define THRONG_PRIMITIVE THRONG_TARGET_AVX512
#include <throng/core/simd/vector_pack.inl>  // NOLINT(readability-duplicate-include)
#undef THRONG_PRIMITIVE
#undef THRONG_PACK_BYTES
}  // namespace throng::simd::avx512

#endif
#pragma GCC diagnostic pop
#endif
