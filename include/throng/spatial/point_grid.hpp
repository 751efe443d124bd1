#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/cell_layout.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/neighborhood.hpp>
#include <throng/spatial/probe.hpp>

namespace throng {

/// Finds the points within a radius. Building is a counting sort, cheap enough for every step.
/// Queries that are const may run on many threads at once.
template <int Dim, std::floating_point T = float, Metric M = Euclidean>
class PointGrid {
 public:
  using Point = Vec<T, Dim>;
  using Neighbors = Neighborhood<T, M>;

  explicit PointGrid(const Domain<Dim, T>& domain = {}, const Context& context = {})
      : domain_(domain),
        context_(context),
        starts_(2, 0, context.memory),
        entries_(context.memory),
        sorted_(context.memory),
        scratch_(context.memory) {}

  /// Copies the points in. Queries of any radius are right; those near `usual_radius` are fastest.
  Result<> build(std::span<const Point> points, T usual_radius) {
    THRONG_TRY(detail::validate_radius(usual_radius));
    THRONG_TRY(detail::validate_points(points));
    const std::size_t max_cells = points.size() + 64;
    layout_ = Layout(domain_, points, usual_radius, max_cells);
    starts_.reserve(2 * max_cells);
    count_cells(points);
    place(points);
    return {};
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Domain<Dim, T>& domain() const { return domain_; }

  /// Every point at a distance of at most `radius`, once. The answer lives in `buffer`.
  Result<Neighbors> within(const Point& center, T radius, NeighborBuffer<T>& buffer) const {
    THRONG_TRY(detail::validate_query(center, radius));
    const Point wrapped = domain_.wrap(center);
    const Block block = layout_.around(wrapped, radius);
    buffer.reserve(most_points_in(block));
    return buffer.template view<M>(0, scan(block, wrapped, measure_limit<M>(radius), buffer));
  }

  /// Calls `fn(index, neighbors)` for every point, with the other points within `radius` of it.
  /// This is several times faster than a query for each. Calls come in no useful order, and from
  /// the executor's threads; `neighbors` lasts until the call returns.
  template <std::invocable<std::uint32_t, const Neighbors&> Fn>
  Result<> for_each_neighborhood(T radius, const Fn& fn) {
    THRONG_TRY(detail::validate_radius(radius));
    prepare_scratch(most_points_in(layout_.around(typename Layout::Cell{}, radius)));
    const auto answer = [&](std::size_t next, std::size_t end, std::size_t worker) {
      Scratch& scratch = scratch_[worker];
      while (next < end) {
        const std::size_t answered = answer_batch(next, end, radius, scratch);
        for (std::size_t k = 0; k < answered; ++k) {
          const Neighbors neighbors =
              scratch.found.template view<M>(scratch.ends[k], scratch.ends[k + 1]);
          fn(std::uint32_t{sorted_.indices[next + k]}, neighbors);
        }
        next += answered;
      }
    };
    parallel_for(context_.executor, size(), 1024, answer);
    return {};
  }

 private:
  using Layout = detail::CellLayout<Dim, T>;
  using Block = typename Layout::Block;
  using Integer = simd::IntegerLane<T>;

  static constexpr std::size_t batch_points = 64;
  static constexpr std::size_t batch_neighbors = 1024;

  /// Points as one padded array for each axis, with their indices.
  struct Columns {
    std::pmr::vector<T> coordinates;
    std::pmr::vector<std::uint32_t> indices;

    explicit Columns(std::pmr::memory_resource* memory) : coordinates(memory), indices(memory) {}
    void resize(std::size_t count) {
      indices.resize(count + simd::max_lanes<T>);
      coordinates.resize(Dim * stride());
    }
    [[nodiscard]] std::size_t stride() const { return indices.size(); }
    [[nodiscard]] Point point(std::size_t at) const {
      Point made;
      detail::for_axes<Dim>(
          [&](auto axis) { made.data()[axis] = coordinates[axis * stride() + at]; });
      return made;
    }
  };

  struct alignas(64) Scratch {
    Columns candidates;
    NeighborBuffer<T> found;
    std::array<std::size_t, batch_points + 1> ends{};  ///< Of each point's part of `found`.
    std::size_t gathered = 0;                          ///< How many candidates there are,
    std::size_t cell_begin = 0;                        ///< and the sorted points that they serve.
    std::size_t cell_end = 0;
  };

  /// The neighbor filter: appends those of a pack of candidates that are within the limit.
  template <class Probe, class Isa>
  struct Filter {
    using Reals = simd::Pack<T, Isa>;
    using Integers = simd::Pack<Integer, Isa>;

    Probe probe;
    Reals limit;
    const T* coordinates;
    const std::uint32_t* indices;
    std::size_t stride;

    THRONG_KERNEL std::size_t operator()(std::size_t at, const typename Reals::Mask& allowed,
                                         std::uint32_t* out_indices, T* out_measures) const {
      const Reals measures = probe.to_points(coordinates + at, stride);
      const auto kept = allowed & (measures <= limit);
      if constexpr (sizeof(T) == 4) {
        simd::Pack<std::uint32_t, Isa>::load(indices + at).compress_store(out_indices, kept);
      } else {
        std::array<Integer, Reals::size> wide{};
        Integers::load(indices + at).compress_store(wide.data(), kept);
        Integers::load(wide.data()).store(out_indices);
      }
      return measures.compress_store(out_measures, kept);
    }
  };

  /// Leaves each cell's first position in `starts_[cell + 1]`, for `place` to advance to its end.
  void count_cells(std::span<const Point> points) {
    entries_.resize(points.size());
    starts_.assign(layout_.size() + 1, 0);
    parallel_for(context_.executor, points.size(), 16'384,
                 [&](std::size_t begin, std::size_t end, std::size_t) {
                   const Layout layout = layout_;
                   for (std::size_t index = begin; index < end; ++index) {
                     entries_[index] = layout.entry(layout.cell_of(domain_.wrap(points[index])));
                   }
                 });
    for (const std::uint32_t entry : entries_) {
      ++starts_[entry + 1];
    }
    std::uint32_t total = 0;
    std::uint32_t fullest = 0;
    for (std::uint32_t& start : starts_) {
      fullest = (std::max)(fullest, start);
      total += std::exchange(start, total);
    }
    fullest_ = fullest;
  }

  void place(std::span<const Point> points) {
    sorted_.resize(points.size());
    const std::size_t stride = sorted_.stride();
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      const std::size_t at = starts_[entries_[index] + 1]++;
      const Point wrapped = domain_.wrap(points[index]);
      sorted_.indices[at] = index;
      detail::for_axes<Dim>(
          [&](auto axis) { sorted_.coordinates[axis * stride + at] = wrapped.data()[axis]; });
    }
  }

  [[nodiscard]] std::size_t most_points_in(const Block& block) const {
    return static_cast<std::size_t>(
        (std::min)(std::uint64_t{size()}, Layout::size_of(block) * fullest_));
  }

  std::size_t scan(const Block& block, const Point& center, T limit, NeighborBuffer<T>& out) const {
    return detail::dispatch_probe<M>(
        context_.simd, domain_,
        [&]<class Probe, class Isa>(std::type_identity<Probe>, Isa) THRONG_KERNEL {
          using Reals = simd::Pack<T, Isa>;
          const Filter<Probe, Isa> filter{{domain_, center},
                                          limit,
                                          sorted_.coordinates.data(),
                                          sorted_.indices.data(),
                                          sorted_.stride()};
          std::uint32_t* const indices = out.indices();
          T* const measures = out.measures();
          std::size_t count = 0;
          layout_.for_each_run(block, [&](std::uint32_t first, std::uint32_t last) THRONG_KERNEL {
            for (std::size_t at = starts_[first], end = starts_[last]; at < end;
                 at += Reals::size) {
              count += filter(at, Reals::Mask::first(end - at), indices + count, measures + count);
            }
          });
          return count;
        });
  }

  void prepare_scratch(std::size_t most_candidates) {
    while (scratch_.size() < context_.executor.workers()) {
      scratch_.push_back({Columns(context_.memory), NeighborBuffer<T>(context_.memory)});
    }
    for (Scratch& scratch : scratch_) {
      scratch.cell_end = 0;
      if (scratch.candidates.stride() < most_candidates + simd::max_lanes<T>) {
        scratch.candidates.resize(2 * most_candidates);
        scratch.found.reserve(2 * most_candidates + batch_neighbors);
      }
    }
  }

  /// Copies a block's points side by side, so that all the points of one cell can scan them in
  /// whole packs. Returns how many there are; NaN follows them.
  template <class Isa>
  THRONG_KERNEL std::size_t gather(const Block& block, Columns& candidates) const {
    using Reals = simd::Pack<T, Isa>;
    const T* const from = sorted_.coordinates.data();
    T* const to = candidates.coordinates.data();
    const std::size_t from_stride = sorted_.stride();
    const std::size_t to_stride = candidates.stride();
    std::size_t count = 0;
    layout_.for_each_run(block, [&](std::uint32_t first, std::uint32_t last) THRONG_KERNEL {
      const std::size_t begin = starts_[first];
      const std::size_t length = starts_[last] - begin;
      for (std::size_t k = 0; k < length; k += Reals::size) {
        detail::for_axes<Dim>([&](auto axis) THRONG_KERNEL {
          Reals::load(from + axis * from_stride + begin + k)
              .store(to + axis * to_stride + count + k);
        });
        simd::Pack<Integer, Isa>::load(&sorted_.indices[begin + k])
            .store(&candidates.indices[count + k]);
      }
      count += length;
    });
    detail::for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      Reals(std::numeric_limits<T>::quiet_NaN()).store(to + axis * to_stride + count);
    });
    return count;
  }

  /// Finds the neighbors of the sorted points from `begin` on, until the scratch is full or `end`.
  /// Returns how many points it did.
  std::size_t answer_batch(std::size_t begin, std::size_t end, T radius, Scratch& scratch) const {
    const T limit = measure_limit<M>(radius);
    end = (std::min)(end, begin + batch_points);
    return detail::dispatch_probe<M>(
        context_.simd, domain_,
        [&]<class Probe, class Isa>(std::type_identity<Probe>, Isa) THRONG_KERNEL {
          using Integers = simd::Pack<Integer, Isa>;
          std::uint32_t* const indices = scratch.found.indices();
          T* const measures = scratch.found.measures();
          const Columns& candidates = scratch.candidates;
          std::size_t count = 0;
          std::size_t point = begin;
          for (; point < end && count < batch_neighbors; ++point) {
            const Point center = sorted_.point(point);
            if (point >= scratch.cell_end || point < scratch.cell_begin) {
              const auto cell = layout_.cell_of(center);
              scratch.cell_begin = starts_[layout_.entry(cell)];
              scratch.cell_end = starts_[layout_.entry(cell) + 1];
              scratch.gathered = gather<Isa>(layout_.around(cell, radius), scratch.candidates);
            }
            const Filter<Probe, Isa> filter{{domain_, center},
                                            limit,
                                            candidates.coordinates.data(),
                                            candidates.indices.data(),
                                            candidates.stride()};
            const Integers self = static_cast<Integer>(sorted_.indices[point]);
            for (std::size_t at = 0, gathered = scratch.gathered; at < gathered;
                 at += Integers::size) {
              count += filter(at, Integers::load(filter.indices + at) != self, indices + count,
                              measures + count);
            }
            scratch.ends[point - begin + 1] = count;
          }
          return point - begin;
        });
  }

  Domain<Dim, T> domain_;
  Context context_;
  Layout layout_;
  std::pmr::vector<std::uint32_t> starts_;   ///< Each table entry's first position in `sorted_`.
  std::pmr::vector<std::uint32_t> entries_;  ///< Each point's table entry.
  Columns sorted_;
  std::uint64_t fullest_ = 0;  ///< The most points in one entry.
  std::pmr::vector<Scratch> scratch_;
};

}  // namespace throng
