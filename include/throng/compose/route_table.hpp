#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/core/vec.hpp>
#include <throng/diffusion/scent.hpp>

namespace throng::detail {

/// What a climber needs of one flood, in 5 bytes a cell. Cells are indexed as the map's are.
struct RouteTable {
  static constexpr std::uint8_t no_move = 4;

  std::pmr::vector<float> distances;
  std::pmr::vector<std::uint8_t> moves;  ///< 3 * (dy + 1) + (dx + 1).

  explicit RouteTable(std::pmr::memory_resource* memory) : distances(memory), moves(memory) {}

  [[nodiscard]] Vec2i move_at(std::size_t index) const {
    return {moves[index] % 3 - 1, moves[index] / 3 - 1};
  }

  /// Floods the scent from one cell, and leaves it with no goal. A wall gives no scent.
  void lay(Scent& scent, const Vec2i& goal) {
    const GridMap& map = scent.map();
    distances.resize(map.walls().size());
    moves.resize(map.walls().size());
    if (map.open(goal)) {
      scent.add_goal({.cell = goal}).value();
    }
    scent.flood();
    for (int y = 0; y < map.size().y(); ++y) {
      for (int x = 0; x < map.size().x(); ++x) {
        const Vec2i cell(x, y);
        const Vec2i next = scent.uphill(cell)->to;
        // One who is caught in a wall steps out of it.
        const double distance = map.open(cell) ? scent.distance(cell) : scent.distance(next) + 1;
        distances[map.index(cell)] = static_cast<float>(distance);
        moves[map.index(cell)] =
            static_cast<std::uint8_t>(no_move + 3 * (next.y() - y) + (next.x() - x));
      }
    }
    scent.clear_goals();
  }

  /// Whether a loaded table is empty, or is one for this map.
  [[nodiscard]] bool fits(const GridMap& map) const {
    bool valid =
        distances.size() == moves.size() && (moves.empty() || moves.size() == map.walls().size());
    for (std::size_t index = 0; valid && index < moves.size(); ++index) {
      valid = moves[index] < 9 && distances[index] >= 0;
    }
    return valid;
  }

  void serialize(auto& archive) { archive(distances, moves); }
};

}  // namespace throng::detail
