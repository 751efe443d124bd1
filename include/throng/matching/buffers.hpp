#pragma once

#include <concepts>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace throng::detail::matching {

/// Starts every array on a cache line: a pack that straddles two takes twice as long to load.
template <class T>
struct LineAllocator {
  using value_type = T;

  LineAllocator(std::pmr::memory_resource* resource) : memory(resource) {}
  template <class U>
  LineAllocator(const LineAllocator<U>& other) : memory(other.memory) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(memory->allocate(count * sizeof(T), 64));
  }
  void deallocate(T* items, std::size_t count) { memory->deallocate(items, count * sizeof(T), 64); }
  bool operator==(const LineAllocator& other) const { return *memory == *other.memory; }

  std::pmr::memory_resource* memory;
};

template <class T>
using Buffer = std::vector<T, LineAllocator<T>>;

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
