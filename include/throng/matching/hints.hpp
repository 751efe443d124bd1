#pragma once

// Advice to the compiler and the processor, where there is a way to give it.

#ifdef __GNUC__
#define THRONG_UNROLL _Pragma("GCC unroll 16")
#define THRONG_PREFETCH(address) __builtin_prefetch(address)
#else
#define THRONG_UNROLL
#define THRONG_PREFETCH(address) static_cast<void>(address)
#endif
