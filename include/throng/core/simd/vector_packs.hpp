#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <throng/core/simd/lanes.hpp>
#include <throng/core/simd/level.hpp>
#include <throng/core/simd/x86.hpp>

#if THRONG_VECTOR_TYPES

// Vector types convert only by C-style casts.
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

namespace throng::simd::avx2 {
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
