#pragma once

#include <new>
#include <vector>
#include <throng/core/line_buffer.hpp>

namespace throng::detail {

/// Leaves new elements unwritten.
template <class T>
struct UnfilledAllocator : LineAllocator<T> {
  using LineAllocator<T>::LineAllocator;

  static void construct(T* place) { ::new (place) T; }
};

/// Its `resize` touches no memory, so that budgeted work can pay for that a piece at a time.
template <class T>
using UnfilledVector = std::vector<T, UnfilledAllocator<T>>;

}  // namespace throng::detail
