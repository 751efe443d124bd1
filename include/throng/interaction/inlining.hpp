#pragma once

#include <cstddef>
#include <span>
#include <throng/core/simd.hpp>

// At -O2 a compiler stops inlining long before an agent's turn is one loop. So each line's loop is
// flattened, and whatever is large or rare beneath it is marked THRONG_NOINLINE.
#define THRONG_FLATTEN_APART THRONG_FLATTEN THRONG_NOINLINE

// GCC would pair a position's coordinates in a vector register. The moves in and out of it, and the
// stores that cannot be forwarded, make a turn on a lattice a sixth slower.
#if defined(__GNUC__) && !defined(__clang__)
#define THRONG_TURN_LOOP THRONG_FLATTEN_APART __attribute__((optimize("no-tree-slp-vectorize")))
#else
#define THRONG_TURN_LOOP THRONG_FLATTEN_APART
#endif

namespace throng::detail::ioda {

using simd::prefetch;

/// A pack that needs no dispatch.
template <simd::Lane T>
#if THRONG_VECTOR_TYPES
using NarrowPack = simd::Pack<T, simd::baseline::Isa>;
#else
using NarrowPack = simd::Pack<T, simd::arrays::Isa>;
#endif

/// Calls `fn(item, number)` for each item. At -O2, GCC vectorizes only loops of a known length.
template <class T>
void for_each_in_blocks(std::span<T> items, const auto& fn) {
  constexpr std::size_t block = 64;
  std::size_t first = 0;
  for (; first + block <= items.size(); first += block) {
    T* const start = items.data() + first;
    for (std::size_t at = 0; at < block; ++at) {
      fn(start[at], first + at);
    }
  }
  for (; first < items.size(); ++first) {
    fn(items[first], first);
  }
}

template <class Vector>
THRONG_NOINLINE void resize_out_of_line(Vector& items, std::size_t size) {
  items.resize(size);
}

template <class Vector>
THRONG_NOINLINE void push_out_of_line(Vector& items, const typename Vector::value_type& item) {
  items.push_back(item);
}

/// `push_back`, with the growing kept out of line.
template <class Vector>
void push(Vector& items, const typename Vector::value_type& item) {
  if (items.size() != items.capacity()) [[likely]] {
    items.push_back(item);
  } else {
    push_out_of_line(items, typename Vector::value_type(item));
  }
}

}  // namespace throng::detail::ioda
