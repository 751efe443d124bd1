#pragma once

// A walk in world units along the moves of a scent.

#include <limits>
#include <throng/compose/grid_frame.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/scent_options.hpp>

namespace throng {

/// Where a walk ends, and why.
struct Stride {
  Vec2f to;
  Climb outcome;
};

namespace detail {

inline Result<> require_reach(double reach) {
  return require_between(reach, 0, std::numeric_limits<double>::infinity(), "a reach");
}

/// Goes from center to center of the cells that `move_from(cell)` leads through, and in the cell
/// where that has arrived, to `end_in(cell)`. The moves must not form a cycle.
Stride stride_along(const GridFrame<2>& frame, const Vec2i& size, const Vec2f& from, double reach,
                    const auto& move_from, const auto& end_in) {
  const auto start = frame.cell_at(from, size);
  if (!start) {
    return {from, Climb::unreachable};
  }
  Vec2d at = from.cast<double>();
  for (Vec2i cell = *start;;) {
    const ScentMove move = move_from(cell);
    const bool last = move.outcome == Climb::arrived;
    if (!last && move.outcome != Climb::moving) {
      return {at.cast<float>(), move.outcome};
    }
    const Vec2d aim = last ? end_in(cell) : frame.to_world(move.to);
    const double gap = length(aim - at);
    if (gap > reach) {
      const Vec2d part = (aim - at) * (reach / gap);
      return {(at + part).cast<float>(), Climb::moving};
    }
    if (last) {
      return {aim.cast<float>(), Climb::arrived};
    }
    reach -= gap;
    at = aim;
    cell = move.to;
  }
}

}  // namespace detail
}  // namespace throng
