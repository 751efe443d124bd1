#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include <throng/diffusion/moving_ai.hpp>
#include <throng/diffusion/scent.hpp>
#include "common/app.hpp"
#include "pursuit/maps.hpp"

namespace pursuit {

struct Routes {
  int reached = 0;
  int unreachable = 0;
  double walked = 0;  ///< By those who reached their goal, as is `optimal`.
  double optimal = 0;
  std::uint64_t hash = 0;

  [[nodiscard]] double length_ratio() const { return optimal > 0 ? walked / optimal : 1; }
};

/// Random starts and one target, with their optimal lengths by Dijkstra's algorithm.
std::vector<throng::Scenario> scatter(const GridMap& map, const std::vector<Vec2i>& area,
                                      int starts, std::uint64_t seed);

/// Floods a scent from each goal, and lets a pursuer climb it from each start.
Routes walk_all(example::App& app, const GridMap& map, std::span<const throng::Scenario> scenarios);

}  // namespace pursuit
