#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/simd.hpp>
#include <throng/spatial/metric.hpp>

namespace throng {

/// The points that a radius query found. Their order is arbitrary, but the same on every machine.
/// Iterating gives their indices.
template <std::floating_point T = float, Metric M = Euclidean>
struct Neighborhood {
  std::span<const std::uint32_t> indices;  ///< Into the points that the index was built from.
  std::span<const T> measures;             ///< For `Euclidean`, the squared distances.

  [[nodiscard]] std::size_t size() const { return indices.size(); }
  [[nodiscard]] bool empty() const { return indices.empty(); }
  [[nodiscard]] auto begin() const { return indices.begin(); }
  [[nodiscard]] auto end() const { return indices.end(); }
  /// The distance to `indices[k]`.
  [[nodiscard]] T distance(std::size_t k) const { return M::distance(measures[k]); }
};

/// Holds the answer to a radius query until the next one. Keep one for each thread, and reuse it.
template <std::floating_point T = float>
class NeighborBuffer {
 public:
  explicit NeighborBuffer(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : indices_(memory), measures_(memory) {}

  /// Makes room for this many neighbors, so that later queries allocate nothing.
  void reserve(std::size_t count) {
    if (indices_.size() < count + simd::max_lanes<T>) [[unlikely]] {
      indices_.resize(count + simd::max_lanes<T>);
      measures_.resize(indices_.size());
    }
  }

  [[nodiscard]] std::uint32_t* indices() { return indices_.data(); }
  [[nodiscard]] T* measures() { return measures_.data(); }

  template <Metric M>
  [[nodiscard]] Neighborhood<T, M> view(std::size_t begin, std::size_t end) const {
    return {{indices_.data() + begin, end - begin}, {measures_.data() + begin, end - begin}};
  }

 private:
  std::pmr::vector<std::uint32_t> indices_;
  std::pmr::vector<T> measures_;
};

}  // namespace throng
