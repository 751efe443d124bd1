#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/interaction/entity.hpp>
#include <throng/interaction/inlining.hpp>

namespace throng::detail::ioda {

/// An array whose elements never move, so that a birth leaves every reference good.
template <class T>
class Paged {
 public:
  static constexpr std::uint32_t page_size = 1024;

  explicit Paged(std::pmr::memory_resource* memory) : pages_(memory), starts_(memory) {}

  T& operator[](std::uint32_t slot) { return starts_[slot / page_size][slot % page_size]; }
  const T& operator[](std::uint32_t slot) const {
    return starts_[slot / page_size][slot % page_size];
  }

  void extend_to(std::size_t size) {
    if (size_ < size) [[unlikely]] {
      grow_to(size);
    }
  }

 private:
  THRONG_NOINLINE void grow_to(std::size_t size) {
    size += -size % 64;
    while (size_ < size) {
      if (size_ % page_size == 0) {
        pages_.emplace_back().reserve(page_size);
        starts_.emplace_back();
      }
      const std::size_t more = (std::min)(size - size_, page_size - size_ % page_size);
      pages_.back().resize(pages_.back().size() + more);
      starts_.back() = pages_.back().data();
      size_ += more;
    }
  }

  std::pmr::vector<std::pmr::vector<T>> pages_;
  std::pmr::vector<T*> starts_;
  std::size_t size_ = 0;
};

/// Cells are all made at once, and so lie in one page.
template <CellFamily T>
class Paged<T> {
 public:
  static constexpr auto page_size = static_cast<std::uint32_t>(max_slots);

  explicit Paged(std::pmr::memory_resource* memory) : cells_(memory) {}

  T& operator[](std::uint32_t slot) { return cells_[slot]; }
  const T& operator[](std::uint32_t slot) const { return cells_[slot]; }

  void extend_to(std::size_t size) { cells_.resize((std::max)(size, cells_.size())); }

 private:
  std::pmr::vector<T> cells_;
};

}  // namespace throng::detail::ioda
