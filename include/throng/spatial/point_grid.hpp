#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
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
#include <throng/spatial/point_columns.hpp>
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
    layout_ = Layout(domain_, points, usual_radius, max_cells, /*only_points=*/true);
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
    buffer.reserve(most_points_in(Layout::size_of(block)));
    return buffer.template view<M>(0, scan(block, wrapped, measure_limit<M>(radius), buffer));
  }

  /// Calls `fn(index, neighbors)` for every point, with the other points within `radius` of it.
  /// This is several times faster than a query for each. Calls come in no useful order, and from
  /// the executor's threads; `neighbors` lasts until the call returns.
  template <std::invocable<std::uint32_t, const Neighbors&> Fn>
  Result<> for_each_neighborhood(T radius, const Fn& fn) {
    THRONG_TRY(detail::validate_radius(radius));
    prepare_scratch(most_points_in(layout_.most_around(radius)));
    const auto answer = [&](std::size_t next, std::size_t end, std::size_t worker) {
      Scratch& scratch = scratch_[worker];
      while (next < end) {
        const std::size_t answered = answer_batch(next, end, radius, scratch);
        for (std::size_t k = 0; k < answered; ++k) {
          const Neighbors neighbors =
              scratch.found.template view<M>(scratch.ends[k], scratch.ends[k + 1]);
          fn(std::uint32_t{sorted_.view().labels[next + k]}, neighbors);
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
  using Columns = detail::PointColumns<Dim, T>;
  using ColumnView = detail::ColumnView<Dim, T>;

  static constexpr std::size_t batch_points = 64;
  static constexpr std::size_t batch_neighbors = 1024;
  static constexpr std::size_t cached_points = 8192;  ///< With fewer, prefetching gains nothing.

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

    Probe probe;
    Reals limit;
    ColumnView candidates;

    THRONG_KERNEL std::size_t operator()(std::size_t at, const typename Reals::Mask& allowed,
                                         std::uint32_t* out_indices, T* out_measures) const {
      const Reals measures = probe.to_points(candidates.coordinates + at, candidates.stride);
      const auto kept = allowed & (measures <= limit);
      detail::compress_labels<T, Isa>(candidates.labels + at, kept, out_indices);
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
    sorted_.reset(points.size());
    const ColumnView sorted = sorted_.view();
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      sorted.set(starts_[entries_[index] + 1]++, domain_.wrap(points[index]), index);
    }
  }

  [[nodiscard]] std::size_t most_points_in(std::size_t cells) const {
    return static_cast<std::size_t>((std::min)(std::uint64_t{size()}, cells * fullest_));
  }

  std::size_t scan(const Block& block, const Point& center, T limit, NeighborBuffer<T>& out) const {
    return detail::dispatch_probe<M>(
        context_.simd, domain_,
        [&]<class Probe, class Isa>(std::type_identity<Probe>, Isa) THRONG_KERNEL {
          using Reals = simd::Pack<T, Isa>;
          const Filter<Probe, Isa> filter{{domain_, center}, limit, sorted_.view()};
          std::uint32_t* const indices = out.indices();
          T* const measures = out.measures();
          std::size_t count = 0;
          const std::uint32_t* const starts = starts_.data();
          if (Dim == 3 && size() > cached_points) {
            layout_.for_each_run(block, [&](std::uint32_t first, std::uint32_t) THRONG_KERNEL {
              detail::for_axes<Dim>([&](auto axis) {
                simd::prefetch(filter.candidates.along(axis), starts[first] + 8);
              });
            });
          }
          const auto append = [&](std::size_t at, std::uint64_t lanes) THRONG_KERNEL {
            const auto allowed = Reals::Mask::from_bits(static_cast<std::uint32_t>(lanes));
            count += filter(at, allowed, indices + count, measures + count);
          };
          // Two packs hold most runs, so the loop's end is easy to predict.
          constexpr std::size_t pair = 2 * Reals::size;
          layout_.for_each_run(block, [&](std::uint32_t first, std::uint32_t last) THRONG_KERNEL {
            for (std::size_t at = starts[first], end = starts[last]; at < end; at += pair) {
              const std::uint64_t lanes = (std::uint64_t{1} << (std::min)(end - at, pair)) - 1;
              append(at, lanes);
              append(at + Reals::size, lanes >> Reals::size);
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
      if (scratch.candidates.size() <= most_candidates) {
        scratch.candidates.reset(2 * most_candidates + 1);
        scratch.found.reserve(2 * most_candidates + batch_neighbors);
      }
    }
  }

  /// Copies a block's points side by side, so that all the points of one cell can scan them in
  /// whole packs. Returns how many there are; NaN follows them.
  template <class Isa>
  THRONG_KERNEL std::size_t gather(const Block& block, const ColumnView& candidates) const {
    const ColumnView sorted = sorted_.view();
    std::size_t count = 0;
    layout_.for_each_run(block, [&](std::uint32_t first, std::uint32_t last) THRONG_KERNEL {
      const std::size_t begin = starts_[first];
      const std::size_t length = starts_[last] - begin;
      for (std::size_t k = 0; k < length; k += simd::Pack<T, Isa>::size) {
        sorted.template copy<Isa>(begin + k, candidates, count + k);
      }
      count += length;
    });
    candidates.template pad<Isa>(count);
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
          const ColumnView sorted = sorted_.view();
          const ColumnView candidates = scratch.candidates.view();
          std::size_t count = 0;
          std::size_t point = begin;
          for (; point < end && count < batch_neighbors; ++point) {
            const Point center = sorted.point(point);
            if (point >= scratch.cell_end || point < scratch.cell_begin) {
              const auto cell = layout_.cell_of(center);
              scratch.cell_begin = starts_[layout_.entry(cell)];
              scratch.cell_end = starts_[layout_.entry(cell) + 1];
              scratch.gathered = gather<Isa>(layout_.around(cell, radius), candidates);
            }
            const Filter<Probe, Isa> filter{{domain_, center}, limit, candidates};
            const Integers self = static_cast<Integer>(sorted.labels[point]);
            for (std::size_t at = 0, gathered = scratch.gathered; at < gathered;
                 at += Integers::size) {
              count += filter(at, Integers::load(candidates.labels + at) != self, indices + count,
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
