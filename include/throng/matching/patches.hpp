#pragma once

// Lets a row of distances skip most of its columns. These are grouped into compact patches, and a
// plane is fitted under each patch's prices. A distance is convex, so its tangent plane at the
// patch's center lies under it too, and the sum of the two planes bounds every value in the patch.
// Prices only rise, so a plane that was fitted a while ago is still true.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <throng/core/late.hpp>
#include <throng/core/simd.hpp>
#include <throng/matching/cost_reader.hpp>
#include <throng/spatial/kd_order.hpp>

namespace throng::detail::matching {

/// Some of a row's columns. No other has a value below `bound`.
struct Vicinity {
  Row row;
  double bound;
};

template <class Reader>
class Patches {
  template <class T>
  using Maybe = Late<std::optional<T>, Reader>;

 public:
  explicit Patches(std::pmr::memory_resource* memory)
      : points_(memory), members_(memory), planes_(memory), rooms_(memory) {}

  static bool suits(const CostView& view) {
    return view.kind == CostView::Kind::points && view.dimensions <= axes &&
           view.columns >= fewest_columns;
  }

  void reserve(std::size_t columns, std::size_t workers) {
    if (columns < fewest_columns) {
      return;
    }
    const std::size_t patches = columns / size + 1;
    points_.reserve(columns);
    members_.reserve(patches);
    planes_.reserve(patches / group + 1);
    while (rooms_.size() < workers) {
      rooms_.emplace_back(points_.get_allocator().memory);
    }
    for (Room& room : rooms_) {
      room.bounds.resize(patches + group);
      room.hits.resize(patches + group);
      const std::size_t most = columns / 2 + 2 * size;
      room.costs.resize(most);
      room.kept.resize(most);
      room.found.resize(most);
      room.columns.resize(most);
    }
  }

  /// For when the points have changed, or prices have fallen.
  void forget() {
    members_.clear();
    reads_until_fit_ = 128;
  }

  [[nodiscard]] bool ready() const { return !members_.empty(); }

  /// Says that so many rows are about to be read. Fits the planes once enough have been to pay.
  void expect(std::size_t reads, const Reader& reader, const double* prices) {
    if (!suits(reader.view) || reader.scale != 1) {
      return;
    }
    if (reads < reads_until_fit_) {
      reads_until_fit_ -= reads;
      return;
    }
    if (!ready()) {
      gather(reader);
    }
    for (std::size_t patch = 0; patch < members_.size(); ++patch) {
      fit(patch, prices, reader.view.squared);
    }
    reads_until_fit_ = reader.view.columns / 16;
  }

  /// The columns with values up to `limit`, or with no limit, a shortlist's worth of the best.
  /// Nothing, if the whole row had better be read. Threads may call it, each as its own worker.
  Maybe<Vicinity> around(std::size_t row, Maybe<double> limit, const Reader& reader,
                         std::size_t worker) {
    if (!ready()) {
      return std::nullopt;
    }
    const Point from = point_of(reader, true, row);
    const bool squared = reader.view.squared;
    Room& room = rooms_[worker];
    return simd::dispatch(reader.view.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      using Doubles = simd::Pack<double, Isa>;
      const Query<Doubles> query{{from[0], from[1], from[2]}, squared};
      return search<Doubles, simd::Pack<std::int64_t, Isa>>(query, limit, room);
    });
  }

 private:
  static constexpr std::size_t axes = 3;
  static constexpr std::size_t size = lanes;
  static constexpr std::size_t group = simd::max_lanes<double>;
  static constexpr std::size_t fewest_columns = 1024;
  static constexpr int wanted = 13;  ///< Lanes below a vicinity's bound.
  static constexpr double rounding = 0x1p-40;
  static constexpr double underflow = 1e-150;  ///< The square of anything less is not accurate.

  using Point = Late<Vec<double, axes>, Reader>;
  template <std::size_t Count>
  using ByAxis = std::array<std::array<double, Count>, axes>;

  /// The last patch is filled up with its first member, at an infinite price.
  struct alignas(64) Members {
    ByAxis<size> points;
    std::array<double, size> prices;  ///< At the last fit.
    std::array<int, size> columns;
  };

  /// Of a group of patches. At an offset d from the center, and |d| <= reach along each axis, the
  /// price is at least `base + slope . d`. For squared distances, |d|^2 counts as part of the
  /// price.
  struct alignas(64) Planes {
    ByAxis<group> center;
    ByAxis<group> reach;
    ByAxis<group> slope;
    std::array<double, group> base;
  };

  struct Room {
    explicit Room(std::pmr::memory_resource* memory)
        : bounds(memory),
          hits(memory),
          costs(memory),
          kept(memory),
          found(memory),
          columns(memory) {}
    Late<Buffer<double>, Reader> bounds;
    Late<Buffer<std::int64_t>, Reader> hits;
    Late<Buffer<double>, Reader> costs;
    Late<Buffer<double>, Reader> kept;
    Late<Buffer<std::int64_t>, Reader> found;
    Late<Buffer<int>, Reader> columns;
  };

  template <class Doubles>
  struct Query {
    std::array<Doubles, axes> from;
    bool squared;

    /// The same bits as the reader's.
    template <std::size_t Count>
    [[nodiscard]] THRONG_KERNEL Doubles cost(const ByAxis<Count>& to, std::size_t at) const {
      Doubles sum = 0;
      THRONG_UNROLL
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const Doubles gap = Doubles::load(&to[axis][at]) - from[axis];
        sum += gap * gap;
      }
      return squared ? sum : sqrt(sum);
    }
  };

  static Point point_of(const Reader& reader, bool of_rows, std::size_t index) {
    Point point(0, 0, 0);
    for (std::size_t axis = 0; axis < reader.view.dimensions; ++axis) {
      point.data()[axis] = reader.coordinate(of_rows, index, axis);
    }
    return point;
  }

  [[nodiscard]] std::size_t count_in(std::size_t patch) const {
    return (std::min)(size, points_.size() - patch * size);
  }

  void gather(const Reader& reader) {
    points_.clear();
    for (std::uint32_t column = 0; column < reader.view.columns; ++column) {
      points_.push_back({point_of(reader, false, column), column});
    }
    kd_order(std::span(points_), size);
    members_.resize((points_.size() + size - 1) / size);
    planes_.assign((members_.size() + group - 1) / group, {});
    planes_.back().base.fill(infinity);
    for (std::size_t patch = 0; patch < members_.size(); ++patch) {
      Members& members = members_[patch];
      for (std::size_t at = 0; at < size; ++at) {
        const auto& [point, column] = points_[patch * size + (at < count_in(patch) ? at : 0)];
        members.columns[at] = static_cast<int>(column);
        for (std::size_t axis = 0; axis < axes; ++axis) {
          members.points[axis][at] = point.data()[axis];
        }
      }
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const auto [low, high] = std::ranges::minmax(members.points[axis]);
        const double center = (low + high) / 2;
        planes_[patch / group].center[axis][patch % group] = center;
        planes_[patch / group].reach[axis][patch % group] = (std::max)(high - center, center - low);
      }
    }
  }

  /// Least squares along one axis after another, and then as far down as the lowest price asks.
  void fit(std::size_t patch, const double* prices, bool squared) {
    Members& members = members_[patch];
    Planes& planes = planes_[patch / group];
    const std::size_t lane = patch % group;
    ByAxis<size> offsets;
    std::array<double, size> heights;
    std::size_t open = 0;
    members.prices.fill(infinity);
    for (std::size_t at = 0; at < count_in(patch); ++at) {
      heights[open] = members.prices[at] = prices[members.columns[at]];
      for (std::size_t axis = 0; axis < axes; ++axis) {
        offsets[axis][open] = members.points[axis][at] - planes.center[axis][lane];
        const double square = offsets[axis][open] * offsets[axis][open];
        heights[open] += squared ? square : 0;
      }
      open += members.prices[at] < infinity ? 1U : 0U;
    }
    double magnitude = 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const double slope = take_slope(std::span(offsets[axis]).first(open), heights.data());
      const double reach = planes.reach[axis][lane];
      const double span = (std::abs(slope) + (squared ? reach : 1)) * reach;
      planes.slope[axis][lane] = slope;
      magnitude += span;
    }
    const double base = open == 0 ? largest : *std::min_element(&heights[0], &heights[0] + open);
    const double margin = (std::abs(base) + magnitude) * rounding;
    planes.base[lane] = base - margin - 4 * underflow;
  }

  /// Returns the slope of the heights along the offsets, and takes it out of them.
  static double take_slope(std::span<const double> offsets, double* heights) {
    double mean = 0;
    for (const double offset : offsets) {
      mean += offset;
    }
    mean /= static_cast<double>((std::max)(offsets.size(), std::size_t{1}));
    double along = 0;
    double spread = 0;
    for (std::size_t at = 0; at < offsets.size(); ++at) {
      const double product = (offsets[at] - mean) * (heights[at] - heights[0]);
      const double square = (offsets[at] - mean) * (offsets[at] - mean);
      along += product;
      spread += square;
    }
    const double slope = std::abs(along) < spread * 0x1p510 ? along / spread : 0;
    for (std::size_t at = 0; at < offsets.size(); ++at) {
      const double rise = slope * offsets[at];
      heights[at] -= rise;
    }
    return slope;
  }

  /// With no limit, the likeliest patch gives a first one, and the patches under that a tighter
  /// one.
  template <class Doubles, class Indices>
  THRONG_KERNEL Maybe<Vicinity> search(const Query<Doubles>& query, Maybe<double> limit,
                                       Room& room) const {
    std::array<double, size> least;
    least.fill(infinity);
    measure(query, members_[write_bounds(query, room.bounds.data())], room.costs.data(), least);
    const double ceiling = limit ? *limit : ranked<Doubles>(least.data(), size, wanted);
    const std::size_t hits = find_hits<Doubles, Indices>(ceiling, room);
    if (hits > members_.size() / 2 || !(ceiling < largest / 2)) {
      return std::nullopt;
    }
    for (std::size_t hit = 0; hit < hits; ++hit) {
      measure(query, members_[room.hits[hit]], &room.costs[hit * size], least);
    }
    const double bound = limit ? *limit : ranked<Doubles>(least.data(), size, wanted) + 0.0;
    return sift<Doubles, Indices>(hits, bound, room);
  }

  /// Writes a lower bound on the values in each patch. Returns the first patch with the least.
  template <class Doubles>
  THRONG_KERNEL std::size_t write_bounds(const Query<Doubles>& query, double* bounds) const {
    Doubles least = infinity;
    for (std::size_t first = 0; first < planes_.size() * group; first += Doubles::size) {
      const Planes& planes = planes_[first / group];
      const std::size_t at = first % group;
      const Doubles cost = query.cost(planes.center, at);
      const Doubles steepness = query.squared ? Doubles(2) : Doubles(1) / (cost + underflow);
      Doubles drop = 0;
      THRONG_UNROLL
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const Doubles gap = Doubles::load(&planes.center[axis][at]) - query.from[axis];
        drop += abs(Doubles::load(&planes.slope[axis][at]) + gap * steepness) *
                Doubles::load(&planes.reach[axis][at]);
      }
      const Doubles bound =
          cost * (1 - rounding) - drop * (1 + rounding) + Doubles::load(&planes.base[at]);
      bound.store(bounds + first);
      least = minimum(bound, least);
    }
    const double lowest = least.least();
    for (std::size_t first = 0; first < members_.size(); first += Doubles::size) {
      if (const auto equal = (Doubles::load(bounds + first) == lowest).bits(); equal != 0) {
        return first + static_cast<std::size_t>(std::countr_zero(equal));
      }
    }
    return 0;
  }

  /// Writes the members' costs, and lowers `least` to their values, lane by lane.
  template <class Doubles>
  THRONG_KERNEL static void measure(const Query<Doubles>& query, const Members& members,
                                    double* costs, std::array<double, size>& least) {
    THRONG_UNROLL
    for (std::size_t at = 0; at < size; at += Doubles::size) {
      const Doubles cost = query.cost(members.points, at);
      cost.store(costs + at);
      minimum(cost + Doubles::load(&members.prices[at]), Doubles::load(&least[at]))
          .store(&least[at]);
    }
  }

  /// Lists the patches whose bounds are at most the ceiling. Returns how many.
  template <class Doubles, class Indices>
  THRONG_KERNEL std::size_t find_hits(double ceiling, Room& room) const {
    std::size_t hits = 0;
    for (std::size_t first = 0; first < members_.size(); first += Doubles::size) {
      hits += (Indices::iota() + static_cast<std::int64_t>(first))
                  .compress_store(&room.hits[hits], Doubles::load(&room.bounds[first]) <= ceiling);
    }
    return hits;
  }

  /// Keeps the measured members whose values are at most the bound.
  template <class Doubles, class Indices>
  THRONG_KERNEL Vicinity sift(std::size_t hits, double bound, Room& room) const {
    std::size_t count = 0;
    for (std::size_t hit = 0; hit < hits; ++hit) {
      const Members& members = members_[room.hits[hit]];
      THRONG_UNROLL
      for (std::size_t at = 0; at < size; at += Doubles::size) {
        const auto cost = Doubles::load(&room.costs[hit * size + at]);
        const auto within = cost + Doubles::load(&members.prices[at]) <= bound;
        Indices::load(&members.columns[at]).compress_store(&room.found[count], within);
        count += cost.compress_store(&room.kept[count], within);
      }
    }
    for (std::size_t at = 0; at < count; ++at) {
      room.columns[at] = static_cast<int>(room.found[at]);
    }
    return {{room.kept.data(), room.columns.data(), count}, bound};
  }

  Late<Buffer<IndexedPoint<axes, double>>, Reader> points_;
  Table<Members> members_;  ///< By patch.
  Buffer<Planes> planes_;
  Buffer<Room> rooms_;  ///< One for each worker.
  std::size_t reads_until_fit_ = 0;
};

}  // namespace throng::detail::matching
