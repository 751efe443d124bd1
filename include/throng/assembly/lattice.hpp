#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/assembly/work.hpp>
#include <throng/core/vec.hpp>

namespace throng::detail::assembly {

/// Cubes of one size, with one centered on the origin, and a number noted for some of them.
class Lattice {
 public:
  explicit Lattice(std::pmr::memory_resource* memory) : notes_(memory) {}

  /// Forgets every note.
  void reset(float side) {
    side_ = side;
    notes_.clear();
    count_ = 0;
  }

  [[nodiscard]] float side() const { return side_; }

  /// The whole coordinates of the cell that holds a point.
  [[nodiscard]] Vec3f cell_at(const Vec3f& point) const {
    return point.unaryExpr([this](float along) { return std::floor(along / side_ + 0.5F); });
  }

  [[nodiscard]] Vec3f snapped(const Vec3f& point) const { return cell_at(point) * side_; }

  /// The number noted at a cell's center, or `nobody`.
  [[nodiscard]] std::uint32_t find(const Vec3f& center) const {
    return notes_.empty() ? nobody : notes_[place_of(center)].value;
  }

  /// Replaces any earlier note there. The value must not be `nobody`.
  void note(const Vec3f& center, std::uint32_t value) {
    if (2 * count_ >= notes_.size()) {
      enlarge();
    }
    Note& found = notes_[place_of(center)];
    count_ += found.value == nobody ? 1 : 0;
    found = {center, value};
  }

 private:
  struct Note {
    Vec3f center = Vec3f::Zero();
    std::uint32_t value = nobody;
  };

  /// Linear probing, in a table that is at most half full.
  [[nodiscard]] std::size_t place_of(const Vec3f& center) const {
    std::uint64_t hash = 0;
    for (const float along : {center.x(), center.y(), center.z()}) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(along + 0.0F)) * 0x9E3779B97F4A7C15;
      hash ^= hash >> 32U;
    }
    auto place = static_cast<std::size_t>(hash) & (notes_.size() - 1);
    while (notes_[place].value != nobody && notes_[place].center != center) {
      place = (place + 1) & (notes_.size() - 1);
    }
    return place;
  }

  void enlarge() {
    std::pmr::vector<Note> old((std::max)(2 * notes_.size(), std::size_t{256}),
                               notes_.get_allocator());
    old.swap(notes_);
    for (const Note& kept : old) {
      if (kept.value != nobody) {
        notes_[place_of(kept.center)] = kept;
      }
    }
  }

  std::pmr::vector<Note> notes_;
  std::size_t count_ = 0;
  float side_ = 1;
};

}  // namespace throng::detail::assembly
