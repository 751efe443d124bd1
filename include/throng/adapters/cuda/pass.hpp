#pragma once

// What a launch knows of a group of layers, and the update of one thread's run of cells. A run goes
// along the last axis (slices), so that neighboring threads read neighboring addresses.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <throng/adapters/cuda/exact.hpp>
#include <throng/diffusion/rules.hpp>
#include <throng/diffusion/stencil.hpp>

namespace throng::cuda::detail {

/// A `GridLayout` for device code. What lies past an edge is in a margin or the void line, which
/// hold walls and zeros.
struct Grid {
  int extent[3];
  bool wraps[3];
  int stride;
  int margin;

  [[nodiscard]] THRONG_CELL int fold(int axis, int coordinate) const {
    const int size = extent[axis];
    if (static_cast<unsigned>(coordinate) < static_cast<unsigned>(size)) {
      return coordinate;
    }
    return wraps[axis] ? (coordinate % size + size) % size : -1;
  }
  [[nodiscard]] THRONG_CELL int column(int x) const { return margin + fold(0, x); }

  /// The lines of a row in consecutive slices. The loop has no branch, so that the loads which
  /// follow from it are all in flight at once.
  template <int Dim, int Count>
  THRONG_CELL void find_lines(int row, int slice, int (&lines)[Count]) const {
    row = Dim == 3 ? fold(1, row) : 0;
    slice = wraps[2] ? fold(2, slice) : slice;
    const int turn = wraps[2] ? extent[2] : INT32_MAX;
    THRONG_DEVICE_UNROLL
    for (int k = 0; k < Count; ++k) {
      const bool inside =
          row >= 0 && static_cast<unsigned>(slice) < static_cast<unsigned>(extent[2]);
      lines[k] = inside ? 1 + slice * extent[1] + row : 0;
      slice = slice + 1 == turn ? 0 : slice + 1;
    }
  }
};

template <class T>
struct LayerPass {
  const T* in;
  T* out;
  T diffusion;
  T decay;
  T negligible;
  const std::uint32_t* marks_in_line;  ///< Null if the layer has no marks.
  const T* lambda;
  const T* feed;
  const std::int8_t* pinned;
};

template <class T, class S, class Rule>
struct Pass {
  Grid grid;
  const std::int8_t* links;
  const std::int8_t* more_links;
  LayerPass<T> layers[Rule::layers];
  Rule rule;
  int substeps;
  int updates;  ///< The sub-steps that this launch takes.
  T dt;
  T limit;
};

/// A stencil's steps along x, rows and slices, in two bits each: device code cannot call `offsets`.
template <class S, bool Odd>
inline constexpr std::uint64_t packed_offsets = [] {
  std::uint64_t bits = 0;
  int shift = 0;
  for (const StencilOffset to : S::offsets(Odd)) {
    const int row = S::dim == 3 ? to.y : 0;
    const int slice = S::dim == 3 ? to.z : to.y;
    bits |= static_cast<std::uint64_t>((to.x + 1) + 4 * (row + 1) + 16 * (slice + 1)) << shift;
    shift += 6;
  }
  return bits;
}();

template <class S>
THRONG_CELL int offset(bool odd, int which, int axis) {
  const std::uint64_t bits = odd ? +packed_offsets<S, true> : +packed_offsets<S, false>;
  return static_cast<int>((bits >> (6 * which + 2 * axis)) & 3U) - 1;
}

/// `Length` cells in one thread's registers. It starts in an even slice, and may lie past an edge.
template <class T, class S, class Rule, int Length>
struct Run {
  static_assert(Length % 2 == 0);
  using V = Exact<T>;
  using Job = Pass<T, S, Rule>;
  static constexpr int layers = int{Rule::layers};

  int x;
  int row;
  int slice;
  V links[Length];
  V more_links[Length];
  V next[layers][Length];

  /// Reads the links of the run that starts at a cell, and its values into `next`.
  THRONG_CELL void load(const Job& pass, int at_x, int at_row, int at_slice) {
    x = at_x;
    row = at_row;
    slice = at_slice;
    const int column = pass.grid.column(x);
    int lines[Length];
    pass.grid.template find_lines<S::dim>(row, slice, lines);
    THRONG_DEVICE_UNROLL
    for (int k = 0; k < Length; ++k) {
      const int at = lines[k] * pass.grid.stride + column;
      links[k] = static_cast<T>(pass.links[at]);
      more_links[k] = S::size > 4 ? static_cast<T>(pass.more_links[at]) : T{0};
      THRONG_DEVICE_UNROLL
      for (int layer = 0; layer < layers; ++layer) {
        next[layer][k] = pass.layers[layer].in[at];
      }
    }
  }

  /// Whether any of the run's lines has a lambda or a source.
  [[nodiscard]] THRONG_CELL bool meets_marks(const Job& pass) const {
    std::uint32_t marks = 0;
    THRONG_DEVICE_UNROLL
    for (const LayerPass<T>& layer : pass.layers) {
      if (layer.marks_in_line != nullptr) {
        int lines[Length];
        pass.grid.template find_lines<S::dim>(row, slice, lines);
        THRONG_DEVICE_UNROLL
        for (const int line : lines) {
          marks |= layer.marks_in_line[line];
        }
      }
    }
    return marks != 0;
  }

  /// Fills `next`. `read(layer, dx, drow, k)` gives a value beside the run's cell k, where k is
  /// from -1 to `Length`. Nothing is stored meanwhile, so the compiler reads each value once.
  template <class Read>
  THRONG_CELL void update(const Job& pass, const Read& read) {
    THRONG_DEVICE_UNROLL
    for (int k = 0; k < Length; ++k) {
      FieldCell<V, S::size> cells[layers];
      THRONG_DEVICE_UNROLL
      for (int layer = 0; layer < layers; ++layer) {
        auto& cell = cells[layer];
        cell.value = read(layer, 0, 0, k);
        THRONG_DEVICE_UNROLL
        for (int which = 0; which < S::size; ++which) {
          const bool odd = k % 2 != 0;
          cell.neighbors[which] = read(layer, offset<S>(odd, which, 0), offset<S>(odd, which, 1),
                                       k + offset<S>(odd, which, 2));
        }
        cell.flow =
            pass.layers[layer].diffusion * throng::detail::imbalance(cell, links[k], more_links[k]);
        cell.dt = pass.dt;
        cell.next = cell.value;
      }
      throng::detail::apply_rule(pass.rule, cells, std::make_index_sequence<Rule::layers>{});
      THRONG_DEVICE_UNROLL
      for (int layer = 0; layer < layers; ++layer) {
        next[layer][k] =
            settle(pass.layers[layer], cells[layer].next * pass.layers[layer].decay, k);
      }
    }
  }

  /// Applies lambdas and sources to `next`, in the same lines as the CPU does.
  THRONG_CELL void mark(const Job& pass) {
    const int column = pass.grid.column(x);
    int lines[Length];
    pass.grid.template find_lines<S::dim>(row, slice, lines);
    THRONG_DEVICE_UNROLL
    for (int layer = 0; layer < layers; ++layer) {
      const LayerPass<T>& own = pass.layers[layer];
      THRONG_DEVICE_UNROLL
      for (int k = 0; k < Length; ++k) {
        if (own.marks_in_line != nullptr && own.marks_in_line[lines[k]] != 0) {
          const int at = lines[k] * pass.grid.stride + column;
          const V pinned = static_cast<T>(own.pinned[at]);
          const V lambda = throng::detail::substep_root(V(own.lambda[at]), pass.substeps);
          const V feed = own.feed[at] * maximum(pinned, V(pass.dt));
          next[layer][k] = settle(
              own, throng::detail::apply_marks(next[layer][k], lambda, feed, pinned, V(pass.limit)),
              k);
        }
      }
    }
  }

  /// Writes the cells from `first` up to `end` that are inside the grid.
  THRONG_CELL void store(const Job& pass, int first, int end) const {
    const Grid& grid = pass.grid;
    if (x >= grid.extent[0] || row >= grid.extent[1]) {
      return;
    }
    const int start = (1 + slice * grid.extent[1] + row) * grid.stride + grid.margin + x;
    THRONG_DEVICE_UNROLL
    for (int k = 0; k < Length; ++k) {
      if (k >= first && k < end && slice + k < grid.extent[2]) {
        THRONG_DEVICE_UNROLL
        for (int layer = 0; layer < layers; ++layer) {
          pass.layers[layer].out[start + k * grid.extent[1] * grid.stride] = next[layer][k].raw;
        }
      }
    }
  }

 private:
  [[nodiscard]] THRONG_CELL V settle(const LayerPass<T>& layer, V value, int k) const {
    return throng::detail::settle(value, links[k] >= T{0}, V(layer.negligible));
  }
};

}  // namespace throng::cuda::detail
