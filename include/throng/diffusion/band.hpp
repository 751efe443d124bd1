#pragma once

// What a sweep hands to a kernel.

#include <cstddef>
#include <cstdint>
#include <throng/core/simd.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng::detail {

/// The same part of some consecutive lines, to update once. Pointers are to the first cell of the
/// first line in the group's first layer.
template <class T>
struct Band {
  const T* slices[3];  ///< The line in the slice before, the line itself, and in the slice after.
  const T* rows[2];    ///< In 3D, the lines before and after it in its slice.
  T* out;
  std::size_t in_pitch;  ///< From one layer to the next.
  std::size_t out_pitch;
  std::size_t in_stride;  ///< From one line to the next.
  std::size_t out_stride;
  std::size_t stride;  ///< The same in a plane.
  std::size_t line;    ///< The first one's number in the grid's layout,
  std::size_t index;   ///< and that of its first cell in a plane.
  std::size_t count;   ///< Of cells in a line: whole packs, so it may run into the margin.
  std::size_t lines;
  bool odd;      ///< In 2D, whether the first line's y is.
  bool streams;  ///< Whether `out` would leave the caches before it is read again.

  /// Leaves out the first line.
  template <int Dim>
  THRONG_KERNEL void advance() {
    slices[0] += in_stride;
    slices[1] += in_stride;
    slices[2] += in_stride;
    if constexpr (Dim == 3) {
      rows[0] += in_stride;
      rows[1] += in_stride;
    } else {
      odd = !odd;
    }
    out += out_stride;
    index += stride;
    ++line;
    --lines;
  }

  /// Stores a pack of `out`. Lines that stream come from main memory too, so that asks for more.
  template <bool Streams>
  THRONG_KERNEL void put(const auto& pack, std::size_t layer, std::size_t x,
                         const std::int8_t* links) const {
    if constexpr (Streams) {
      constexpr std::size_t ahead = 6144 / sizeof(T);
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

}  // namespace throng::detail
