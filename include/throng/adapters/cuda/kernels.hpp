#pragma once

// The kernels, as code that a CPU can run too. Each has `blocks()` blocks of `threads` threads, a
// `Shared` for each block and a `State` for each thread. `block.phase(fn)` calls `fn(thread,
// state)` in every thread and then waits for them all; `block.finish(fn)` is a last phase, with no
// wait.

#include <cstddef>
#include <cstdint>
#include <throng/adapters/cuda/pass.hpp>

namespace throng::cuda::detail {

struct Nothing {};

THRONG_CELL constexpr int pieces(int whole, int each) { return (whole + each - 1) / each; }

/// One update, straight from device memory: the cache serves the neighbors.
template <class T, class S, class Rule>
struct SingleUpdate {
  static constexpr int threads = 128;
  static constexpr int length = sizeof(T) * Rule::layers <= 8 ? 8 : 2;
  using Shared = Nothing;
  using State = Run<T, S, Rule, length>;

  Pass<T, S, Rule> pass;

  [[nodiscard]] int blocks() const {
    const Grid& grid = pass.grid;
    return pieces(grid.extent[0], threads) * grid.extent[1] * pieces(grid.extent[2], length);
  }

  template <class Block>
  THRONG_CELL void operator()(Block& block, Shared& /*shared*/) const {
    const Grid& grid = pass.grid;
    const int across = pieces(grid.extent[0], threads);
    const int band = block.number / across;
    block.finish([&](int thread, State& run) {
      const int x = block.number % across * threads + thread;
      const int row = S::dim == 3 ? band % grid.extent[1] : 0;
      const int slice = (S::dim == 3 ? band / grid.extent[1] : band) * length;
      const int columns[3] = {grid.column(x - 1), grid.column(x), grid.column(x + 1)};
      int lines[3][length + 2];
      THRONG_DEVICE_UNROLL
      for (int drow = -1; drow <= 1; ++drow) {
        grid.find_lines<S::dim>(row + drow, slice - 1, lines[drow + 1]);
      }
      run.load(pass, x, row, slice);
      run.update(pass, [&](int layer, int dx, int drow, int k) {
        return pass.layers[layer].in[lines[drow + 1][k + 1] * grid.stride + columns[dx + 1]];
      });
      if (run.meets_marks(pass)) {
        run.mark(pass);
      }
      run.store(pass, 0, length);
    });
  }
};

/// Up to `depth` updates of a tile in shared memory. Each update spoils one more ring of its cells,
/// so tiles overlap by a halo of `depth`, and only their cores are written back.
template <class T, class S, class Rule>
struct FusedUpdates {
  static constexpr int layers = int{Rule::layers};
  static constexpr int cell_bytes = int{sizeof(T)} * layers;
  /// Larger cells leave no core worth having in a tile of 32 KiB.
  static constexpr bool pays = cell_bytes <= (S::dim == 2 ? 16 : 4);

  static constexpr int depth = S::dim == 3 ? 2 : cell_bytes <= 8 ? 8 : 4;
  static constexpr int length = cell_bytes <= 4 ? 16 : cell_bytes <= 8 ? 8 : 4;
  static constexpr int width = S::dim == 3 ? 32 : cell_bytes <= 4 ? 128 : 64;
  static constexpr int rows = S::dim == 3 ? 16 : 1;
  static constexpr int threads = 512;
  static constexpr int slices = threads / (width * rows) * length;
  static constexpr int row_halo = S::dim == 3 ? depth : 0;
  static constexpr int core_width = width - 2 * depth;
  static constexpr int core_rows = rows - 2 * row_halo;
  static constexpr int core_slices = slices - 2 * depth;

  struct Shared {
    T values[layers][slices][rows][width];
  };
  struct State : Run<T, S, Rule, length> {
    bool marked;
  };

  Pass<T, S, Rule> pass;

  [[nodiscard]] int blocks() const {
    const Grid& grid = pass.grid;
    return pieces(grid.extent[0], core_width) * pieces(grid.extent[1], core_rows) *
           pieces(grid.extent[2], core_slices);
  }

  template <class Block>
  THRONG_CELL void operator()(Block& block, Shared& tile) const {
    block.phase([&](int thread, State& run) {
      load(block.number, Seat(thread), run);
      publish(Seat(thread), run, tile);
    });
    for (int left = pass.updates;; --left) {
      block.phase([&](int thread, State& run) { update(Seat(thread), run, tile); });
      if (left == 1) {
        break;
      }
      block.phase([&](int thread, State& run) { publish(Seat(thread), run, tile); });
    }
    block.finish([&](int thread, State& run) { store_core(Seat(thread), run); });
  }

 private:
  /// Where a thread's run starts in the tile.
  struct Seat {
    int x;
    int row;
    int slice;

    THRONG_CELL explicit Seat(int thread)
        : x(thread % width), row(thread / width % rows), slice(thread / (width * rows) * length) {}
  };

  THRONG_CELL void load(int number, Seat seat, State& run) const {
    const int across = pieces(pass.grid.extent[0], core_width);
    const int down = S::dim == 3 ? pieces(pass.grid.extent[1], core_rows) : 1;
    run.load(pass, number % across * core_width + seat.x - depth,
             number / across % down * core_rows + seat.row - row_halo,
             number / across / down * core_slices + seat.slice - depth);
    run.marked = run.meets_marks(pass);
  }

  THRONG_CELL static void publish(Seat seat, const State& run, Shared& tile) {
    THRONG_DEVICE_UNROLL
    for (int at = 0; at < layers * length; ++at) {
      tile.values[at / length][seat.slice + at % length][seat.row][seat.x] =
          run.next[at / length][at % length].raw;
    }
  }

  /// The tile's outermost cells read themselves in place of what lies outside it.
  THRONG_CELL static int toward(int from, int step, int size) {
    return step == 0 || from == (step < 0 ? 0 : size - 1) ? from : from + step;
  }

  THRONG_CELL void update(Seat seat, State& run, const Shared& tile) const {
    run.update(pass, [&](int layer, int dx, int drow, int k) {
      const int within = k < 0 ? 0 : k < length ? k : length - 1;
      return tile.values[layer][toward(seat.slice + within, k - within, slices)]
                        [toward(seat.row, drow, rows)][toward(seat.x, dx, width)];
    });
    if (run.marked) {
      run.mark(pass);
    }
  }

  THRONG_CELL void store_core(Seat seat, const State& run) const {
    if (seat.x >= depth && seat.x < width - depth && seat.row >= row_halo &&
        seat.row < rows - row_halo) {
      run.store(pass, depth - seat.slice, slices - depth - seat.slice);
    }
  }
};

/// A change to one element of a plane on the device.
template <class T>
struct Patch {
  enum class Kind : std::uint8_t { set, add, set_byte, set_count };

  void* address;
  T value;
  std::uint32_t order;
  Kind kind;
};

/// Applies patches that are sorted by address, then by order. One thread takes all of an address.
template <class T>
struct ApplyPatches {
  static constexpr int threads = 128;
  using Shared = Nothing;
  using State = Nothing;

  const Patch<T>* patches;
  int count;
  T limit;

  [[nodiscard]] int blocks() const { return pieces(count, threads); }

  template <class Block>
  THRONG_CELL void operator()(Block& block, Shared& /*shared*/) const {
    block.finish([&](int thread, State& /*state*/) {
      const int first = block.number * threads + thread;
      if (first >= count || (first > 0 && patches[first - 1].address == patches[first].address)) {
        return;
      }
      for (int at = first; at < count && patches[at].address == patches[first].address; ++at) {
        apply(patches[at]);
      }
    });
  }

 private:
  THRONG_CELL void apply(const Patch<T>& patch) const {
    using Kind = typename Patch<T>::Kind;
    if (patch.kind == Kind::set_byte) {
      *static_cast<std::int8_t*>(patch.address) = static_cast<std::int8_t>(patch.value);
    } else if (patch.kind == Kind::set_count) {
      *static_cast<std::uint32_t*>(patch.address) = static_cast<std::uint32_t>(patch.value);
    } else {
      T& value = *static_cast<T*>(patch.address);
      value = patch.kind == Kind::set
                  ? patch.value
                  : simd::maximum(simd::minimum(value + patch.value, limit), -limit);
    }
  }
};

template <class T>
struct Reading {
  std::uint32_t index;
  T value;
};

/// Fills in the value of each reading.
template <class T>
struct Gather {
  static constexpr int threads = 128;
  using Shared = Nothing;
  using State = Nothing;

  const T* plane;
  Reading<T>* readings;
  int count;

  [[nodiscard]] int blocks() const { return pieces(count, threads); }

  template <class Block>
  THRONG_CELL void operator()(Block& block, Shared& /*shared*/) const {
    block.finish([&](int thread, State& /*state*/) {
      if (const int at = block.number * threads + thread; at < count) {
        readings[at].value = plane[readings[at].index];
      }
    });
  }
};

}  // namespace throng::cuda::detail
