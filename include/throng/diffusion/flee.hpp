#pragma once

#include <algorithm>
#include <cmath>
#include <throng/core/result.hpp>
#include <throng/diffusion/scent.hpp>

namespace throng {

struct FleeOptions {
  /// From 1 to 10: how many cells one cell of final distance is worth walking. Near 1, agents back
  /// into the nearest corner; higher, they cross the map for a better one.
  double daring = 1.2;
  double berth = 2;  ///< Agents keep this many cells from a threat if any route does.
};

/// Replaces the goals and the cover of `refuge`, so that after its next `update` it leads away from
/// the goals of `threat`, and around them out of dead ends. Where no threat can come, it has no
/// scent.
template <class Map>
Result<> flee(BasicScent<Map>& refuge, const BasicScent<Map>& threat,
              const FleeOptions& options = {}) {
  THRONG_TRY(detail::require_between(options.daring, 1, 10, "daring"));
  THRONG_TRY(detail::require_between(options.berth, 0, max_grid_side, "berth"));
  const Vec2i size = threat.map().size();
  if (&refuge == &threat || refuge.map().size() != size) {
    return Error{ErrorCode::invalid_argument, "fleeing needs two scents, on maps of one size"};
  }
  refuge.clear_goals();
  THRONG_TRY(refuge.set_cover({}));
  for (Vec2i cell(0, 0); cell.y() < size.y(); ++cell.y()) {
    for (cell.x() = 0; cell.x() < size.x(); ++cell.x()) {
      const double distance = threat.distance(cell);
      if (std::isinf(distance) || !refuge.map().open(cell)) {
        continue;
      }
      if (distance <= options.berth) {
        THRONG_TRY(refuge.add_cover(cell));
      }
      const auto farther = [&](int x, int y) {
        const double level = threat.level({cell.x() + x, cell.y() + y});
        return level < threat.level(cell) && !std::isinf(level);
      };
      // Any other cell is outshone by the corner that lies behind it.
      if (!farther(-1, 0) && !farther(1, 0) && !farther(0, -1) && !farther(0, 1)) {
        const double strength =
            std::clamp(options.daring * distance, -max_goal_strength, max_goal_strength);
        THRONG_TRY(refuge.add_goal({cell, strength}));
      }
    }
  }
  return {};
}

}  // namespace throng
