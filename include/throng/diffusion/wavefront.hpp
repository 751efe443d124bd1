#pragma once

// Takes one box of a grid through several updates while its lines are in cache.
// Level 0 is the source plane, and the last level the target. In each wave every level computes one
// slice, one behind the level before. Levels between live in two rings, odd and even, and reach as
// far outside the box as later ones need, so boxes depend on nothing but the source.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <throng/core/simd.hpp>
#include <throng/diffusion/activity.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng::detail {

/// Part of a line to update once. Pointers are to its first cell in the group's first layer.
template <class T>
struct LineJob {
  const T* slices[3];  ///< The line in the slice before, the line itself, and in the slice after.
  const T* rows[2];    ///< In 3D, the lines before and after it in its slice.
  T* out;
  std::size_t in_pitch;  ///< From one layer to the next.
  std::size_t out_pitch;
  std::size_t line;   ///< Its number in the grid's layout,
  std::size_t index;  ///< and that of its first cell in a plane.
  std::size_t count;  ///< Whole packs, so it may run into the margin.
  bool odd;
  bool streams;  ///< Whether `out` would leave the caches before it is read again.

  /// Stores a pack of `out`. Lines that stream come from main memory too, so that asks for more.
  template <bool Streams>
  THRONG_KERNEL void put(const auto& pack, std::size_t layer, std::size_t x,
                         const std::int8_t* links) const {
    if constexpr (Streams) {
      constexpr std::size_t ahead = 4096 / sizeof(T);
      simd::prefetch(slices[2], layer * in_pitch + x + ahead);
      simd::prefetch(links, x + ahead);
      pack.stream(out + layer * out_pitch + x);
    } else {
      pack.store(out + layer * out_pitch + x);
    }
  }

  [[nodiscard]] const T* toward(GridSite offset) const {
    return (offset[1] == 0 ? slices[offset[2] + 1] : rows[(offset[1] + 1) / 2]) + offset[0];
  }
};

/// Walks along a line, pack by pack, with the packs one cell to either side. At 64 bytes every
/// unaligned load spans two cache lines, so there one of the two is shifted out of registers.
template <class V>
class LineWindow {
  using T = typename V::Scalar;
  static constexpr bool shifts = V::size * sizeof(T) == 64;

 public:
  LineWindow() = default;
  THRONG_KERNEL explicit LineWindow(const T* line) : next_(V::load(line)) {}

  /// `cells` is the line's first pack, then each following one.
  THRONG_KERNEL void move_to(const T* cells) {
    cells_ = cells;
    here_ = shifts ? next_ : V::load(cells);
    next_ = shifts ? V::load(cells + V::size) : here_;
  }

  [[nodiscard]] THRONG_KERNEL V at(int offset) const {
    if (offset == 0) {
      return here_;
    }
    return shifts && offset > 0 ? here_.template slide<1>(next_) : V::load(cells_ + offset);
  }

 private:
  const T* cells_ = nullptr;
  V here_{};
  V next_{};
};

template <class T, int Dim, std::size_t Layers>
class Wavefront {
 public:
  static constexpr int max_depth = Dim == 2 ? 16 : 4;
  /// The tallest box.
  static constexpr int max_slice_tiles = Dim == 2 ? 16 : 2;

  struct Planes {
    const T* source;
    T* target;
    std::size_t pitch;
    bool streams;
  };

  /// How many elements of scratch a box of this size needs.
  static std::size_t scratch_size(int width, int rows, int depth) {
    const std::size_t stride = GridLayout::whole_packs(width + 2 * GridLayout::margin) + gap;
    const int lines = 2 * (depth + 1) * (Dim == 3 ? rows + 2 * depth : 1);
    return depth > 1 ? 2 * gap + Layers * stride * static_cast<std::size_t>(lines) : 0;
  }

  Wavefront(const GridLayout& layout, Planes planes, const GridBox& box, int depth, T* scratch)
      : layout_(layout), planes_(planes), box_(box), depth_(depth) {
    const int reach = depth > 8 ? 16 : depth > 1 ? 8 : 0;
    const int left = layout.wraps(0) ? box.low[0] - reach : (std::max)(box.low[0] - reach, 0);
    const int right = box.high[0] + reach;
    left_ = layout.index(0, left);
    inset_ = static_cast<std::size_t>(box.low[0] - left);
    count_ = GridLayout::whole_packs(
        (layout.wraps(0) ? right : (std::min)(right, layout.extent[0])) - left);
    prefetch_share_ = GridLayout::whole_packs(static_cast<int>(count_) / depth);
    for (int slice = box.low[2] - depth; slice <= box.high[2] + depth + 1; ++slice) {
      first_lines_[place(slice)] = static_cast<std::uint32_t>(layout.line(0, slice));
    }
    if (depth > 1) {
      lay_rings(scratch + gap);
    }
  }

  /// `kernel(isa, job)` updates a line.
  template <class Isa, class Kernel>
  THRONG_KERNEL void run(Isa isa, const Kernel& kernel, TileActivity& activity) {
    const int first = box_.low[2] - (depth_ - 1);
    const int lowest = low(2, 1);
    const int highest = high(2, 1) - 1;
    int newest = 0;
    for (int wave = first; wave < box_.high[2] + depth_ - 1; ++wave) {
      const int deepest = (std::min)({depth_, (wave - first) / 2 + 1, wave - lowest + 1});
      for (int level = (std::max)(1, wave - highest + 1); level <= deepest; ++level) {
        const int slice = wave - (level - 1);
        const auto slot = static_cast<std::size_t>(newest + depth_ - level);
        for (int row = Dim == 3 ? low(1, level) : 0; row < (Dim == 3 ? high(1, level) : 1); ++row) {
          const LineJob<T> job = job_for(level, slot, row, slice);
          if (planes_.streams && depth_ > 1) {
            prefetch_share(kernel.links(), level, row, wave + 3);
          }
          kernel(isa, job);
          if (level == depth_) {
            note_changes(isa, job, {box_.low[0], row, slice}, activity);
          }
        }
      }
      newest = newest == depth_ ? 0 : newest + 1;
    }
    if (planes_.streams) {
      simd::finish_streams();
    }
  }

 private:
  /// Between the lines of a ring. Its ends hold zero, as the margins of a plane do.
  static constexpr std::size_t gap = GridLayout::margin;

  /// Each ring has `depth + 1` slots, which its table lists twice over.
  void lay_rings(T* room) {
    const auto slot_count = static_cast<std::size_t>(depth_) + 1;
    const int rows = Dim == 3 ? box_.high[1] - box_.low[1] + 2 * depth_ : 1;
    const std::size_t slot_size = static_cast<std::size_t>(rows) * Layers * (count_ + gap);
    for (std::size_t slot = 0; slot < 2 * slot_count; ++slot) {
      rings_[0][slot] = room + 2 * (slot < slot_count ? slot : slot - slot_count) * slot_size;
      rings_[1][slot] = rings_[0][slot] + slot_size;
    }
    for (T* line = room; line < room + 2 * slot_count * slot_size; line += count_ + gap) {
      line[-1] = line[count_] = 0;
    }
  }

  /// What a level computes along an axis. Past an edge that is one void line, which comes out zero.
  [[nodiscard]] int low(std::size_t axis, int level) const {
    const int wanted = box_.low[axis] - (depth_ - level);
    return layout_.wraps(axis) ? wanted : (std::max)(wanted, -1);
  }
  [[nodiscard]] int high(std::size_t axis, int level) const {
    const int wanted = box_.high[axis] + (depth_ - level);
    return layout_.wraps(axis) ? wanted : (std::min)(wanted, layout_.extent[axis] + 1);
  }

  [[nodiscard]] std::size_t place(int slice) const {
    const int from_first = slice - box_.low[2] + max_depth;
    return static_cast<std::size_t>(from_first);
  }

  /// `GridLayout::line`, without its arithmetic.
  [[nodiscard]] std::size_t line(int row, int slice) const {
    const std::size_t first = first_lines_[place(slice)];
    row = Dim == 3 ? layout_.fold(1, row) : 0;
    return first == 0 || row < 0 ? 0 : first + static_cast<std::size_t>(row);
  }

  [[nodiscard]] T* ring(int level, std::size_t slot, int row) const {
    const auto lines = static_cast<std::size_t>(Dim == 3 ? row - box_.low[1] + depth_ : 0);
    return rings_[level & 1][slot] + lines * Layers * (count_ + gap);
  }

  /// `slot` is that of the slice before this one.
  [[nodiscard]] THRONG_KERNEL LineJob<T> job_for(int level, std::size_t slot, int row,
                                                 int slice) const {
    LineJob<T> job{};
    std::size_t inset = 0;
    job.line = line(row, slice);
    job.index = job.line * layout_.stride + left_;
    job.odd = slice % 2 != 0;
    if (level < depth_) [[likely]] {
      job.count = count_;
      job.out = ring(level, slot + 1, row);
      job.out_pitch = count_ + gap;
    } else {
      inset = inset_;
      job.index += inset;
      job.count = GridLayout::whole_packs(box_.high[0] - box_.low[0]);
      job.out = planes_.target + job.index;
      job.out_pitch = planes_.pitch;
      job.streams = planes_.streams;
    }
    const auto read = [&](std::size_t pitch, const auto& line_at) {
      job.in_pitch = pitch;
      job.slices[0] = line_at(row, 0);
      job.slices[1] = line_at(row, 1);
      job.slices[2] = line_at(row, 2);
      if constexpr (Dim == 3) {
        job.rows[0] = line_at(row - 1, 1);
        job.rows[1] = line_at(row + 1, 1);
      }
    };
    if (level > 1) [[likely]] {
      read(count_ + gap, [&](int in_row, int ahead) {
        return ring(level - 1, slot + static_cast<std::size_t>(ahead), in_row) + inset;
      });
    } else {
      read(planes_.pitch, [&](int in_row, int ahead) {
        return planes_.source + line(in_row, slice - 1 + ahead) * layout_.stride + left_;
      });
    }
    return job;
  }

  /// Each level asks for its share of a line that a later wave starts from.
  THRONG_KERNEL void prefetch_share(const std::int8_t* links, int level, int row, int slice) const {
    constexpr std::size_t cache_line = 64 / sizeof(T);
    const std::size_t start = line(row, slice) * layout_.stride + left_;
    const std::size_t end = static_cast<std::size_t>(level) * prefetch_share_;
    for (std::size_t x = end - prefetch_share_; x < end; x += cache_line) {
      if (x % 64 == 0) {
        simd::prefetch<simd::Cache::second>(links, start + x);
      }
      for (std::size_t layer = 0; layer < Layers; ++layer) {
        simd::prefetch<simd::Cache::second>(planes_.source, layer * planes_.pitch + start + x);
      }
    }
  }

  /// Flags the tiles in which the last update changed a bit of this line. Once a tile is flagged,
  /// its other lines are not compared.
  template <class Isa>
  THRONG_KERNEL void note_changes(Isa isa, const LineJob<T>& job, GridSite start,
                                  TileActivity& activity) {
    std::uint8_t* const flags = activity.changed(start);
    if (flags == all_flagged_) {
      return;
    }
    const int first = activity.tile_of(0, start[0]);
    bool all = true;
    for (int tile = first; tile <= activity.tile_of(0, box_.high[0] - 1); ++tile) {
      if (flags[tile - first] == 0) {
        const bool changed = differ(isa, job, activity.start_of(0, tile) - start[0],
                                    activity.start_of(0, tile + 1) - start[0]);
        if (changed) {
          flags[tile - first] = 1;
        }
        all &= changed;
      }
    }
    all_flagged_ = all ? flags : all_flagged_;
  }

  template <class Isa>
  THRONG_KERNEL static bool differ(Isa /*isa*/, const LineJob<T>& job, int begin, int end) {
    using Values = simd::Pack<T, Isa>;
    using Bits = simd::IntegerLane<T>;
    std::uint32_t lanes = 0;
    for (std::size_t layer = 0; layer < Layers; ++layer) {
      const T* old = job.slices[1] + layer * job.in_pitch;
      const T* now = job.out + layer * job.out_pitch;
      for (int x = begin; x < end; x += int{Values::size}) {
        const auto unequal =
            Values::load(old + x).template as<Bits>() != Values::load(now + x).template as<Bits>();
        lanes |= unequal.bits() & ((1U << (std::min)(end - x, int{Values::size})) - 1);
      }
    }
    return lanes != 0;
  }

  GridLayout layout_;
  Planes planes_;
  GridBox box_;
  int depth_;
  std::size_t left_ = 0;   ///< Where in a plane's line those of the rings start,
  std::size_t inset_ = 0;  ///< how far before the box that is,
  std::size_t count_ = 0;  ///< and how long they are.
  std::size_t prefetch_share_ = 0;
  T* rings_[2][2 * (max_depth + 1)];
  std::uint32_t first_lines_[(max_slice_tiles + 1) * TileActivity::tile + 2 * max_depth + 2];
  const std::uint8_t* all_flagged_ = nullptr;
};

}  // namespace throng::detail
