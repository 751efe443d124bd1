#pragma once

#include <concepts>
#include <cstddef>
#include <utility>
#include <throng/diffusion/cell.hpp>

namespace throng {
namespace detail {

template <class Rule, class Cell, std::size_t... Layer>
THRONG_CELL inline auto apply_rule(const Rule& rule, Cell* cells, std::index_sequence<Layer...>)
    -> decltype(rule(cells[Layer]...)) {
  return rule(cells[Layer]...);
}

}  // namespace detail

/// Sets `next` in one `FieldCell` for each of `layers` layers, from those cells alone. It runs on
/// packs of cells, so it branches with `select`, and it is not run where its inputs stand still.
template <class R, class T = float>
concept CellRule =
    std::copyable<R> && (R::layers >= 1) && requires(const R& rule, FieldCell<T, 4>* cells) {
      detail::apply_rule(rule, cells, std::make_index_sequence<R::layers>{});
    };

/// Plain diffusion.
struct Diffuse {
  static constexpr std::size_t layers = 1;

  template <class Cell>
  THRONG_CELL void operator()(Cell& cell) const {
    cell.next = cell.value + cell.flow;
  }
};

/// Gray and Scott's reaction U + 2V -> 3V, which grows Turing's spots and stripes when U diffuses
/// about twice as fast as V.
template <std::floating_point T = float>
struct GrayScott {
  static constexpr std::size_t layers = 2;

  T feed = T(0.037);  ///< The rate at which U is replaced and V washed out.
  T kill = T(0.06);   ///< The further rate at which V is removed.

  template <class V, int Neighbors>
  THRONG_CELL void operator()(FieldCell<V, Neighbors>& u, FieldCell<V, Neighbors>& v) const {
    const V reaction = u.value * v.value * v.value;
    u.next = u.value + u.flow + u.dt * (V(feed) * (V(1) - u.value) - reaction);
    v.next = v.value + v.flow + v.dt * (reaction - V(feed + kill) * v.value);
  }

  void serialize(auto& archive) { archive(feed, kill); }
};

}  // namespace throng
