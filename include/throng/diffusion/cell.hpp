#pragma once

// The diffusion equation for one cell, u' = lambda * decay * (u + D * sum(u_i - u)), after
// Alexander Repenning's Collaborative Diffusion. `V` is a plain number or a pack of them, and both
// give the same bits. Nothing here or in rules.hpp needs more than device code has.

#include <throng/core/simd/lanes.hpp>

/// Marks a cell rule's `operator()`, and whatever it calls.
#define THRONG_CELL THRONG_HOST_DEVICE THRONG_KERNEL

namespace throng {

/// What a cell rule sees of one cell in one layer.
template <class V, int Neighbors>
struct FieldCell {
  V value;
  V neighbors[Neighbors];  ///< In the stencil's order. A wall or a missing neighbor reads 0.
  V flow;                  ///< `D * dt * sum(u_i - u)`, with walls and edges accounted for.
  V dt;                    ///< The share of a step that this update stands for: 1, 1/2 or 1/4.
  V next;                  ///< The rule's answer, before decay, lambda and sources.
};

namespace detail {

/// Opposite neighbors are added first, so a mirror image gets the same bits.
template <class V>
THRONG_CELL inline V sum_of_four(const V* neighbors) {
  return (neighbors[0] + neighbors[1]) + (neighbors[2] + neighbors[3]);
}

/// `sum(u_i - u)`. Of the first four neighbors, `links` exchange with the cell, and `more_links` of
/// the rest; the others read 0. Taking four at a time makes the answer exactly 0 in a level field.
template <class V, int Neighbors>
THRONG_CELL inline V imbalance(const FieldCell<V, Neighbors>& cell, const V& links,
                               [[maybe_unused]] const V& more_links) {
  const V kept = links * cell.value;
  const V first = sum_of_four(cell.neighbors) - kept;
  if constexpr (Neighbors == 4) {
    return first;
  } else {
    const V more_kept = more_links * cell.value;
    if constexpr (Neighbors == 6) {
      return first + ((cell.neighbors[4] + cell.neighbors[5]) - more_kept);
    } else {
      return first + (sum_of_four(cell.neighbors + 4) - more_kept);
    }
  }
}

/// Zero on a wall; for magnitudes on the way to being denormal; and
/// for NaN, whose bits differ between processors.
template <class V>
THRONG_CELL inline V settle(const V& value, const auto& open, const V& negligible) {
  using simd::abs;
  using simd::select;
  return select((abs(value) >= negligible) & open, value, V(0));
}

/// The factor for each of 1, 2 or 4 sub-steps that together multiply by `factor`.
template <class V>
THRONG_CELL inline V substep_root(const V& factor, int substeps) {
  using simd::sqrt;
  return substeps == 1 ? factor : substeps == 2 ? sqrt(factor) : sqrt(sqrt(factor));
}

/// A cell's own lambda and source. Amplified values stop growing at `limit`.
template <class V>
THRONG_CELL inline V apply_marks(const V& value, const V& lambda, const V& feed, const V& pinned,
                                 const V& limit) {
  using simd::maximum;
  using simd::minimum;
  using simd::select;
  const V scaled = lambda * value;
  return select(pinned > V(0), feed, maximum(minimum(scaled + feed, limit), -limit));
}

}  // namespace detail
}  // namespace throng
