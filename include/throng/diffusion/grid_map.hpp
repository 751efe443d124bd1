#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory_resource>
#include <span>
#include <string_view>
#include <throng/core/line_buffer.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng {
namespace detail {

/// True of every letter but the given ones.
class OtherLetters {
 public:
  explicit OtherLetters(std::string_view letters) {
    for (const char letter : letters) {
      given_[static_cast<unsigned char>(letter)] = true;
    }
  }
  bool operator()(char letter) const { return !given_[static_cast<unsigned char>(letter)]; }

 private:
  bool given_[256]{};
};

}  // namespace detail

/// Which cells of a rectangle are walls. Cell (0, 0) is at the top left.
class GridMap {
 public:
  /// A map with no walls.
  static Result<GridMap> create(
      const Vec2i& size, std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
    THRONG_TRY(detail::GridLayout::validate(detail::to_site(size, 1)));
    return GridMap(size, memory);
  }

  /// A map from a picture, with one byte for each cell. Letters that are not in `open` are walls.
  template <class Rows = std::initializer_list<std::string_view>>
    requires requires(const Rows& rows) {
      std::string_view(*std::begin(rows));
      std::size(rows);
    }
  static Result<GridMap> from_rows(
      const Rows& rows, std::string_view open = ".GS",
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
    const auto side = [](std::size_t count) {
      return static_cast<int>((std::min)(count, std::size_t{INT32_MAX}));
    };
    const std::size_t width = std::size(rows) == 0 ? 0 : std::string_view(*std::begin(rows)).size();
    Result<GridMap> map = create({side(width), side(std::size(rows))}, memory);
    THRONG_TRY(map);
    const detail::OtherLetters wall(open);
    int y = 0;
    for (const std::string_view row : rows) {
      if (row.size() != width) {
        return Error{ErrorCode::invalid_argument, "row ", y, " has ", row.size(),
                     " cells, and row 0 has ",    width};
      }
      std::transform(row.begin(), row.end(), &map->walls_[map->index({0, y++})], wall);
    }
    return map;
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
  [[nodiscard]] std::span<const std::uint8_t> walls() const {
    return {walls_.data(), walls_.size()};
  }
  std::span<std::uint8_t> walls() { return {walls_.data(), walls_.size()}; }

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
