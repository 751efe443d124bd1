#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <throng/core/function_ref.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/frontier.hpp>
#include <throng/spatial/point_columns.hpp>

namespace throng {

template <std::floating_point T = float>
struct Neighbor {
  std::uint32_t index = 0;  ///< Into the points that the index was built from.
  T distance = 0;
};

template <std::floating_point T = float>
struct NearestOptions {
  T max_distance = std::numeric_limits<T>::infinity();
  /// If set, only points whose index it accepts count. It is asked only about those near enough.
  FunctionRef<bool(std::uint32_t)> accept{};
};

namespace detail {

// Ways to keep the best of the points offered, by measure and then by label. A leaf is offered as
// its labels, and a function that gives the pack of measures from a lane on. To be kept, a point
// must be within `bound()`, and if it is at the bound, below `label_at_bound()`. `finish()` leaves
// the best in the room, in order, and counts them.

using AcceptPoint = FunctionRef<bool(std::uint32_t)>;

inline constexpr auto nearer = [](const auto& a, const auto& b) {
  return a.distance != b.distance ? a.distance < b.distance : a.index < b.index;
};

/// For the single nearest. Each lane keeps its own best, so an offer has no branch.
template <class T, class Isa>
class OneBest {
  using Reals = simd::Pack<T, Isa>;
  using Labels = simd::Pack<simd::IntegerLane<T>, Isa>;

 public:
  static constexpr bool cheap_offers = true;

  THRONG_KERNEL OneBest(std::span<Neighbor<T>> room, T limit, AcceptPoint /*none*/ = {})
      : measures_(limit), labels_(no_point), room_(room), bound_(limit) {}

  /// As of the last `tighten`.
  [[nodiscard]] T bound() const { return bound_; }
  THRONG_KERNEL T tighten() { return bound_ = measures_.least(); }

  [[nodiscard]] THRONG_KERNEL std::uint32_t label_at_bound() const {
    return static_cast<std::uint32_t>(select(measures_ == bound_, labels_, no_point).least());
  }

  THRONG_KERNEL void offer(const std::uint32_t* labels, const auto& measure_at) {
    THRONG_UNROLL
    for (std::size_t lane = 0; lane < Frontier<Reals>::fan; lane += Reals::size) {
      const Reals measures = measure_at(lane);
      const Labels offered = Labels::load(labels + lane);
      labels_ = select(measures < measures_, offered,
                       select(measures == measures_, minimum(offered, labels_), labels_));
      measures_ = minimum(measures, measures_);
    }
  }

  THRONG_KERNEL std::size_t finish() {
    room_[0] = {label_at_bound(), bound_};
    return room_[0].index == no_point ? 0 : 1;
  }

 private:
  Reals measures_;
  Labels labels_;
  std::span<Neighbor<T>> room_;
  T bound_;
};

/// For the single nearest that a predicate accepts. That may be dear, so it asks in order.
template <class T, class Isa>
class OneAccepted {
 public:
  static constexpr bool cheap_offers = false;

  OneAccepted(std::span<Neighbor<T>> room, T limit, AcceptPoint accept)
      : room_(room), accept_(accept), best_{no_point, limit} {}

  [[nodiscard]] T bound() const { return best_.distance; }
  [[nodiscard]] std::uint32_t label_at_bound() const { return best_.index; }

  THRONG_KERNEL void offer(const std::uint32_t* labels, const auto& measure_at) {
    Frontier<simd::Pack<T, Isa>> points;
    points.fill(measure_at);
    while (points.narrow(bound())) {
      const std::size_t lane = points.take_least();
      const Neighbor<T> next{labels[lane], points.measure(lane)};
      best_ = nearer(next, best_) && accept_(next.index) ? next : best_;
    }
  }

  std::size_t finish() {
    room_[0] = best_;
    return best_.index == no_point ? 0 : 1;
  }

 private:
  std::span<Neighbor<T>> room_;
  AcceptPoint accept_;
  Neighbor<T> best_;
};

/// For several, in a list that has `worst()`, `insert(batch)` and `finish()`.
template <class T, class Isa, class List>
class SeveralBest {
 public:
  static constexpr bool cheap_offers = false;

  THRONG_KERNEL SeveralBest(std::span<Neighbor<T>> room, T limit, AcceptPoint accept = {})
      : list_(room, limit), accept_(accept) {}

  [[nodiscard]] T bound() const { return list_.worst().distance; }
  [[nodiscard]] std::uint32_t label_at_bound() const { return list_.worst().index; }

  THRONG_KERNEL void offer(const std::uint32_t* labels, const auto& measure_at) {
    Frontier<simd::Pack<T, Isa>> points;
    points.fill(measure_at);
    std::array<Neighbor<T>, decltype(points)::fan> batch;
    std::size_t count = 0;
    for (points.narrow(bound()); !points.empty();) {
      const std::size_t lane = points.take_any();
      batch[count] = {labels[lane], points.measure(lane)};
      count += !accept_ || accept_(labels[lane]) ? 1U : 0U;
    }
    list_.insert(std::span(batch).first(count));
  }

  std::size_t finish() { return list_.finish(); }

 private:
  List list_;
  AcceptPoint accept_;
};

inline constexpr std::size_t most_few_best = 128;

/// A sorted list in packs, where an insertion has no branch to mispredict.
template <class T, class Isa>
class PackedList {
  using Reals = simd::Pack<T, Isa>;
  using Integer = simd::IntegerLane<T>;
  using Integers = simd::Pack<Integer, Isa>;

 public:
  THRONG_KERNEL PackedList(std::span<Neighbor<T>> room, T limit) : room_(room) {
    for (std::size_t at = 0; at < room_.size(); at += Reals::size) {
      Reals(limit).store(&measures_[at]);
      Integers(no_point).store(&indices_[at]);
    }
  }

  [[nodiscard]] Neighbor<T> worst() const { return entry(room_.size() - 1); }

  /// Each pack stays in a register for the whole batch, and hands on what it pushes out.
  THRONG_KERNEL void insert(std::span<Neighbor<T>> batch) {
    constexpr std::size_t last = Reals::size - 1;
    for (std::size_t at = 0; at < room_.size(); at += Reals::size) {
      Reals measures = Reals::load(&measures_[at]);
      Integers indices = Integers::load(&indices_[at]);
      for (Neighbor<T>& neighbor : batch) {
        const Reals measure = neighbor.distance;
        const Integers index = static_cast<Integer>(neighbor.index);
        const auto behind = (measures > measure) | ((measures == measure) & (indices > index));
        const Reals later_measures = maximum(measures, measure);
        const Integers later_indices = select(behind, indices, index);
        if (at + Reals::size < room_.size()) {
          neighbor = {static_cast<std::uint32_t>(later_indices[last]), later_measures[last]};
        }
        measures = minimum(measure.template slide<last>(later_measures), measures);
        indices = select(behind, index.template slide<last>(later_indices), indices);
      }
      measures.store(&measures_[at]);
      indices.store(&indices_[at]);
    }
  }

  std::size_t finish() {
    std::size_t count = 0;
    for (; count < room_.size() && indices_[count] != no_point; ++count) {
      room_[count] = entry(count);
    }
    return count;
  }

 private:
  [[nodiscard]] Neighbor<T> entry(std::size_t at) const {
    return {static_cast<std::uint32_t>(indices_[at]), measures_[at]};
  }

  alignas(64) std::array<T, most_few_best> measures_;
  alignas(64) std::array<Integer, most_few_best> indices_;
  std::span<Neighbor<T>> room_;
};

/// A heap, for any number.
template <class T>
class NeighborHeap {
 public:
  NeighborHeap(std::span<Neighbor<T>> room, T limit) : room_(room), limit_(limit) {}

  [[nodiscard]] Neighbor<T> worst() const {
    return count_ == room_.size() ? room_.front() : Neighbor<T>{no_point, limit_};
  }

  THRONG_NOINLINE void insert(std::span<Neighbor<T>> batch) {
    for (const Neighbor<T> neighbor : batch) {
      if (!nearer(neighbor, worst())) {
        continue;
      }
      if (count_ == room_.size()) {
        std::pop_heap(room_.data(), room_.data() + count_--, nearer);
      }
      room_[count_++] = neighbor;
      std::push_heap(room_.data(), room_.data() + count_, nearer);
    }
  }

  THRONG_NOINLINE std::size_t finish() {
    std::sort_heap(room_.data(), room_.data() + count_, nearer);
    return count_;
  }

 private:
  std::span<Neighbor<T>> room_;
  std::size_t count_ = 0;
  T limit_;
};

template <class T, class Isa>
using FewBest = SeveralBest<T, Isa, PackedList<T, Isa>>;
template <class T, class Isa>
using ManyBest = SeveralBest<T, Isa, NeighborHeap<T>>;

}  // namespace detail
}  // namespace throng
