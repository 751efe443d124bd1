#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>
#include <vector>

namespace throng::detail {

/// Allocates from a resource, and leaves new elements unwritten.
template <class T>
struct UnfilledAllocator {
  using value_type = T;

  std::pmr::memory_resource* memory;

  UnfilledAllocator(std::pmr::memory_resource* resource) : memory(resource) {}
  template <class U>
  UnfilledAllocator(const UnfilledAllocator<U>& other) : memory(other.memory) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(memory->allocate(count * sizeof(T), alignof(T)));
  }
  void deallocate(T* values, std::size_t count) {
    memory->deallocate(values, count * sizeof(T), alignof(T));
  }
  static void construct(T* place) { ::new (place) T; }

  friend bool operator==(const UnfilledAllocator&, const UnfilledAllocator&) = default;
};

/// Its `resize` touches no memory, so that budgeted work can pay for that a piece at a time.
template <class T>
using UnfilledVector = std::vector<T, UnfilledAllocator<T>>;

}  // namespace throng::detail
