#pragma once

// Takes one box of a grid through several updates while its lines are in cache.
// Level 0 is the source plane, and the last level the target. In each wave every level computes a
// few slices, one behind the level before. Levels between live in two rings, odd and even, and
// reach as far outside the box as later ones need, so boxes depend on nothing but the source.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <throng/core/simd.hpp>
#include <throng/diffusion/activity.hpp>
#include <throng/diffusion/band.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng::detail {

/// The least distance from `size` up that puts two arrays half a page out of step. A load waits for
/// an earlier store whose address ends in the same 12 bits.
template <class T>
constexpr std::size_t out_of_step(std::size_t size) {
  constexpr std::size_t page = 4096 / sizeof(T);
  return size + (page + page / 2 - size % page) % page;
}

template <class T, int Dim, std::size_t Layers>
class Wavefront {
 public:
  static constexpr int max_depth = Dim == 2 ? 16 : 4;
  /// The slices in a ring: those of a wave, and one more for each level.
  static constexpr int ring_slices = Dim == 2 ? TileActivity::tile : max_depth + 1;

  struct Planes {
    const T* source;
    T* target;
    std::size_t pitch;
    bool streams;
  };

  /// How many elements of scratch a box of this size needs.
  static std::size_t scratch_size(int width, int rows, int depth) {
    const std::size_t stride = GridLayout::whole_packs(width + 2 * GridLayout::margin) + gap;
    const int lines = ring_slices * (Dim == 3 ? rows + 2 * depth : 1);
    return depth > 1 ? 2 * out_of_step<T>(gap + Layers * static_cast<std::size_t>(lines) * stride)
                     : 0;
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
    if (depth > 1) {
      lay_rings(scratch + gap);
    }
  }

  /// `kernel(isa, band)` updates a band.
  template <class Isa, class Kernel>
  THRONG_KERNEL void run(Isa isa, const Kernel& kernel, TileActivity& activity) {
    for (int wave = low(2, 1); wave < box_.high[2] + depth_ - 1; wave += wave_slices) {
      for (int level = 1; level <= depth_; ++level) {
        if (planes_.streams && depth_ > 1) {
          prefetch_share(kernel.links(), level, wave + wave_slices + 1);
        }
        compute(isa, kernel, level, wave - (level - 1), activity);
      }
    }
    if (planes_.streams) {
      simd::finish_streams();
    }
  }

 private:
  /// The axis on which a band's lines follow each other.
  static constexpr std::size_t along = Dim == 2 ? 2 : 1;
  /// Between the lines of a ring. Its ends hold zero, as the margins of a plane do.
  static constexpr std::size_t gap = GridLayout::margin;
  static constexpr int wave_slices = ring_slices - max_depth;

  void lay_rings(T* room) {
    const int rows = Dim == 3 ? box_.high[1] - box_.low[1] + 2 * depth_ : 1;
    slice_size_ = static_cast<std::size_t>(rows) * Layers * (count_ + gap);
    rings_[0] = room;
    rings_[1] = room + out_of_step<T>(gap + ring_slices * slice_size_);
    for (T* first : rings_) {
      for (T* line = first; line < first + ring_slices * slice_size_; line += count_ + gap) {
        line[-1] = line[count_] = 0;
      }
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

  /// A level's part of a wave, band by band.
  template <class Isa, class Kernel>
  THRONG_KERNEL void compute(Isa isa, const Kernel& kernel, int level, int first_slice,
                             TileActivity& activity) {
    GridSite at{box_.low[0], Dim == 3 ? low(1, level) : 0, (std::max)(first_slice, low(2, level))};
    const int slices_end = (std::min)(first_slice + wave_slices, high(2, level));
    const int end = Dim == 2 ? slices_end : high(1, level);
    while (at[2] < slices_end && at[along] < end) {
      const int lines = (std::min)(evenly_spaced(at), end - at[along]);
      const Band<T> band = band_at(level, at[1], at[2], lines);
      kernel(isa, band);
      if (level == depth_) {
        note_changes(isa, band, at, activity);
      }
      at[along] += lines;
    }
  }

  /// How many lines can make a band from here on. The first and the last line of the grid, and of
  /// a tile or a ring, go alone, since a neighbor of each lies elsewhere.
  [[nodiscard]] int evenly_spaced(GridSite first) const {
    if (Dim == 3 && (line(0, first[2] - 1) == 0 || line(0, first[2] + 1) == 0)) {
      return 1;  // one void line stands for a whole slice
    }
    const int coordinate = first[along];
    const auto inner = [](int at, int size) { return at > 0 && at < size - 1 ? size - 1 - at : 1; };
    return (std::min)(inner(layout_.fold(along, coordinate), layout_.extent[along]),
                      inner(coordinate & (TileActivity::tile - 1), TileActivity::tile));
  }

  [[nodiscard]] std::size_t line(int row, int slice) const {
    return Dim == 3 ? layout_.line(row, slice)
                    : static_cast<std::size_t>(layout_.fold(2, slice) + 1);
  }

  [[nodiscard]] T* ring(int level, int row, int slice) const {
    const auto slot = static_cast<unsigned>(slice + 2 * ring_slices) % unsigned{ring_slices};
    const auto rows = static_cast<std::size_t>(Dim == 3 ? row - box_.low[1] + depth_ : 0);
    return rings_[level & 1] + slot * slice_size_ + rows * Layers * (count_ + gap);
  }

  [[nodiscard]] THRONG_KERNEL Band<T> band_at(int level, int row, int slice, int lines) const {
    const bool last = level == depth_;
    const std::size_t inset = last ? inset_ : 0;
    Band<T> band{};
    band.lines = static_cast<std::size_t>(lines);
    band.stride = layout_.stride;
    band.line = line(row, slice);
    band.index = band.line * layout_.stride + left_ + inset;
    band.odd = slice % 2 != 0;
    band.count = last ? GridLayout::whole_packs(box_.high[0] - box_.low[0]) : count_;
    band.out = last ? planes_.target + band.index : ring(level, row, slice);
    band.out_pitch = last ? planes_.pitch : count_ + gap;
    band.out_stride = last ? layout_.stride : Layers * (count_ + gap);
    // The first line of a tile is read again at once, to see whether it changed.
    band.streams = last && planes_.streams && (row | slice) % TileActivity::tile != 0;
    const auto read = [&](std::size_t pitch, std::size_t stride, const auto& line_at) {
      band.in_pitch = pitch;
      band.in_stride = stride;
      band.slices[0] = line_at(row, slice - 1);
      band.slices[1] = line_at(row, slice);
      band.slices[2] = line_at(row, slice + 1);
      if constexpr (Dim == 3) {
        band.rows[0] = line_at(row - 1, slice);
        band.rows[1] = line_at(row + 1, slice);
      }
    };
    if (level > 1) {
      read(count_ + gap, Layers * (count_ + gap),
           [&](int in_row, int in_slice) { return ring(level - 1, in_row, in_slice) + inset; });
    } else {
      read(planes_.pitch, layout_.stride, [&](int in_row, int in_slice) {
        return planes_.source + line(in_row, in_slice) * layout_.stride + left_;
      });
    }
    return band;
  }

  /// Each level asks for its share of the lines that the next wave starts from.
  THRONG_KERNEL void prefetch_share(const std::int8_t* links, int level, int first_slice) const {
    constexpr std::size_t cache_line = 64 / sizeof(T);
    const std::size_t share = GridLayout::whole_packs(static_cast<int>(count_) / depth_);
    const std::size_t end = static_cast<std::size_t>(level) * share;
    const int lines = Dim == 2 ? wave_slices : high(1, 1) - low(1, 1);
    for (int k = 0; k < lines; ++k) {
      const std::size_t number =
          Dim == 2 ? line(0, first_slice + k) : line(low(1, 1) + k, first_slice);
      const std::size_t start = number * layout_.stride + left_;
      for (std::size_t x = end - share; x < end; x += cache_line) {
        if (x % 64 == 0) {
          simd::prefetch<simd::Cache::second>(links, start + x);
        }
        for (std::size_t layer = 0; layer < Layers; ++layer) {
          simd::prefetch<simd::Cache::second>(planes_.source, layer * planes_.pitch + start + x);
        }
      }
    }
  }

  /// Flags the tiles in which the last update changed a bit of this band. Once a tile is flagged,
  /// its other bands are not compared.
  template <class Isa>
  THRONG_KERNEL void note_changes(Isa isa, const Band<T>& band, GridSite start,
                                  TileActivity& activity) {
    std::uint8_t* const flags = activity.changed(start);
    if (flags == all_flagged_) {
      return;
    }
    const int width = box_.high[0] - box_.low[0];
    const int tiles = (std::max)(width / TileActivity::tile, 1);
    bool all = true;
    for (int tile = 0; tile < tiles; ++tile) {
      const int x = tile * TileActivity::tile;
      if (flags[tile] != 0 ||
          differ(isa, band, x, tile + 1 < tiles ? x + TileActivity::tile : width)) {
        flags[tile] = 1;
      } else {
        all = false;
      }
    }
    all_flagged_ = all ? flags : all_flagged_;
  }

  template <class Isa>
  THRONG_KERNEL static bool differ(Isa /*isa*/, const Band<T>& band, int begin, int end) {
    using Values = simd::Pack<T, Isa>;
    using Bits = simd::IntegerLane<T>;
    for (std::size_t k = 0; k < band.lines * Layers; ++k) {
      const T* old = band.slices[1] + k / Layers * band.in_stride + k % Layers * band.in_pitch;
      const T* now = band.out + k / Layers * band.out_stride + k % Layers * band.out_pitch;
      for (int x = begin; x < end; x += int{Values::size}) {
        const std::uint32_t unequal =
            (Values::load(old + x).template as<Bits>() != Values::load(now + x).template as<Bits>())
                .bits();
        if (unequal != 0 && x + std::countr_zero(unequal) < end) {
          return true;
        }
      }
    }
    return false;
  }

  GridLayout layout_;
  Planes planes_;
  GridBox box_;
  int depth_;
  std::size_t left_ = 0;   ///< Where in a plane's line those of the rings start,
  std::size_t inset_ = 0;  ///< how far before the box that is,
  std::size_t count_ = 0;  ///< and how long they are.
  T* rings_[2]{};
  std::size_t slice_size_ = 0;  ///< In a ring.
  const std::uint8_t* all_flagged_ = nullptr;
};

}  // namespace throng::detail
