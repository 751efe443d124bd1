#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/assembly/work.hpp>
#include <throng/core/late.hpp>
#include <throng/core/vec.hpp>

namespace throng::detail::assembly {

/// Cubes of one size, with one centered on the origin, and a number noted for some of them. Notes
/// are kept in bricks of 4 x 4 x 4 that never move: neighbors share memory, and the hash table of
/// bricks is small enough to enlarge within a step.
template <class Point>
class Lattice {
 public:
  explicit Lattice(std::pmr::memory_resource* memory) : table_(memory), pages_(memory) {}

  /// Forgets every note.
  void reset(float side) {
    side_ = side;
    table_.clear();
    bricks_ = 0;
  }

  [[nodiscard]] float side() const { return side_; }

  /// The whole coordinates of the cell that holds a point.
  [[nodiscard]] Point cell_at(const Point& point) const {
    const auto along = [this](float coordinate) { return floor_of(coordinate / side_ + 0.5F); };
    return {along(point.x()), along(point.y()), along(point.z())};
  }

  [[nodiscard]] Point snapped(const Point& point) const { return cell_at(point) * side_; }

  /// A cell's number, or `nobody`.
  [[nodiscard]] std::uint32_t find(const Point& cell) const {
    if (table_.empty()) {
      return nobody;
    }
    const Address address(cell);
    const std::uint32_t brick = table_[place_of(address.brick)].brick;
    return brick == nobody ? nobody : pages_[brick / page_size][brick % page_size][address.note];
  }

  /// The same, to be written.
  std::uint32_t& note(const Point& cell) {
    if (2 * bricks_ >= table_.size()) {
      enlarge();
    }
    const Address address(cell);
    Entry& entry = table_[place_of(address.brick)];
    if (entry.brick == nobody) {
      entry = {address.brick, add_brick()};
    }
    return pages_[entry.brick / page_size][entry.brick % page_size][address.note];
  }

 private:
  using Key = std::array<std::uint32_t, 3>;
  using Brick = std::array<std::uint32_t, 64>;
  static constexpr std::size_t page_size = 64;
  static constexpr float all_whole = 0x1p23F;  ///< From here on, floats have no fraction.

  struct Address {
    Key brick;
    std::size_t note;

    explicit Address(const Point& cell) {
      const Key whole{code_of(cell.x()), code_of(cell.y()), code_of(cell.z())};
      brick = {whole[0] / 4, whole[1] / 4, whole[2] / 4};
      note = whole[0] % 4 + whole[1] % 4 * 4 + whole[2] % 4 * 16;
    }
  };

  struct Entry {
    Key key{};
    std::uint32_t brick = nobody;
  };

  /// Without SSE4.1, `std::floor` is several times slower.
  static float floor_of(float value) {
    if (!(std::abs(value) < all_whole)) [[unlikely]] {
      return value;
    }
    const auto whole = static_cast<std::int32_t>(value);
    return static_cast<float>(whole - (value < static_cast<float>(whole) ? 1 : 0));
  }

  /// A different number for each whole float.
  static std::uint32_t code_of(float whole) {
    return std::abs(whole) < all_whole
               ? static_cast<std::uint32_t>(static_cast<std::int32_t>(whole))
               : std::bit_cast<std::uint32_t>(whole);
  }

  /// Linear probing, in a table that is at most half full.
  [[nodiscard]] std::size_t place_of(const Key& key) const {
    std::uint64_t hash = key[0] * 0x9E3779B97F4A7C15 + key[1] * 0xC2B2AE3D27D4EB4F + key[2];
    hash = (hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15;
    auto place = static_cast<std::size_t>(hash >> 32U) & (table_.size() - 1);
    const auto differs = [&](const Key& other) {
      return ((other[0] ^ key[0]) | (other[1] ^ key[1]) | (other[2] ^ key[2])) != 0;
    };
    while (table_[place].brick != nobody && differs(table_[place].key)) {
      place = (place + 1) & (table_.size() - 1);
    }
    return place;
  }

  std::uint32_t add_brick() {
    if (bricks_ == pages_.size() * page_size) {
      pages_.emplace_back(page_size);
    }
    pages_[bricks_ / page_size][bricks_ % page_size].fill(nobody);
    return static_cast<std::uint32_t>(bricks_++);
  }

  void enlarge() {
    std::pmr::vector<Entry> old((std::max)(2 * table_.size(), 2 * page_size),
                                table_.get_allocator());
    old.swap(table_);
    for (const Entry& kept : old) {
      if (kept.brick != nobody) {
        table_[place_of(kept.key)] = kept;
      }
    }
  }

  std::pmr::vector<Entry> table_;
  LateVector<std::pmr::vector<Brick>, Point> pages_;
  std::size_t bricks_ = 0;
  float side_ = 1;
};

}  // namespace throng::detail::assembly
