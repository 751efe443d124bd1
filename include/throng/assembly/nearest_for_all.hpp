#pragma once

// The nearest candidate for each of many points at once, by the filtering of Kanungo et al.'s
// k-means. The points are halved again and again. Each part keeps only the candidates that can beat
// the one nearest its middle, somewhere in its box, and small parts scan the few that are left.
// Outside a curved shape, where a tree must open many boxes for each point, this shares that work.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/work.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/metric.hpp>

namespace throng::detail::assembly {

/// Numbered points, one array for each axis, with room for a pack past the end.
class Candidates {
 public:
  explicit Candidates(std::pmr::memory_resource* memory) : axes_(memory), ids_(memory) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Empties it, with room for this many.
  void reset(std::size_t room) {
    if (room + lanes > ids_.size()) {
      ids_.clear();
      axes_.clear();
      ids_.resize(room + lanes);
      axes_.resize(3 * ids_.size());
    }
    size_ = 0;
  }

  /// Of equally near candidates, the first added wins.
  void add(std::uint32_t id, const Vec3f& point) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      column(axis)[size_] = point.data()[axis];
    }
    ids_[size_++] = id;
  }

  /// Keeps those of `all`, of which there is at least one, that may be nearest somewhere in a box.
  template <class Isa>
  THRONG_KERNEL void filter(const Candidates& all, const Vec3f& center, const Vec3f& half) {
    using Floats = simd::Pack<float, Isa>;
    const Point<Floats> middle{center.x(), center.y(), center.z()};
    const Point<Floats> reach{half.x(), half.y(), half.z()};
    const Point<Floats> pivot = all.spread<Floats>(all.nearest_to<Isa>(middle));
    // The last term is wider than all rounding, here and in the scan.
    const Floats bar = pivot.measure_to(middle) * 1.00001F + reach.measure_to({0, 0, 0}) * 1e-5F;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < all.size_; at += Floats::size) {
      const Point<Floats> point = all.load<Floats>(at);
      const Floats lead = abs(point.x - pivot.x) * reach.x + abs(point.y - pivot.y) * reach.y +
                          abs(point.z - pivot.z) * reach.z;
      const auto keep =
          (point.measure_to(middle) <= bar + lead * 2.00002F) & Floats::Mask::first(all.size_ - at);
      point.x.compress_store(column(0) + kept, keep);
      point.y.compress_store(column(1) + kept, keep);
      point.z.compress_store(column(2) + kept, keep);
      kept += simd::Pack<std::uint32_t, Isa>::load(&all.ids_[at]).compress_store(&ids_[kept], keep);
    }
    size_ = kept;
  }

  /// Gives each point the id of the nearest whose squared distance is below `limit`, or `nobody`.
  template <class Isa>
  THRONG_KERNEL void scan(std::span<const Item> points, float limit, std::uint32_t* answers) const {
    using Floats = simd::Pack<float, Isa>;
    using Ids = simd::Pack<std::uint32_t, Isa>;
    for (std::size_t first = 0; first < points.size(); first += Floats::size) {
      const std::size_t count = (std::min)(Floats::size, points.size() - first);
      std::array<std::array<float, Floats::size>, 3> parts{};
      for (std::size_t lane = 0; lane < count; ++lane) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          parts[axis][lane] = points[first + lane].point.data()[axis];
        }
      }
      const Point<Floats> from{Floats::load(parts[0].data()), Floats::load(parts[1].data()),
                               Floats::load(parts[2].data())};
      Floats least = limit;
      Ids best = nobody;
      for (std::size_t at = 0; at < size_; ++at) {
        const Floats measure = spread<Floats>(at).measure_to(from);
        best = select(measure < least, Ids(ids_[at]), best);
        least = minimum(measure, least);
      }
      for (std::size_t lane = 0; lane < count; ++lane) {
        answers[points[first + lane].index] = best[lane];
      }
    }
  }

 private:
  static constexpr std::size_t lanes = simd::max_lanes<float>;

  template <class Floats>
  struct Point {
    Floats x;
    Floats y;
    Floats z;

    THRONG_KERNEL Floats measure_to(const Point& other) const {
      const Point gap{x - other.x, y - other.y, z - other.z};
      return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
    }
  };

  float* column(std::size_t axis) { return axes_.data() + axis * ids_.size(); }
  [[nodiscard]] const float* column(std::size_t axis) const {
    return axes_.data() + axis * ids_.size();
  }

  template <class Floats>
  THRONG_KERNEL Point<Floats> load(std::size_t at) const {
    return {Floats::load(column(0) + at), Floats::load(column(1) + at),
            Floats::load(column(2) + at)};
  }

  /// One candidate in every lane.
  template <class Floats>
  THRONG_KERNEL Point<Floats> spread(std::size_t at) const {
    return {column(0)[at], column(1)[at], column(2)[at]};
  }

  template <class Isa, class Floats>
  THRONG_KERNEL std::size_t nearest_to(const Point<Floats>& center) const {
    using Places = simd::Pack<std::int32_t, Isa>;
    Floats least = std::numeric_limits<float>::infinity();
    Places best = 0;
    for (std::size_t at = 0; at < size_; at += Floats::size) {
      const Floats measure = load<Floats>(at).measure_to(center);
      const auto nearer = (measure < least) & Floats::Mask::first(size_ - at);
      best = select(nearer, Places::iota() + static_cast<std::int32_t>(at), best);
      least = select(nearer, measure, least);
    }
    return static_cast<std::size_t>(select(least == least.least(), best, INT32_MAX).least());
  }

  std::pmr::vector<float> axes_;
  std::pmr::vector<std::uint32_t> ids_;
  std::size_t size_ = 0;
};

/// Keeps the candidates that matter to some points, and answers for the points if either are few.
/// Returns whether it did.
inline bool filter_and_scan(SimdLevel level, std::span<const Item> points, const Candidates& all,
                            Candidates& kept, float limit, std::uint32_t* answers) {
  Vec3f low = points[0].point;
  Vec3f high = low;
  for (const Item& item : points) {
    low = low.cwiseMin(item.point);
    high = high.cwiseMax(item.point);
  }
  const Vec3f center = (low + high) / 2;
  const Vec3f half = (high - center).cwiseMax(center - low);
  return simd::dispatch(level, [&]<class Isa>(Isa) THRONG_KERNEL {
    kept.filter<Isa>(all, center, half);
    const bool few = points.size() <= 16 || (kept.size() <= 160 && points.size() <= 65536);
    if (few) {
      kept.scan<Isa>(points, limit, answers);
    }
    return few;
  });
}

/// Sets `answers[point.index]` to the nearest candidate within `radius`, or `nobody`. It reorders
/// the points. There is at least one of them, and at least one candidate.
inline SlicedWork find_nearest_for_all(const Context& context, std::span<Item> points,
                                       const Candidates& candidates, float radius,
                                       std::span<std::uint32_t> answers) {
  struct Part {
    std::span<Item> points;
    std::size_t depth;
  };
  const float limit =
      std::nextafter(measure_limit<Euclidean>(radius), std::numeric_limits<float>::infinity());
  std::pmr::vector<Part> parts(1, Part{points, 0}, context.memory);
  std::pmr::vector<Candidates> kept_at(context.memory);
  while (!parts.empty()) {
    const Part part = parts.back();
    parts.pop_back();
    if (part.depth == kept_at.size()) {
      kept_at.emplace_back(context.memory);
    }
    const Candidates& all = part.depth == 0 ? candidates : kept_at[part.depth - 1];
    Candidates& kept = kept_at[part.depth];
    kept.reset(all.size());
    co_yield all.size() / 2;
    if (filter_and_scan(context.simd, part.points, all, kept, limit, answers.data())) {
      co_yield part.points.size() * (2 + kept.size() / 32);
    } else {
      const std::size_t cut = halve(part.points, 16);
      parts.push_back({part.points.first(cut), part.depth + 1});
      parts.push_back({part.points.subspan(cut), part.depth + 1});
      co_yield 2 * part.points.size();
    }
  }
}

}  // namespace throng::detail::assembly
