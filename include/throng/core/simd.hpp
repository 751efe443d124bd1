#pragma once

// A kernel has one body, written on packs, and runs at the widest level the processor has:
//
//   simd::dispatch(context.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
//     using Floats = simd::Pack<float, Isa>;
//     for (std::size_t i = 0; i < padded_count; i += Floats::size) {
//       (Floats::load(x + i) * gain).store(y + i);
//     }
//   });
//
// For every level to give the same bits:
// - Do a kernel's floating-point arithmetic on packs, its tail too. Under AVX-512, Clang fuses a
//   scalar `a * b + c` that is inlined into the kernel. For the same reason, call a user's scalar
//   code from outside the kernel, or through a function that is not inlined.
// - Let no result depend on `Pack::size`: not the order of a sum, and not the winner of a tie.

#include <throng/core/simd/lanes.hpp>
#include <throng/core/simd/level.hpp>

#if THRONG_VECTOR_TYPES
#include <throng/core/simd/vector_packs.hpp>
#else
#include <throng/core/simd/array_pack.hpp>
#endif

/// Unrolls the short loop that follows, which GCC does not do at -O2.
#ifdef __GNUC__
#define THRONG_UNROLL _Pragma("GCC unroll 16")
#else
#define THRONG_UNROLL
#endif

/// Keeps a call out of a kernel, which otherwise inlines everything that it reaches.
#ifdef __GNUC__
#define THRONG_NOINLINE __attribute__((noinline))
#else
#define THRONG_NOINLINE __declspec(noinline)
#endif

/// Inlines all that a hot function calls, which GCC at -O2 is too shy to do. The second also
/// inlines the function itself.
#ifdef __GNUC__
#define THRONG_FLATTEN __attribute__((flatten))
#define THRONG_FORCE_INLINE __attribute__((flatten, always_inline))
#else
#define THRONG_FLATTEN
#define THRONG_FORCE_INLINE
#endif

#if defined(__clang__)
#define THRONG_KERNEL_ENTRY __attribute__((flatten, noinline))
#elif defined(__GNUC__)
#define THRONG_KERNEL_ENTRY __attribute__((flatten, noinline, optimize("fp-contract=off")))
#else
#define THRONG_KERNEL_ENTRY
#endif

namespace throng::simd {

/// The pack of `T` at the level that `Isa` names.
template <Lane T, class Isa>
using Pack = typename Isa::template PackOf<T>;

namespace detail {

template <class Kernel>
THRONG_KERNEL_ENTRY auto run_baseline(const Kernel& kernel) {
#if THRONG_VECTOR_TYPES
  return kernel(baseline::Isa{});
#else
  return kernel(arrays::Isa{});
#endif
}

#if THRONG_WIDE_SIMD
template <class Kernel>
THRONG_TARGET_AVX2 THRONG_KERNEL_ENTRY auto run_avx2(const Kernel& kernel) {
  return kernel(avx2::Isa{});
}

template <class Kernel>
THRONG_TARGET_AVX512 THRONG_KERNEL_ENTRY auto run_avx512(const Kernel& kernel) {
  return kernel(avx512::Isa{});
}
#endif

}  // namespace detail

/// Returns `kernel(isa)` for the widest supported level up to `widest`.
template <class Kernel>
auto dispatch([[maybe_unused]] SimdLevel widest, const Kernel& kernel) {
#if THRONG_WIDE_SIMD
  const SimdLevel level = effective_simd_level(widest);
  if (level == SimdLevel::avx512) {
    return detail::run_avx512(kernel);
  }
  if (level == SimdLevel::avx2) {
    return detail::run_avx2(kernel);
  }
#endif
  return detail::run_baseline(kernel);
}

}  // namespace throng::simd
