#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <throng/core/line_buffer.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng {

/// Which cells of a rectangle are walls. Cell (0, 0) is at the top left.
class GridMap {
 public:
  /// A map with no walls.
  static Result<GridMap> create(
      const Vec2i& size, std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
    THRONG_TRY(detail::GridLayout::validate(detail::to_site(size, 1)));
    return GridMap(size, memory);
  }

  [[nodiscard]] const Vec2i& size() const { return size_; }
  /// False outside the map.
  [[nodiscard]] bool open(const Vec2i& cell) const {
    return detail::in_grid(cell, size_) && walls_[index(cell)] == 0;
  }

  Result<> set_wall(const Vec2i& cell, bool wall = true) {
    THRONG_TRY(detail::require_in_grid(cell, size_));
    walls_[index(cell)] = wall ? 1 : 0;
    return {};
  }

  /// One byte for each cell, row by row; a wall is not zero.
  [[nodiscard]] std::span<const std::uint8_t> walls() const { return walls_; }
  std::span<std::uint8_t> walls() { return walls_; }

  /// Where a cell of the map is in `walls`.
  [[nodiscard]] std::size_t index(const Vec2i& cell) const {
    const int at = cell.y() * size_.x() + cell.x();
    return static_cast<std::size_t>(at);
  }

 private:
  GridMap(const Vec2i& size, std::pmr::memory_resource* memory)
      : size_(size), walls_(index({0, size.y()}), 0, memory) {}

  Vec2i size_;
  detail::LineBuffer<std::uint8_t> walls_;
};

}  // namespace throng
