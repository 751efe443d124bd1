#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <vector>
#include <throng/core/vec.hpp>
#include <throng/diffusion/scent.hpp>
#include <throng/diffusion/steepest.hpp>
#include <throng/diffusion/wide.hpp>

namespace throng::detail {

/// A copy of one flood, in 4 bytes a cell. Moves are worked out when they are asked for: a table of
/// them would take several times as long to fill as the flood does.
class RouteTable {
 public:
  explicit RouteTable(std::pmr::memory_resource* memory) : values_(memory) {}

  /// Floods the scent from one cell, which stays its only goal. A wall gives no scent.
  void lay(auto& scent, const Vec2i& goal) {
    const GridMap& map = scent.map();
    scent.clear_goals();
    if (map.open(goal)) {
      scent.add_goal({.cell = goal}).value();
    }
    scent.flood();
    values_.resize(area_for(map));
    for (int y = 0; y < map.size().y(); ++y) {
      const auto row = ScentAccess::row(scent, y);
      std::transform(row.begin(), row.end(), &values_[index(map, {0, y})],
                     [](std::uint32_t value) { return value < wide::faintest ? 0 : value; });
    }
  }

  /// As `Scent::distance` was. One who is caught in a wall steps out of it first.
  [[nodiscard]] double distance(const auto& scent, const Vec2i& cell) const {
    const auto cells_from = [&](const Vec2i& from) {
      const double fall = double{wide::one} - values_[index(scent.map(), from)];
      return fall / (wide::doubling * scent.halvings_per_cell());
    };
    if (scented(scent.map(), cell)) [[likely]] {
      return cells_from(cell);
    }
    const Vec2i next = uphill(scent, cell);
    return next == cell ? std::numeric_limits<double>::infinity() : cells_from(next) + 1;
  }

  [[nodiscard]] bool scented(const GridMap& map, const Vec2i& cell) const {
    return values_[index(map, cell)] >= wide::faintest;
  }

  /// As `Scent::uphill` was, but on the terrain as it is: the cell itself if there is no move.
  [[nodiscard]] Vec2i uphill(const auto& scent, const Vec2i& cell) const {
    const GridMap& map = scent.map();
    const std::uint32_t* center = &values_[index(map, cell)];
    const Surroundings around(center, map.size().x() + 2);
    const std::size_t best = ScentAccess::steepest(scent, around, cell, *center);
    if (best == Surroundings::nowhere) {
      return cell;
    }
    return {cell.x() + Surroundings::offsets[best].x, cell.y() + Surroundings::offsets[best].y};
  }

  [[nodiscard]] bool empty() const { return values_.empty(); }

  /// Whether a loaded table is one for this map.
  [[nodiscard]] bool fits(const GridMap& map) const {
    const Vec2i& size = map.size();
    bool valid = values_.size() == area_for(map);
    for (int x = -1; valid && x <= size.x(); ++x) {
      valid = !scented(map, {x, -1}) && !scented(map, {x, size.y()});
    }
    for (int y = 0; valid && y < size.y(); ++y) {
      valid = !scented(map, {-1, y}) && !scented(map, {size.x(), y});
    }
    return valid;
  }

  void serialize(auto& archive) { archive(values_); }

 private:
  static std::size_t index(const GridMap& map, const Vec2i& cell) {
    const int at = (cell.y() + 1) * (map.size().x() + 2) + cell.x() + 1;
    return static_cast<std::size_t>(at);
  }
  static std::size_t area_for(const GridMap& map) { return index(map, map.size()) + 1; }

  std::pmr::vector<std::uint32_t> values_;  ///< Row by row, inside a border of cells without scent.
};

}  // namespace throng::detail
