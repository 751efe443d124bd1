#pragma once

// A walk in world units along the moves of a scent.

#include <limits>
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
/// where that has arrived, to `end_in(cell)`. The moves must not form a cycle. `frame` is a
/// `GridFrame<2>`.
template <class Frame>
Stride stride_along(const Frame& frame, const Vec2i& size, const Vec2f& from, double reach,
                    const auto& move_from, const auto& end_in) {
  using Point = typename Frame::Point;
  const auto start = frame.cell_at(from, size);
  if (!start) {
    return {from, Climb::unreachable};
  }
  Point at(from.x(), from.y());
  for (Vec2i cell = *start;;) {
    const ScentMove move = move_from(cell);
    const bool last = move.outcome == Climb::arrived;
    if (!last && move.outcome != Climb::moving) {
      return {at.template cast<float>(), move.outcome};
    }
    const Point aim = last ? end_in(cell) : frame.to_world(move.to);
    const double gap = length(aim - at);
    if (gap > reach) {
      const Point part = (aim - at) * (reach / gap);
      return {(at + part).template cast<float>(), Climb::moving};
    }
    if (last) {
      return {aim.template cast<float>(), Climb::arrived};
    }
    reach -= gap;
    at = aim;
    cell = move.to;
  }
}

}  // namespace detail
}  // namespace throng
