#pragma once

// The k-d order of kd_order.hpp for points in columns. It moves whole packs, which is three times
// as fast, but it can cut only between blocks of 16.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <throng/core/context.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/point_columns.hpp>
#include <throng/spatial/rank_select.hpp>

namespace throng::detail {

/// A run of points. It starts at a whole block, and ends at one or with the last point.
struct PointRun {
  std::size_t first = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t end() const { return first + count; }
};

template <int Dim, class T>
struct PointBox {
  std::array<T, std::size_t{Dim}> low;
  std::array<T, std::size_t{Dim}> high;

  void include(const PointBox& other) {
    for_axes<Dim>([&](auto axis) {
      low[axis] = simd::minimum(other.low[axis], low[axis]);
      high[axis] = simd::maximum(other.high[axis], high[axis]);
    });
  }

  [[nodiscard]] T sum_of_sides() const {
    T sum = 0;
    for_axes<Dim>([&](auto axis) { sum += high[axis] - low[axis]; });
    return sum;
  }

  [[nodiscard]] std::size_t widest_axis() const {
    std::size_t widest = 0;
    T most = 0;
    for_axes<Dim>([&](auto axis) {
      widest = high[axis] - low[axis] > most ? axis : widest;
      most = simd::maximum(high[axis] - low[axis], most);
    });
    return widest;
  }
};

/// Gives one order at every level. Threads may work on separate runs at once.
template <int Dim, class T>
class ColumnOrder {
 public:
  using Box = PointBox<Dim, T>;

  explicit ColumnOrder(const Context& context)
      : simd_(context.simd), points_(context.memory), spare_(context.memory) {}

  /// Forgets the points, and makes places for this many, which the caller must set.
  void reset(std::size_t count) {
    points_.reset(count);
    spare_.reset(count);
  }

  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] ColumnView<Dim, T> points() const { return points_.view(); }

  [[nodiscard]] Box box_of(PointRun run) const {
    return simd::dispatch(simd_, [&]<class Isa>(Isa) THRONG_KERNEL { return measure<Isa>(run); });
  }

  /// Puts first the `before` points, a whole number of blocks, that are lowest along an axis.
  void cut(PointRun run, std::size_t before, std::size_t axis) {
    simd::dispatch(simd_, [&]<class Isa>(Isa) THRONG_KERNEL {
      const auto spare = spare_.view();
      const auto first_after =
          RankSelect<T, Isa>::find(points().along(axis) + run.first, run.count, before,
                                   spare.along(0) + run.first, spare.along(1) + run.first);
      partition<Isa>(run, axis, first_after.value, before - first_after.below);
    });
  }

  /// Cuts across the widest axis, at a power of two, and returns where.
  std::size_t halve(PointRun run) {
    const std::size_t before = std::bit_floor(run.count - 1);
    cut(run, before, box_of(run).widest_axis());
    return before;
  }

  /// Halves until no part is larger than `group`.
  void order(PointRun run, std::size_t group) {
    while (run.count > group) {
      const std::size_t before = halve(run);
      order({run.first, before}, group);
      run = {run.first + before, run.count - before};
    }
  }

 private:
  template <class Isa>
  [[nodiscard]] THRONG_KERNEL Box measure(PointRun run) const {
    using Reals = simd::Pack<T, Isa>;
    const auto all = points();
    std::array<Reals, std::size_t{Dim}> low;
    std::array<Reals, std::size_t{Dim}> high;
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      std::get<axis>(low) = std::numeric_limits<T>::infinity();
      std::get<axis>(high) = -std::numeric_limits<T>::infinity();
    });
    for (std::size_t at = run.first; at < run.end(); at += Reals::size) {
      for_axes<Dim>([&](auto axis) THRONG_KERNEL {
        const Reals pack = Reals::load(all.along(axis) + at);
        std::get<axis>(low) = minimum(pack, std::get<axis>(low));
        std::get<axis>(high) = maximum(pack, std::get<axis>(high));
      });
    }
    Box box;
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      box.low[axis] = std::get<axis>(low).least();
      box.high[axis] = std::get<axis>(high).greatest();
    });
    return box;
  }

  /// Stably moves to the front the points below `value`, and the first `ties` that equal it.
  template <class Isa>
  THRONG_KERNEL void partition(PointRun run, std::size_t axis, T value, std::size_t ties) {
    using Reals = simd::Pack<T, Isa>;
    const auto all = points();
    const auto spare = spare_.view();
    std::size_t front = run.first;
    std::size_t back = run.first;
    for (std::size_t at = run.first; at < run.end(); at += Reals::size) {
      const Reals keys = Reals::load(all.along(axis) + at);
      auto early = keys < value;
      if (ties > 0) {
        early = early | Reals::Mask::from_bits(take_bits((keys == value).bits(), ties));
      }
      back += all.template compress<Isa>(at, !early, spare, back);
      front += all.template compress<Isa>(at, early, all, front);
    }
    for (std::size_t at = run.first; at < back; at += Reals::size) {
      spare.template copy<Isa>(at, all, front + at - run.first);
    }
  }

  /// The lowest of the set bits, up to `wanted` of them, which it counts down.
  static std::uint32_t take_bits(std::uint32_t bits, std::size_t& wanted) {
    std::uint32_t rest = bits;
    for (; rest != 0 && wanted > 0; --wanted) {
      rest &= rest - 1;
    }
    return bits ^ rest;
  }

  SimdLevel simd_;
  PointColumns<Dim, T> points_;
  PointColumns<Dim, T> spare_;
};

}  // namespace throng::detail
