#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <throng/core/function_ref.hpp>
#include <throng/core/simd.hpp>

namespace throng {

template <std::floating_point T = float>
struct Neighbor {
  std::uint32_t index = 0;  ///< Into the points that the index was built from.
  T distance = 0;
};

template <std::floating_point T = float>
struct NearestOptions {
  T max_distance = std::numeric_limits<T>::infinity();
  /// If set, only points whose index it accepts count. It is asked only about those near enough.
  FunctionRef<bool(std::uint32_t)> accept{};
};

namespace detail {

/// Keeps the nearest of the neighbors offered: a few in order, or many in a heap.
template <class T>
class BestNeighbors {
 public:
  /// `room` must not be empty.
  BestNeighbors(std::span<Neighbor<T>> room, T limit, FunctionRef<bool(std::uint32_t)> accept)
      : room_(room), worst_{UINT32_MAX, limit}, accept_(accept) {}

  [[nodiscard]] T bound() const { return worst_.distance; }
  [[nodiscard]] bool could_take(Neighbor<T> neighbor) const { return nearer(neighbor, worst_); }

  void offer(Neighbor<T> neighbor) {
    if (!could_take(neighbor) || (accept_ && !accept_(neighbor.index))) {
      return;
    }
    if (uses_heap()) [[unlikely]] {
      push(neighbor);
    } else {
      insert(neighbor);
    }
    if (count_ == room_.size()) {
      worst_ = uses_heap() ? room_.front() : room_.back();
    }
  }

  std::span<Neighbor<T>> sorted() {
    if (uses_heap()) {
      std::sort_heap(room_.data(), room_.data() + count_, nearer);
    }
    return room_.first(count_);
  }

 private:
  static constexpr auto nearer = [](Neighbor<T> a, Neighbor<T> b) {
    return a.distance != b.distance ? a.distance < b.distance : a.index < b.index;
  };

  [[nodiscard]] bool uses_heap() const { return room_.size() > 128; }

  void insert(Neighbor<T> neighbor) {
    count_ = (std::min)(count_ + 1, room_.size());
    std::size_t at = count_ - 1;
    for (; at > 0 && nearer(neighbor, room_[at - 1]); --at) {
      room_[at] = room_[at - 1];
    }
    room_[at] = neighbor;
  }

  THRONG_NOINLINE void push(Neighbor<T> neighbor) {
    if (count_ == room_.size()) {
      std::pop_heap(room_.data(), room_.data() + count_--, nearer);
    }
    room_[count_++] = neighbor;
    std::push_heap(room_.data(), room_.data() + count_, nearer);
  }

  std::span<Neighbor<T>> room_;
  std::size_t count_ = 0;
  Neighbor<T> worst_;
  FunctionRef<bool(std::uint32_t)> accept_;
};

}  // namespace detail
}  // namespace throng
