#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <throng/core/random.hpp>
#include <throng/interaction/bucket_index.hpp>
#include <throng/interaction/lattice_domain.hpp>
#include <throng/interaction/lattice_index.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/metric.hpp>

namespace throng {
namespace detail::ioda {

/// The moves to the cells that share a side or, with `Corners`, that touch at all.
template <int Dim, bool Corners>
constexpr auto unit_strides() {
  constexpr int block = Dim == 2 ? 9 : 27;
  std::array<std::array<int, std::size_t{Dim}>, Corners ? block - 1 : 2 * Dim> strides{};
  std::size_t found = 0;
  for (int cell = 0; cell < block; ++cell) {
    const std::array<int, 3> move{cell % 3 - 1, cell / 3 % 3 - 1, Dim == 3 ? cell / 9 - 1 : 0};
    const int axes = move[0] * move[0] + move[1] * move[1] + move[2] * move[2];
    if (axes == 1 || (Corners && axes > 1)) {
      std::copy_n(move.begin(), Dim, strides[found++].begin());
    }
  }
  return strides;
}

}  // namespace detail::ioda

/// Agents are anywhere in an open, bounded or periodic `Domain`.
template <int Dim = 2, std::floating_point T = float, Metric M = Euclidean>
struct Continuous {
  static constexpr int dimensions = Dim;
  static constexpr bool has_cells = false;
  using Real = T;
  using Point = Vec<T, Dim>;
  using Distance = M;
  using Shape = Domain<Dim, T>;
  using Index = detail::ioda::BucketIndex<Dim, T, M>;

  static bool admits(const Point& point) {
    bool within = true;
    detail::for_axes<Dim>(
        [&](auto axis) { within &= std::abs(point.data()[axis]) <= Shape::max_coordinate; });
    return within;
  }

  static Point shortened(const Shape& /*domain*/, const Point& move) { return move; }

  /// `Domain::confine`, which most moves have no need of.
  static void confine(const Shape& domain, Point& point) {
    bool inside = true;
    detail::for_axes<Dim>([&](auto axis) {
      const T at = point.data()[axis];
      inside &= at >= domain.low().data()[axis] && at < domain.high().data()[axis];
    });
    if (!inside) [[unlikely]] {
      point = confined(domain, Point(point));  // a copy, so that `point` can stay in registers
    }
  }

  static Result<> require_bounds(const Shape& domain) {
    if (!is_finite(domain.low())) {
      return Error{ErrorCode::invalid_argument, "a domain with an open axis has no uniform point"};
    }
    return {};
  }

  static Point draw_point(const Shape& domain, Random& random) {
    return random.in_box(domain.low(), domain.high());
  }

  /// A move of one unit in a uniform direction.
  static Point draw_stride(Random& random) { return random.direction<T, Dim>(); }

  /// Measures between points that are inside the domain, without a branch.
  class Ruler {
   public:
    explicit Ruler(const Shape& domain) : periods_(domain.period()) {
      for (int axis = 0; axis < Dim; ++axis) {
        const bool wraps = domain.boundary(axis) == Boundary::periodic;
        // A little short, so that a whole period never rounds to two halves.
        const T halves = 2 - 8 * std::numeric_limits<T>::epsilon();
        turns_[axis] = wraps ? periods_[axis] : 0;
        halves_[axis] = halves / (std::max)(periods_[axis], (std::numeric_limits<T>::min)());
      }
    }

    [[nodiscard]] Point offset(const Point& from, const Point& to) const {
      Point move;
      if constexpr (std::same_as<Point, Vec2f>) {  // both axes at once: it is a flock's inner loop
        const auto way = shortest(as_pack(to) - as_pack(from), as_pack(halves_), as_pack(turns_));
        move = {way[0], way[1]};
      } else {
        detail::for_axes<Dim>([&](auto axis) {
          move.data()[axis] = shortest(to.data()[axis] - from.data()[axis], halves_.data()[axis],
                                       turns_.data()[axis]);
        });
      }
      return move;
    }

    /// Exactly what the index's kernels measure.
    [[nodiscard]] T measure(const Point& from, const Point& to) const {
      Point gaps;
      detail::for_axes<Dim>([&](auto axis) {
        const T gap = std::abs(to.data()[axis] - from.data()[axis]);
        gaps.data()[axis] = simd::minimum(gap, periods_.data()[axis] - gap);
      });
      return detail::ioda::measure_of<M, T>(gaps);
    }

   private:
    template <class V>
    static V shortest(const V& gap, const V& halves, const V& turn) {
      V turns = gap * halves;
      if constexpr (std::floating_point<V>) {
        turns = static_cast<V>(static_cast<int>(turns));
      } else {
        turns = turns.template to<std::int32_t>().template to<T>();
      }
      const V across = turn * turns;
      return gap - across;
    }

    /// The point twice over. By way of 64-bit lanes, that is a single load.
    static auto as_pack(const Point& point) {
      std::int64_t both = 0;
      std::memcpy(&both, point.data(), sizeof both);
      const detail::ioda::NarrowPack<std::int64_t> wide(both);
      detail::ioda::NarrowPack<float> pack;
      static_assert(sizeof pack == sizeof wide);
      std::memcpy(static_cast<void*>(&pack), static_cast<const void*>(&wide), sizeof pack);
      return pack;
    }

    Point periods_;
    Point turns_;   ///< The periods, with 0 for an axis that has none.
    Point halves_;  ///< Half periods in a unit of length.
  };

 private:
  THRONG_NOINLINE static Point confined(const Shape& domain, const Point& point) {
    return domain.confine(point);
  }
};

/// Agents are in the cells of a `LatticeDomain`, any number to a cell.
template <int Dim = 2, Metric M = Moore>
struct Lattice {
  static constexpr int dimensions = Dim;
  static constexpr bool has_cells = true;
  using Real = double;
  using Point = Vec<int, Dim>;
  using Distance = M;
  using Shape = LatticeDomain<Dim>;
  using Index = detail::ioda::LatticeIndex<Dim, M>;

  static bool admits(const Point& /*point*/) { return true; }
  static void confine(const Shape& domain, Point& point) { point = domain.confine(point); }

  /// A move to the same cell that is no longer than the lattice, so that adding it cannot overflow.
  static Point shortened(const Shape& domain, Point move) {
    detail::for_axes<Dim>([&](auto axis) {
      int& along = move.data()[axis];
      if (const int length = domain.size().data()[axis]; along < -length || along > length)
          [[unlikely]] {
        along = domain.wraps(axis) ? along % length : std::clamp(along, -length, length);
      }
    });
    return move;
  }

  static Result<> require_bounds(const Shape& /*domain*/) { return {}; }
  static Point draw_point(const Shape& domain, Random& random) {
    return domain.cell_at(random.below(domain.cells()));
  }

  /// A move to a uniform cell at a distance of 1.
  static Point draw_stride(Random& random) {
    static constexpr auto strides = detail::ioda::unit_strides<Dim, std::same_as<M, Moore>>();
    return Point(strides[random.below(strides.size())].data());
  }

  struct Ruler : Shape {
    explicit Ruler(const Shape& domain) : Shape(domain) {}

    [[nodiscard]] double measure(const Point& from, const Point& to) const {
      return detail::ioda::measure_of<M, double>(this->offset(from, to));
    }
  };
};

/// `Continuous` or `Lattice`.
template <class S>
concept SpacePolicy = Metric<typename S::Distance> && requires { typename S::Index; };

}  // namespace throng
