#pragma once

// The nearest candidate for each of many points at once, by the filtering of Kanungo et al.'s
// k-means. The points are halved again and again. Each part keeps only the candidates that can beat
// the one nearest its middle, somewhere in its box, and small parts scan the few that are left.
// Outside a curved shape, where a tree must open many boxes for each point, this shares that work.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/work.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/column_order.hpp>
#include <throng/spatial/metric.hpp>

namespace throng::detail::assembly {

/// The first `size` points of some columns, in rising order of their labels. A pack of missing
/// points follows them.
template <class Isa>
class Candidates {
  using Floats = simd::Pack<float, Isa>;
  using Labels = simd::Pack<std::uint32_t, Isa>;
  using Columns = ColumnView<3, float>;

 public:
  Candidates(const Columns& columns, std::size_t size) : columns_(columns), size_(size) {}

  /// Copies those that may be nearest somewhere in a box. Returns how many they are.
  [[nodiscard]] THRONG_KERNEL std::size_t filter(const PointBox<3, float>& box,
                                                 const Columns kept) const {
    const Points low{box.low[0], box.low[1], box.low[2]};
    const Points high{box.high[0], box.high[1], box.high[2]};
    const Points middle{(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
    const Points reach{maximum(high.x - middle.x, middle.x - low.x),
                       maximum(high.y - middle.y, middle.y - low.y),
                       maximum(high.z - middle.z, middle.z - low.z)};
    const std::size_t best = nearest_to(middle);
    const Points pivot = spread(best);
    // The last term is wider than all rounding, here and in the scan.
    const Floats bar = pivot.measure_to(middle) * 1.00001F + reach.measure_to({0, 0, 0}) * 1e-5F;
    const Floats to_beat =
        box.low == box.high ? Floats(-std::numeric_limits<float>::infinity()) : bar;
    const auto doubled = [](const Floats& half) THRONG_KERNEL { return half * 2.00002F + 1e-15F; };
    const Points side{doubled(reach.x), doubled(reach.y), doubled(reach.z)};
    const auto rivals_at = [&](std::size_t at) THRONG_KERNEL {
      const Points point = load(columns_, at);
      // The most that it can gain on the pivot, away from the middle; zero for the pivot's twins.
      const Floats lead = abs(point.x - pivot.x) * side.x + abs(point.y - pivot.y) * side.y +
                          abs(point.z - pivot.z) * side.z;
      return ((point.measure_to(middle) <= to_beat + lead) & (lead > 0)).bits();
    };
    // Testing and copying in one loop would make chains too long for the processor to overlap.
    std::array<std::uint32_t, 128> lanes;
    std::size_t count = 0;
    for (std::size_t first = 0; first < size_; first += lanes.size() * Floats::size) {
      const std::size_t packs = (std::min)(lanes.size(), (size_ - first - 1) / Floats::size + 1);
      for (std::size_t pack = 0; pack < packs; ++pack) {
        lanes[pack] = rivals_at(first + pack * Floats::size);
      }
      if (best - first < packs * Floats::size) {
        lanes[(best - first) / Floats::size] |= 1U << (best % Floats::size);
      }
      for (std::size_t pack = 0; pack < packs; ++pack) {
        count += columns_.template compress<Isa>(first + pack * Floats::size,
                                                 Floats::Mask::from_bits(lanes[pack]), kept, count);
      }
    }
    kept.template pad<Isa>(count);
    return count;
  }

  /// Gives each point the label of the nearest whose squared distance is below `limit`, or
  /// `nobody`.
  THRONG_KERNEL void scan(const Columns& points, PointRun run, float limit,
                          std::uint32_t* answers) const {
    for (std::size_t first = run.first; first < run.end(); first += Floats::size) {
      const Points from = load(points, first);
      Floats least = limit;
      Labels best = nobody;
      for (std::size_t at = 0; at < size_; ++at) {
        const Floats measure = spread(at).measure_to(from);
        best = select(measure < least, Labels(columns_.labels[at]), best);
        least = minimum(measure, least);
      }
      for (std::size_t lane = 0; lane < Floats::size && first + lane < run.end(); ++lane) {
        answers[points.labels[first + lane]] = best[lane];
      }
    }
  }

 private:
  struct Points {
    Floats x;
    Floats y;
    Floats z;

    THRONG_KERNEL Floats measure_to(const Points& other) const {
      const Points gap{x - other.x, y - other.y, z - other.z};
      return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
    }
  };

  THRONG_KERNEL static Points load(const Columns& columns, std::size_t at) {
    return {Floats::load(columns.along(0) + at), Floats::load(columns.along(1) + at),
            Floats::load(columns.along(2) + at)};
  }

  /// One candidate in every lane.
  [[nodiscard]] THRONG_KERNEL Points spread(std::size_t at) const {
    return {columns_.along(0)[at], columns_.along(1)[at], columns_.along(2)[at]};
  }

  /// The place of the first of the nearest.
  [[nodiscard]] THRONG_KERNEL std::size_t nearest_to(const Points& center) const {
    Floats least = std::numeric_limits<float>::infinity();
    Labels best = 0;
    Labels places = Labels::iota();
    for (std::size_t at = 0; at < size_; at += Floats::size) {
      const Floats measure = load(columns_, at).measure_to(center);
      best = select(measure < least, places, best);
      least = minimum(measure, least);
      places += Floats::size;
    }
    return select(least == least.least(), best, nobody).least();
  }

  Columns columns_;
  std::size_t size_;
};

/// Sets `answers[label]`, for each point, to the label of the nearest candidate within `radius`, or
/// `nobody`. The candidates' labels rise. There is at least one point and one candidate.
template <class T>
SlicedWork find_nearest_for_all(const Context& context, ColumnOrder<3, T>& points,
                                const PointColumns<3, T>& candidates, T radius,
                                std::span<std::uint32_t> answers) {
  struct Part {
    PointRun run;
    std::size_t depth;
    ColumnView<3, T> candidates;
    std::size_t count;
  };
  const T limit =
      std::nextafter(measure_limit<Euclidean>(radius), std::numeric_limits<T>::infinity());
  std::pmr::vector<Part> parts(context.memory);
  parts.push_back({{0, points.size()}, 0, candidates.view(), candidates.size()});
  std::pmr::vector<PointColumns<3, T>> kept_at(context.memory);
  while (kept_at.size() < static_cast<std::size_t>(std::bit_width(points.size()))) {
    kept_at.emplace_back(context.memory);
  }
  const auto with_candidates = [&](const Part& part, const auto& fn) {
    return simd::dispatch(context.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      return fn(Candidates<Isa>(part.candidates, part.count));
    });
  };
  for (std::uint64_t units = 0; !parts.empty();) {
    Part part = parts.back();
    parts.pop_back();
    const PointRun run = part.run;
    const PointBox<3, T> box = points.box_of(run);
    if (part.depth >= 4 || run.count <= 2048) {  // the first boxes are too wide to rule out many
      PointColumns<3, T>& kept = kept_at[part.depth];
      if (kept.size() < part.count) {
        kept.reset(part.count);
      }
      units += part.count / 4;
      part.count = with_candidates(
          part, [&](const auto& all) THRONG_KERNEL { return all.filter(box, kept.view()); });
      part.candidates = kept.view();
    }
    if (run.count <= 32 || (part.count <= 160 && run.count <= 65536)) {
      with_candidates(part, [&](const auto& few) THRONG_KERNEL {
        few.scan(points.points(), run, limit, answers.data());
      });
      units += run.count * (1 + part.count / 64);
    } else {
      const std::size_t before = (run.count + 15) / 32 * 16;
      points.cut(run, before, box.widest_axis());
      for (const PointRun half :
           {PointRun{run.first, before}, {run.first + before, run.count - before}}) {
        parts.push_back({half, part.depth + 1, part.candidates, part.count});
      }
      units += 32 + run.count / 2;
    }
    if (units >= 32768 || parts.empty()) {
      co_yield std::exchange(units, 0);
    }
  }
}

}  // namespace throng::detail::assembly
