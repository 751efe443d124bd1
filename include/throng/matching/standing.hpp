#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory_resource>
#include <utility>
#include <throng/core/late.hpp>
#include <throng/matching/shortlist.hpp>

namespace throng::detail::matching {

/// Who sits where, and at what prices: what a warm solve starts from. The shortlists are part of it
/// because they break ties.
template <class Use = void>
struct BasicStanding {
  explicit BasicStanding(std::pmr::memory_resource* memory)
      : prices(memory), column_of(memory), cost_of(memory), lists(memory) {}

  [[nodiscard]] bool fits(const CostView& view) const {
    return flipped == view.flipped && lists.size() == view.rows &&
           prices.size() == view.columns + 1;
  }

  void reserve(std::size_t row_count, std::size_t column_count) {
    prices.reserve(column_count + 1);
    column_of.reserve(row_count);
    cost_of.reserve(row_count);
    lists.reserve(row_count);
  }

  void clear() {
    prices.clear();
    column_of.clear();
    cost_of.clear();
    lists.clear();
    height = 0;
    forbids = false;
    flipped = false;
  }

  [[nodiscard]] std::size_t column(std::size_t row) const {
    return static_cast<std::size_t>(column_of[row]);
  }
  [[nodiscard]] double cost(std::size_t row) const { return cost_of[row]; }
  [[nodiscard]] double price(std::size_t at) const { return prices[at]; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(prices, column_of, cost_of, lists, height, forbids, flipped);
    if constexpr (Archive::loading) {
      archive.require(is_sound(), "its prices or seats are out of range");
    }
  }

  /// The last is that of being left out. Infinite where there is no seat.
  Late<Table<double>, Use> prices;
  Late<Table<int>, Use> column_of;
  Late<Table<double>, Use> cost_of;
  Late<Table<Shortlist>, Use> lists;
  /// The greatest price that the lists were made at, which sets their rounding.
  double height = 0;
  bool forbids = false;  ///< Some pair may be forbidden.
  bool flipped = false;

 private:
  [[nodiscard]] bool is_sound() const {
    const auto is_column = [&](int at) { return at >= 0 && std::cmp_less(at, prices.size()); };
    const auto is_cost = [](double number) { return number > -infinity; };
    const auto is_price = [](double number) {
      return number == infinity || std::abs(number) < 0x1p962;
    };
    const auto is_list = [&](const Shortlist& list) {
      return is_cost(list.bound) && std::ranges::all_of(list.costs, is_cost) &&
             std::ranges::all_of(list.columns, is_column);
    };
    return column_of.size() == lists.size() && cost_of.size() == lists.size() &&
           std::ranges::all_of(prices, is_price) && std::ranges::all_of(column_of, is_column) &&
           std::ranges::all_of(cost_of, is_cost) && std::ranges::all_of(lists, is_list);
  }
};
using Standing = BasicStanding<>;

}  // namespace throng::detail::matching
