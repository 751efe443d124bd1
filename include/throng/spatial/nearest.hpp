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

// Three ways to keep the best of the neighbors offered, by measure and then by index. `worst()` is
// what a neighbor must beat; `finish()` leaves the best in the room, in order, and counts them.

inline constexpr auto nearer = [](const auto& a, const auto& b) {
  return a.distance != b.distance ? a.distance < b.distance : a.index < b.index;
};

/// Above every index, and a signed lane can hold it.
inline constexpr std::uint32_t no_point = INT32_MAX;

/// For the single nearest.
template <class T, class Isa>
class OneBest {
 public:
  OneBest(std::span<Neighbor<T>> room, T limit) : room_(room), best_{no_point, limit} {}

  [[nodiscard]] Neighbor<T> worst() const { return best_; }
  void offer(Neighbor<T> neighbor) { best_ = nearer(neighbor, best_) ? neighbor : best_; }

  std::size_t finish() {
    room_[0] = best_;
    return best_.index == no_point ? 0 : 1;
  }

 private:
  std::span<Neighbor<T>> room_;
  Neighbor<T> best_;
};

inline constexpr std::size_t most_few_best = 128;

/// A sorted list in packs, where an insertion has no branch to mispredict.
template <class T, class Isa>
class FewBest {
  using Reals = simd::Pack<T, Isa>;
  using Integer = simd::IntegerLane<T>;
  using Integers = simd::Pack<Integer, Isa>;

 public:
  THRONG_KERNEL FewBest(std::span<Neighbor<T>> room, T limit) : room_(room) {
    for (std::size_t at = 0; at < room_.size(); at += Reals::size) {
      Reals(limit).store(&measures_[at]);
      Integers(no_point).store(&indices_[at]);
    }
  }

  [[nodiscard]] Neighbor<T> worst() const { return entry(room_.size() - 1); }

  /// Each pack stays in a register for the whole batch, and hands on what it pushes out.
  THRONG_KERNEL void offer(std::span<Neighbor<T>> batch) {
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
template <class T, class Isa>
class ManyBest {
 public:
  ManyBest(std::span<Neighbor<T>> room, T limit) : room_(room), limit_(limit) {}

  [[nodiscard]] Neighbor<T> worst() const {
    return count_ == room_.size() ? room_.front() : Neighbor<T>{no_point, limit_};
  }

  THRONG_NOINLINE void offer(std::span<Neighbor<T>> batch) {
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

}  // namespace detail
}  // namespace throng
