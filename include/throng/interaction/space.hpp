#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <throng/interaction/bucket_index.hpp>
#include <throng/interaction/lattice_domain.hpp>
#include <throng/interaction/lattice_index.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/metric.hpp>

namespace throng {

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
      detail::for_axes<Dim>([&](auto axis) {
        const T gap = to.data()[axis] - from.data()[axis];
        const T across =
            turns_.data()[axis] * static_cast<T>(static_cast<int>(gap * halves_.data()[axis]));
        move.data()[axis] = gap - across;
      });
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
