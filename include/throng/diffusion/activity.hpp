#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <throng/core/line_buffer.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng::detail {

/// The sites from `low` up to `high`.
struct GridBox {
  GridSite low{};
  GridSite high{};

  [[nodiscard]] std::uint64_t volume() const {
    return static_cast<std::uint64_t>(high[0] - low[0]) *
           static_cast<std::uint64_t>((high[1] - low[1]) * (high[2] - low[2]));
  }
};

/// Knows which tiles a pass must compute. Skipping is exact: if the last update changed nothing in
/// a tile or in those that touch it, it takes over `tile` more updates to change it. A tile is
/// computed once more after that, which leaves the same values in both of the sweep's planes.
template <class = void>
class BasicTileActivity {
 public:
  /// A tile's side. The last on each axis also takes what is left over.
  static constexpr int tile = 32;

  BasicTileActivity(const GridLayout& layout, std::pmr::memory_resource* memory)
      : layout_(layout), changed_(memory), needed_(memory), awake_(memory) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      tiles_[axis] = (std::max)(layout.extent[axis] / tile, 1);
    }
    changed_.assign(offset({0, 0, tiles_[2]}), 1);
    needed_ = awake_ = changed_;
  }

  [[nodiscard]] std::size_t size() const { return changed_.size(); }
  [[nodiscard]] int tile_of(std::size_t axis, int coordinate) const {
    return (std::min)(coordinate / tile, tiles_[axis] - 1);
  }
  [[nodiscard]] int start_of(std::size_t axis, int number) const {
    return number == tiles_[axis] ? layout_.extent[axis] : number * tile;
  }

  /// The flag of the tile that holds a site. Those of the tiles to its right follow it.
  std::uint8_t* changed(GridSite site) {
    return &changed_[offset({tile_of(0, site[0]), tile_of(1, site[1]), tile_of(2, site[2])})];
  }
  void wake(GridSite site) { *changed(site) = 1; }
  void wake_all() { std::fill(changed_.begin(), changed_.end(), std::uint8_t{1}); }

  void begin_pass() {
    if (std::memchr(changed_.data(), 0, size()) == nullptr) {
      awake_ = changed_;
    } else {
      wake_around_changes();
    }
    needed_.swap(changed_);
    std::fill(changed_.begin(), changed_.end(), std::uint8_t{0});
  }

  /// Calls `use(box)` with disjoint boxes that cover the tiles that this pass computes, each of at
  /// most `most` tiles along each axis.
  void for_each_box(GridSite most, const auto& use) const {
    const auto split = [&](std::size_t axis, GridBox& region, const auto& then) {
      const int parts = (tiles_[axis] + most[axis] - 1) / most[axis];
      for (int part = 0; part < parts; ++part) {
        region.low[axis] = part * tiles_[axis] / parts;
        region.high[axis] = (part + 1) * tiles_[axis] / parts;
        then();
      }
    };
    GridBox region;
    split(2, region,
          [&] { split(1, region, [&] { split(0, region, [&] { cover(region, use); }); }); });
  }

  void serialize(auto& archive) {
    for (auto* flags : {&changed_, &needed_, &awake_}) {
      archive.elements(std::span(*flags));
    }
  }

 private:
  [[nodiscard]] std::size_t offset(GridSite at) const {
    const int number = (at[2] * tiles_[1] + at[1]) * tiles_[0] + at[0];
    return static_cast<std::size_t>(number);
  }

  void wake_around_changes() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (tiles_[axis] > 1) {
        spread(axis);
      }
    }
    for (std::size_t at = 0; at < size(); ++at) {
      awake_[at] = changed_[at] | needed_[at];
    }
  }

  /// Flags the tiles beside each changed one, along an axis.
  void spread(std::size_t axis) {
    const std::size_t step = offset({axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0});
    const std::size_t run = step * static_cast<std::size_t>(tiles_[axis]);
    const std::uint8_t wraps = layout_.wraps(axis) ? 1 : 0;
    for (std::size_t start = 0; start < size(); start += run) {
      const std::uint8_t* from = &changed_[start];
      std::uint8_t* to = &awake_[start];
      for (std::size_t at = 0, last = run - step; at < step; ++at) {
        to[at] = from[at] | from[at + step] | (from[last + at] & wraps);
        to[last + at] = from[last + at] | from[last + at - step] | (from[at] & wraps);
      }
      for (std::size_t at = step; at + step < run; ++at) {
        to[at] = from[at - step] | from[at] | from[at + step];
      }
    }
    changed_.swap(awake_);
  }

  /// One box for each run of slices that have awake tiles, as narrow as those allow.
  void cover(const GridBox& region, const auto& use) const {
    GridBox box = region;
    for (int slice = region.low[2]; slice < region.high[2]; ++slice) {
      box.low[0] = region.high[0];
      box.high[0] = region.low[0];
      box.low[2] = slice;
      while (slice < region.high[2] && take_in(box, region, slice)) {
        ++slice;
      }
      box.high[2] = slice;
      if (box.low[2] < box.high[2]) {
        use(GridBox{first_site(box.low), first_site(box.high)});
      }
    }
  }

  bool take_in(GridBox& box, const GridBox& region, int slice) const {
    bool any = false;
    for (int row = region.low[1]; row < region.high[1]; ++row) {
      const std::uint8_t* awake = &awake_[offset({0, row, slice})];
      int left = region.low[0];
      int right = region.high[0];
      while (left < right && awake[left] == 0) {
        ++left;
      }
      while (left < right && awake[right - 1] == 0) {
        --right;
      }
      if (left < right) {
        box.low[0] = (std::min)(box.low[0], left);
        box.high[0] = (std::max)(box.high[0], right);
        any = true;
      }
    }
    return any;
  }

  [[nodiscard]] GridSite first_site(GridSite at) const {
    return {start_of(0, at[0]), start_of(1, at[1]), start_of(2, at[2])};
  }

  GridLayout layout_;
  GridSite tiles_{};
  LineBuffer<std::uint8_t> changed_;  ///< By the last update, or by an edit since.
  LineBuffer<std::uint8_t> needed_;   ///< Could change in the last pass.
  LineBuffer<std::uint8_t> awake_;
};
using TileActivity = BasicTileActivity<>;

}  // namespace throng::detail
