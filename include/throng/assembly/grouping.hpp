#pragma once

// Sorts points into compact groups of any size.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>
#include <throng/assembly/work.hpp>
#include <throng/spatial/kd_order.hpp>

namespace throng::detail::assembly {

template <class Point>
using ItemOf = IndexedPoint<3, typename Point::Scalar>;

/// Cuts the items near their middle, at a multiple of `unit`, and returns where.
template <class Item>
std::size_t halve(std::span<Item> items, std::size_t unit) {
  const std::size_t cut = (items.size() + unit - 1) / unit / 2 * unit;
  cut_along(items, cut, widest_axis(items));
  return cut;
}

template <class Item>
void group_now(std::span<Item> items, std::size_t unit) {
  while (items.size() > unit) {
    const std::size_t cut = halve(items, unit);
    group_now(items.first(cut), unit);
    items = items.subspan(cut);
  }
}

/// Orders the items so that each run of `unit`, from the first on, fills a compact box.
template <class Item>
SlicedWork group(const Context& context, std::span<Item> items, std::size_t unit) {
  while (items.size() > (std::max)(unit, std::size_t{4096})) {
    const std::size_t cut = halve(items, unit);
    co_yield 2 * items.size();
    co_yield group(context, items.first(cut), unit);
    items = items.subspan(cut);
  }
  group_now(items, unit);
  co_yield 3 * items.size() * static_cast<std::size_t>(std::bit_width(items.size() / unit));
}

}  // namespace throng::detail::assembly
