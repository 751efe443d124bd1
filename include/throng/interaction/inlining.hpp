#pragma once

#include <cstddef>
#include <throng/core/simd.hpp>

// At -O2 a compiler stops inlining long before an agent's turn is one loop. So each line's loop is
// flattened, and whatever is large or rare beneath it is marked THRONG_NOINLINE.
#define THRONG_FLATTEN_APART THRONG_FLATTEN THRONG_NOINLINE

namespace throng::detail::ioda {

using simd::prefetch;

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
