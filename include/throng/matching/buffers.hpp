#pragma once

#include <concepts>
#include <cstddef>
#include <memory_resource>
#include <throng/core/line_buffer.hpp>

namespace throng::detail::matching {

template <class T>
using Buffer = LineBuffer<T>;

/// A buffer that rows and columns, which are ints, can index.
template <class T>
struct Table : Buffer<T> {
  explicit Table(std::pmr::memory_resource* memory) : Buffer<T>(memory) {}

  T& operator[](std::integral auto at) {
    return Buffer<T>::operator[](static_cast<std::size_t>(at));
  }
  const T& operator[](std::integral auto at) const {
    return Buffer<T>::operator[](static_cast<std::size_t>(at));
  }
};

}  // namespace throng::detail::matching
