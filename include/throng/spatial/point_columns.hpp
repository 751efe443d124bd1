#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <throng/core/late.hpp>
#include <throng/core/simd.hpp>
#include <throng/core/vec.hpp>
#include <throng/spatial/probe.hpp>
#include <throng/spatial/unfilled_vector.hpp>

namespace throng::detail {

/// Above every label, and a signed lane can hold it.
inline constexpr std::uint32_t no_point = INT32_MAX;

/// `compress_store` for labels, under the mask of a pack of `T`.
template <class T, class Isa, class Mask>
THRONG_KERNEL inline std::size_t compress_labels(const std::uint32_t* labels, const Mask& kept,
                                                 std::uint32_t* target) {
  if constexpr (sizeof(T) == 4) {
    return simd::Pack<std::uint32_t, Isa>::load(labels).compress_store(target, kept);
  } else {
    using Wide = simd::Pack<std::int64_t, Isa>;
    std::array<std::int64_t, Wide::size> wide{};
    const std::size_t count = Wide::load(labels).compress_store(wide.data(), kept);
    Wide::load(wide.data()).store(target);
    return count;
  }
}

/// Where labeled points lie: one array for each axis, `stride` apart, and one of labels.
template <int Dim, class T>
struct ColumnView {
  T* coordinates;
  std::uint32_t* labels;
  std::size_t stride;

  [[nodiscard]] T* along(std::size_t axis) const { return coordinates + axis * stride; }

  [[nodiscard]] Vec<T, Dim> point(std::size_t at) const {
    Vec<T, Dim> made;
    for_axes<Dim>([&](auto axis) { made.data()[axis] = along(axis)[at]; });
    return made;
  }

  void set(std::size_t at, const Vec<T, Dim>& point, std::uint32_t label) const {
    labels[at] = label;
    for_axes<Dim>([&](auto axis) { along(axis)[at] = point.data()[axis]; });
  }

  /// Copies the pack of points at `from` to a place in the target.
  template <class Isa>
  THRONG_KERNEL void copy(std::size_t from, const ColumnView& target, std::size_t to) const {
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      simd::Pack<T, Isa>::load(along(axis) + from).store(target.along(axis) + to);
    });
    simd::Pack<simd::IntegerLane<T>, Isa>::load(labels + from).store(target.labels + to);
  }

  /// The same for the points of a mask, side by side. Returns how many they are.
  template <class Isa, class Mask>
  THRONG_KERNEL std::size_t compress(std::size_t from, const Mask& kept, const ColumnView& target,
                                     std::size_t to) const {
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      simd::Pack<T, Isa>::load(along(axis) + from).compress_store(target.along(axis) + to, kept);
    });
    return compress_labels<T, Isa>(labels + from, kept, target.labels + to);
  }

  /// Puts a pack of missing points there: NaN, with the label `no_point`.
  template <class Isa>
  THRONG_KERNEL void pad(std::size_t at) const {
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      simd::Pack<T, Isa>(std::numeric_limits<T>::quiet_NaN()).store(along(axis) + at);
    });
    simd::Pack<simd::IntegerLane<T>, Isa>(no_point).store(labels + at);
  }
};

/// Owns columns of points. Two blocks of missing points follow them.
template <int Dim, class T>
class PointColumns {
 public:
  /// A whole number of packs at every level.
  static constexpr std::size_t block = 16;

  explicit PointColumns(std::pmr::memory_resource* memory)
      : coordinates_(memory), labels_(memory) {}

  /// Forgets the points, and makes places for this many, which the caller must set.
  void reset(std::size_t count) {
    size_ = count;
    // An odd number of blocks keeps the columns from sharing cache sets.
    const std::size_t stride = ((count / block + 3) | 1U) * block;
    labels_.clear();
    coordinates_.clear();
    labels_.resize(stride);
    coordinates_.resize(Dim * stride);
    Vec<T, Dim> missing;
    for_axes<Dim>([&](auto axis) { missing.data()[axis] = std::numeric_limits<T>::quiet_NaN(); });
    for (std::size_t at = count; at < count + 2 * block; ++at) {
      view().set(at, missing, no_point);
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Like a span, it does not pass on constness.
  [[nodiscard]] ColumnView<Dim, T> view() const {
    return {coordinates_.data(), labels_.data(), labels_.size()};
  }

 private:
  mutable UnfilledVector<T> coordinates_;
  mutable Late<UnfilledVector<std::uint32_t>, T> labels_;
  std::size_t size_ = 0;
};

}  // namespace throng::detail
