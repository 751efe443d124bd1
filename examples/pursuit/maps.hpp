#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/diffusion/grid_map.hpp>

namespace pursuit {

using throng::GridMap;
using throng::Vec2i;
using Trail = std::vector<Vec2i>;

/// A Moving AI `.map` file, or a PNG mask in which dark pixels are walls.
GridMap load_map(const std::string& path);

/// The cells of the largest area in which every cell can reach every other.
std::vector<Vec2i> largest_area(const GridMap& map);

/// Calls `use(to)` for each of the eight moves that hits no wall and cuts no corner.
void for_each_move(const GridMap& map, const Vec2i& from, const auto& use) {
  for (const auto [x, y, z] : throng::Square8::offsets(false)) {
    const Vec2i to = from + Vec2i(x, y);
    if (map.open(to) && map.open({to.x(), from.y()}) && map.open({from.x(), to.y()})) {
      use(to);
    }
  }
}

inline Vec2i pick(const std::vector<Vec2i>& cells, throng::Random& random) {
  return cells[random.below(cells.size())];
}

}  // namespace pursuit
