#pragma once

#include <cstddef>
#include <memory_resource>
#include <type_traits>
#include <vector>

namespace throng::detail {

/// Starts every array on a cache line, since a pack that straddles two takes twice as long to load.
/// It follows its container through copies.
template <class T>
struct LineAllocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  static constexpr std::size_t alignment = 64;

  std::pmr::memory_resource* memory;

  LineAllocator(std::pmr::memory_resource* resource) : memory(resource) {}
  template <class U>
  LineAllocator(const LineAllocator<U>& other) : memory(other.memory) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(memory->allocate(count * sizeof(T), alignment));
  }
  void deallocate(T* block, std::size_t count) {
    memory->deallocate(block, count * sizeof(T), alignment);
  }
  friend bool operator==(const LineAllocator&, const LineAllocator&) = default;
};

template <class T>
using LineBuffer = std::vector<T, LineAllocator<T>>;

}  // namespace throng::detail
