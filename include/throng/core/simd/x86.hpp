#pragma once

// The x86 instructions that vector types have no operator for. They are reached through the
// builtins behind <immintrin.h>, since that header alone takes half as long to compile as Eigen.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <throng/core/simd/level.hpp>

#if THRONG_VECTOR_TYPES && defined(__SSE2__)

#define THRONG_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define THRONG_TARGET_AVX512 \
  __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,bmi,bmi2,popcnt")))
#define THRONG_SSE2 [[gnu::always_inline]] inline
#define THRONG_AVX2 THRONG_SSE2 THRONG_TARGET_AVX2
#define THRONG_AVX512 THRONG_SSE2 THRONG_TARGET_AVX512

// Vector types convert only by C-style casts, and the compilers' builtins differ in their signs.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wsign-conversion"

namespace throng::simd::x86 {

template <class T, std::size_t Count>
using Lanes [[gnu::vector_size(sizeof(T) * Count)]] = T;

using Long = long long;
using Bytes = Lanes<char, 16>;

template <class V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;

template <class V>
inline constexpr bool narrow = sizeof(LaneOf<V>) == 4;

/// A vector of that many bytes.
template <class V, std::size_t Size>
concept Register = sizeof(V) == Size;

/// Reads `Count` bytes, and zeroes the rest.
template <std::size_t Count>
THRONG_SSE2 Bytes load_bytes(const std::int8_t* source) {
  if constexpr (Count == 16) {
    Bytes bytes;
    __builtin_memcpy(&bytes, source, Count);
    return bytes;
  } else {
    std::conditional_t<Count == 8, std::int64_t, std::int32_t> word = 0;
    __builtin_memcpy(&word, source, Count);
    return (Bytes)Lanes<Long, 2>{word, 0};
  }
}

template <Register<16> V>
THRONG_SSE2 std::uint32_t sign_bits(V lanes) {
  return narrow<V> ? __builtin_ia32_movmskps((Lanes<float, 4>)lanes)
                   : __builtin_ia32_movmskpd((Lanes<double, 2>)lanes);
}

#ifdef __clang__
#define THRONG_STREAM(builtin, target, lanes) \
  __builtin_nontemporal_store(lanes, (decltype(lanes)*)(target))
#else
#define THRONG_STREAM(builtin, target, lanes) builtin((decltype(lanes)*)(target), lanes)

/// Reads signed bytes into the lanes of `V`.
template <Register<16> V>
THRONG_SSE2 V load_widened(const std::int8_t* source) {
  const Bytes bytes = load_bytes<narrow<V> ? 4 : 2>(source);
  const auto pairs = (Lanes<short, 8>)__builtin_ia32_punpcklbw128(bytes, bytes);
  const auto words = (Lanes<int, 4>)__builtin_ia32_punpcklwd128(pairs, pairs) >> 24;
  if constexpr (narrow<V>) {
    return __builtin_convertvector(words, V);
  } else {
    return __builtin_ia32_cvtdq2pd(words);
  }
}
#endif

THRONG_SSE2 void stream(void* target, Lanes<Long, 2> lanes) {
  THRONG_STREAM(__builtin_ia32_movntdq, target, lanes);
}

#if THRONG_WIDE_SIMD

// GCC declares a level's builtins when it first meets a plain function of that level.

THRONG_AVX2 void stream(void* target, Lanes<Long, 4> lanes) {
  THRONG_STREAM(__builtin_ia32_movntdq256, target, lanes);
}

THRONG_AVX512 void stream(void* target, Lanes<Long, 8> lanes) {
  THRONG_STREAM(__builtin_ia32_movntdq512, target, lanes);
}

#ifndef __clang__
/// `x < y ? x : y`, for which GCC compares and blends if `x` comes from `abs`.
THRONG_AVX512 Lanes<float, 16> minimum(Lanes<float, 16> x, Lanes<float, 16> y) {
  constexpr int current_rounding = 4;
  return __builtin_ia32_minps512_mask(x, y, x, -1, current_rounding);
}
#endif

template <Register<32> V>
THRONG_AVX2 std::uint32_t sign_bits(V lanes) {
  return narrow<V> ? __builtin_ia32_movmskps256((Lanes<float, 8>)lanes)
                   : __builtin_ia32_movmskpd256((Lanes<double, 4>)lanes);
}

template <Register<32> Mask>
THRONG_AVX2 Mask load_where(Mask mask, const void* source) {
  return (Mask)__builtin_ia32_maskloadd256((const Lanes<int, 8>*)source, (Lanes<int, 8>)mask);
}

template <Register<32> Mask, Register<32> V>
THRONG_AVX2 V select(Mask mask, V yes, V no) {
  using Floats = Lanes<float, 8>;
  return (V)__builtin_ia32_blendvps256((Floats)no, (Floats)yes, (Floats)mask);
}

/// For each byte, the positions of its set bits, lowest first, one to a nibble.
inline constexpr auto set_bit_positions = [] {
  std::array<std::uint32_t, 256> table{};
  for (unsigned byte = 1; byte < 256; ++byte) {
    table[byte] = table[byte & (byte - 1)] * 16 + static_cast<std::uint32_t>(__builtin_ctz(byte));
  }
  return table;
}();

/// Moves the 32-bit words whose bits are set to the front.
template <Register<32> V>
THRONG_AVX2 V compress(std::uint32_t words, V lanes) {
  using Words = Lanes<std::uint32_t, 8>;
  const Words order = (Words{} + set_bit_positions[words]) >> Words{0, 4, 8, 12, 16, 20, 24, 28};
  return (V)__builtin_ia32_permvarsi256((Lanes<int, 8>)lanes, (Lanes<int, 8>)order);
}

using Ints = Lanes<int, 16>;
using Longs = Lanes<Long, 8>;
inline constexpr int all_lanes = -1;  ///< As a mask, of whatever type the builtin has for it.

template <std::unsigned_integral Mask, Register<64> V>
THRONG_AVX512 V load_where(Mask mask, const void* source, V fill) {
  if constexpr (narrow<V>) {
    return (V)__builtin_ia32_loaddqusi512_mask((const int*)source, (Ints)fill, mask);
  } else {
    return (V)__builtin_ia32_loaddqudi512_mask((const Long*)source, (Longs)fill, mask);
  }
}

template <std::unsigned_integral Mask, Register<64> V>
THRONG_AVX512 void store_where(Mask mask, void* target, V lanes) {
  if constexpr (narrow<V>) {
    __builtin_ia32_storedqusi512_mask((int*)target, (Ints)lanes, mask);
  } else {
    __builtin_ia32_storedqudi512_mask((Long*)target, (Longs)lanes, mask);
  }
}

template <std::unsigned_integral Mask, Register<64> V>
THRONG_AVX512 V compress(Mask mask, V lanes) {
  if constexpr (narrow<V>) {
    return (V)__builtin_ia32_compresssi512_mask((Ints)lanes, (Ints)lanes, mask);
  } else {
    return (V)__builtin_ia32_compressdi512_mask((Longs)lanes, (Longs)lanes, mask);
  }
}

#ifdef __clang__
#define THRONG_BLEND(kind, mask, yes, no) __builtin_ia32_select##kind##_512(mask, yes, no)
#else
#define THRONG_BLEND(kind, mask, yes, no) __builtin_ia32_blendm##kind##_512_mask(no, yes, mask)
#endif

template <std::unsigned_integral Mask, Register<64> V>
THRONG_AVX512 V select(Mask mask, V yes, V no) {
  if constexpr (std::same_as<LaneOf<V>, float>) {
    return THRONG_BLEND(ps, mask, yes, no);
  } else if constexpr (std::same_as<LaneOf<V>, double>) {
    return THRONG_BLEND(pd, mask, yes, no);
  } else if constexpr (narrow<V>) {
    return (V)THRONG_BLEND(d, mask, (Ints)yes, (Ints)no);
  } else {
    return (V)THRONG_BLEND(q, mask, (Longs)yes, (Longs)no);
  }
}

/// Intel's number for a quiet comparison of reals, and for the same one of integers.
struct Test {
  int real;
  int integer;
};
inline constexpr Test equal{0, 0}, unequal{4, 4}, less{17, 1}, at_most{18, 2}, greater{30, 6},
    at_least{29, 5};
inline constexpr int current_rounding = 4;

template <int Real, int Integer, Register<64> V>
THRONG_AVX512 auto compare(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (std::same_as<T, float>) {
    return __builtin_ia32_cmpps512_mask(a, b, Real, all_lanes, current_rounding);
  } else if constexpr (std::same_as<T, double>) {
    return __builtin_ia32_cmppd512_mask(a, b, Real, all_lanes, current_rounding);
  } else if constexpr (narrow<V> && std::is_signed_v<T>) {
    return __builtin_ia32_cmpd512_mask((Ints)a, (Ints)b, Integer, all_lanes);
  } else if constexpr (narrow<V>) {
    return __builtin_ia32_ucmpd512_mask((Ints)a, (Ints)b, Integer, all_lanes);
  } else if constexpr (std::is_signed_v<T>) {
    return __builtin_ia32_cmpq512_mask((Longs)a, (Longs)b, Integer, all_lanes);
  } else {
    return __builtin_ia32_ucmpq512_mask((Longs)a, (Longs)b, Integer, all_lanes);
  }
}

// Clang finds the rest by itself.
#ifndef __clang__

template <Register<32> V>
THRONG_AVX2 V load_widened(const std::int8_t* source) {
  if constexpr (narrow<V>) {
    return __builtin_convertvector(__builtin_ia32_pmovsxbd256(load_bytes<8>(source)), V);
  } else {
    return __builtin_ia32_cvtdq2pd256(__builtin_ia32_pmovsxbd128(load_bytes<4>(source)));
  }
}

template <Register<64> V>
THRONG_AVX512 V load_widened(const std::int8_t* source) {
  if constexpr (narrow<V>) {
    const Ints words = __builtin_ia32_pmovsxbd512_mask(load_bytes<16>(source), Ints{}, all_lanes);
    return __builtin_convertvector(words, V);
  } else {
    const auto words = __builtin_ia32_pmovsxbd256(load_bytes<8>(source));
    return __builtin_ia32_cvtdq2pd512_mask(words, V{}, all_lanes);
  }
}

template <Register<32> V>
THRONG_AVX2 V sqrt(V lanes) {
  if constexpr (narrow<V>) {
    return __builtin_ia32_sqrtps256(lanes);
  } else {
    return __builtin_ia32_sqrtpd256(lanes);
  }
}

template <Register<64> V>
THRONG_AVX512 V sqrt(V lanes) {
  if constexpr (narrow<V>) {
    return __builtin_ia32_sqrtps512_mask(lanes, V{}, all_lanes, current_rounding);
  } else {
    return __builtin_ia32_sqrtpd512_mask(lanes, V{}, all_lanes, current_rounding);
  }
}

/// The register that starts `Words` 32-bit words into `first` and runs on into `next`.
template <int Words, Register<64> V>
THRONG_AVX512 V slide(V first, V next) {
  asm("" : "+v"(next));  // or GCC would load it a second time, as integers
  return (V)__builtin_ia32_alignd512_mask((Ints)next, (Ints)first, Words, Ints{}, all_lanes);
}

#endif
#endif

}  // namespace throng::simd::x86

#pragma GCC diagnostic pop
#undef THRONG_BLEND
#undef THRONG_STREAM
#undef THRONG_AVX512
#undef THRONG_AVX2
#undef THRONG_SSE2
#endif
