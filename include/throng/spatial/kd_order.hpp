#pragma once

// Arranges points so that each aligned group of 16, of 256, ... fills a compact box.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/core/simd/lanes.hpp>
#include <throng/core/vec.hpp>

namespace throng::detail {

template <int Dim, class T>
struct IndexedPoint {
  using Scalar = T;
  Vec<T, Dim> point;
  std::uint32_t index;
};

/// Moves the items that pass to the front, without branching on them. Returns how many did.
template <class Item, class Passes>
std::size_t partition_front(std::span<Item> items, const Passes& passes) {
  Item* front = items.data();
  for (Item& item : items) {
    const Item moved = item;
    item = *front;
    *front = moved;
    front += passes(moved) ? 1 : 0;
  }
  return static_cast<std::size_t>(front - items.data());
}

/// A coordinate that about `cut` of the items lie before, from a sample.
template <class Item>
auto pivot_for(std::span<Item> items, std::size_t cut, int axis, std::uint32_t& noise) {
  const auto estimate = [&]<std::size_t Size>(std::array<typename Item::Scalar, Size> sample) {
    for (auto& value : sample) {
      noise = noise * 1664525U + 1013904223U;
      value =
          items[static_cast<std::size_t>((std::uint64_t{noise} * items.size()) >> 32U)].point[axis];
    }
    // Insertion by minimum and maximum, which has no branch to mispredict.
    for (std::size_t end = 1; end < Size; ++end) {
      auto carried = sample[end];
      for (std::size_t at = 0; at < end; ++at) {
        carried =
            simd::maximum(std::exchange(sample[at], simd::minimum(sample[at], carried)), carried);
      }
      sample[end] = carried;
    }
    return sample[static_cast<std::size_t>(std::uint64_t{cut} * Size / items.size())];
  };
  using T = typename Item::Scalar;
  return items.size() > 256 ? estimate(std::array<T, 15>{}) : estimate(std::array<T, 3>{});
}

/// Quickselect: no item before `cut` is further along the axis than any after it. Unlike
/// `std::nth_element`, it gives one order on every platform, and mispredicts few branches.
template <class Item>
void cut_along(std::span<Item> items, std::size_t cut, int axis) {
  for (std::uint32_t noise = 1; cut > 0 && cut < items.size();) {
    const auto pivot = pivot_for(items, cut, axis, noise);
    std::size_t front =
        partition_front(items, [=](const Item& item) { return item.point[axis] < pivot; });
    if (front == 0) {
      front = partition_front(items, [=](const Item& item) { return item.point[axis] <= pivot; });
      if (front >= cut) {
        return;
      }
    }
    items = cut < front ? items.first(front) : items.subspan(front);
    cut -= cut < front ? 0 : front;
  }
}

template <class Item>
int widest_axis(std::span<Item> items) {
  auto low = items[0].point;
  auto high = low;
  for (std::size_t at = 1; at < items.size(); at += items.size() / 64 + 1) {
    low = low.cwiseMin(items[at].point);
    high = high.cwiseMax(items[at].point);
  }
  int axis = 0;
  (high - low).maxCoeff(&axis);
  return axis;
}

/// Halves the items, at powers of two, until no part is larger than `group`.
template <class Item>
void kd_order(std::span<Item> items, std::size_t group) {
  while (items.size() > group) {
    const std::size_t cut = std::bit_floor(items.size() - 1);
    cut_along(items, cut, widest_axis(items));
    kd_order(items.first(cut), group);
    items = items.subspan(cut);
  }
}

}  // namespace throng::detail
