#pragma once

#include <string>
#include <vector>
#include <throng/diffusion/grid_map.hpp>

namespace bench {

/// A map, and cells on it that can all reach the first of them.
struct Arena {
  std::string name;
  throng::GridMap map;
  std::vector<throng::Vec2i> cells;

  /// A city of blocks, a corridor, and those public maps that are present.
  static const std::vector<Arena>& all();

  /// The map with a border: -1 in open cells, and -2 in walls.
  [[nodiscard]] std::vector<int> bordered() const {
    std::vector<int> marks;
    for (int y = -1; y <= map.size().y(); ++y) {
      for (int x = -1; x <= map.size().x(); ++x) {
        marks.push_back(map.open({x, y}) ? -1 : -2);
      }
    }
    return marks;
  }
  [[nodiscard]] int stride() const { return map.size().x() + 2; }
  [[nodiscard]] int bordered_index(const throng::Vec2i& cell) const {
    return (cell.y() + 1) * stride() + cell.x() + 1;
  }

  [[nodiscard]] bool routed() const { return map.size().maxCoeff() <= 256; }
  [[nodiscard]] std::string routing_title() const { return "diffusion/route 1000 agents, " + name; }
};

}  // namespace bench
