#pragma once

#include <cstddef>
#include <throng/diffusion/cell.hpp>

namespace test {

/// A user's rule with every kind of operation, and a neighbor that tells the stencil's order.
struct Predation {
  static constexpr std::size_t layers = 2;

  template <class Cell>
  THRONG_CELL void operator()(Cell& prey, Cell& hunter) const {
    using V = decltype(prey.value);
    using throng::simd::abs, throng::simd::sqrt, throng::simd::select, throng::simd::minimum;
    const V eaten = minimum(prey.value * hunter.value / (1.0F + abs(prey.value)), V(0.25F));
    prey.next = prey.value + prey.flow - prey.dt * eaten + 0.01F * prey.neighbors[2];
    hunter.next = select(eaten > 0.1F, sqrt(hunter.value), hunter.value) + hunter.flow;
  }
};

}  // namespace test
