#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/spatial/metric.hpp>

namespace throng {

/// What lies at the ends of an axis.
enum class Boundary : std::uint8_t {
  open,      ///< Nothing: the axis goes on.
  bounded,   ///< Walls at `low` and `high`, both of which are inside.
  periodic,  ///< The other end: `high` is the same place as `low`.
};

/// The shape of a world. The default is open on every axis.
template <int Dim, std::floating_point T = float>
  requires(Dim == 2 || Dim == 3)
class Domain {
 public:
  using Point = Vec<T, Dim>;
  using Boundaries = std::array<Boundary, std::size_t{Dim}>;

  /// The largest coordinate, of either sign. Squared distances would overflow not far above it.
  static constexpr T max_coordinate = static_cast<T>(sizeof(T) == 4 ? 1e18 : 1e150);

  Domain() = default;

  /// The corners are ignored on open axes.
  static Result<Domain> create(const Boundaries& boundaries, const Point& low, const Point& high) {
    Domain domain;
    domain.boundaries_ = boundaries;
    for (int axis = 0; axis < Dim; ++axis) {
      if (domain.boundary(axis) == Boundary::open) {
        continue;
      }
      const bool wraps = domain.boundary(axis) == Boundary::periodic;
      const bool ordered = wraps ? low[axis] < high[axis] : low[axis] <= high[axis];
      if (!ordered || low[axis] < -max_coordinate || high[axis] > max_coordinate) {
        return Error{ErrorCode::invalid_argument,
                     "axis ",
                     axis,
                     " cannot run from ",
                     low[axis],
                     " to ",
                     high[axis],
                     ": its ends must be in order and within ",
                     max_coordinate};
      }
      domain.low_[axis] = low[axis];
      domain.high_[axis] = high[axis];
      domain.period_[axis] = wraps ? high[axis] - low[axis] : infinity;
      domain.wraps_ |= wraps;
    }
    return domain;
  }

  static Result<Domain> bounded(const Point& low, const Point& high) {
    return create(all(Boundary::bounded), low, high);
  }
  static Result<Domain> periodic(const Point& low, const Point& high) {
    return create(all(Boundary::periodic), low, high);
  }

  [[nodiscard]] Boundary boundary(int axis) const {
    return boundaries_[static_cast<std::size_t>(axis)];
  }
  /// The corners, which are infinite on open axes.
  [[nodiscard]] const Point& low() const { return low_; }
  [[nodiscard]] const Point& high() const { return high_; }
  /// The length of each periodic axis, and infinity for the others.
  [[nodiscard]] const Point& period() const { return period_; }
  /// Whether any axis is periodic.
  [[nodiscard]] bool wraps() const { return wraps_; }

  /// Fails if a coordinate is NaN or past `max_coordinate`.
  static Result<> validate(const Point& point) {
    for (int axis = 0; axis < Dim; ++axis) {
      if (!(std::abs(point[axis]) <= max_coordinate)) [[unlikely]] {
        return coordinate_error(axis, point[axis]);
      }
    }
    return {};
  }

  /// The same place, with its periodic coordinates in [low, high).
  [[nodiscard]] Point wrap(Point point) const {
    for (int axis = 0; wraps_ && axis < Dim; ++axis) {
      if (!(point[axis] >= low_[axis] && point[axis] < high_[axis])) [[unlikely]] {
        point[axis] = wrap_outlier(axis, point[axis]);
      }
    }
    return point;
  }

  /// Where a move to `point` ends: wrapped on periodic axes, and stopped at walls.
  [[nodiscard]] Point confine(const Point& point) const {
    Point inside = wrap(point);
    for (int axis = 0; axis < Dim; ++axis) {
      inside[axis] = std::clamp(inside[axis], low_[axis], high_[axis]);
    }
    return inside;
  }

  /// The shortest move from one point to the other.
  [[nodiscard]] Point offset(const Point& from, const Point& to) const {
    Point move = wrap(to) - wrap(from);
    for (int axis = 0; wraps_ && axis < Dim; ++axis) {
      if (2 * std::abs(move[axis]) > period_[axis]) {
        move[axis] -= std::copysign(period_[axis], move[axis]);
      }
    }
    return move;
  }

  template <Metric M = Euclidean>
  [[nodiscard]] T distance(const Point& a, const Point& b) const {
    const Point move = offset(a, b);
    T measure = M::term(std::abs(move[0]));
    for (int axis = 1; axis < Dim; ++axis) {
      measure = M::combine(measure, M::term(std::abs(move[axis])));
    }
    return M::distance(measure);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(boundaries_, low_, high_);
    if constexpr (Archive::loading) {
      const auto loaded = create(boundaries_, low_, high_);
      const auto known = [](Boundary kind) { return kind <= Boundary::periodic; };
      if (archive.require(loaded.ok() && std::all_of(boundaries_.begin(), boundaries_.end(), known),
                          "its domain is not valid")) {
        *this = *loaded;
      }
    }
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  static Boundaries all(Boundary boundary) {
    Boundaries boundaries{};
    boundaries.fill(boundary);
    return boundaries;
  }

  THRONG_NOINLINE static Error coordinate_error(int axis, T value) {
    return {std::isfinite(value) ? ErrorCode::limit_exceeded : ErrorCode::invalid_argument,
            "xyz"[axis],
            " is ",
            value,
            ", but coordinates must be numbers within ",
            max_coordinate};
  }

  [[nodiscard]] T wrap_outlier(int axis, T value) const {
    if (boundary(axis) != Boundary::periodic) {
      return value;
    }
    // fmod is exact, so it is the same everywhere. The sum can round up to `high`.
    const T rest = std::fmod(value - low_[axis], period_[axis]);
    const T wrapped = low_[axis] + (rest < 0 ? rest + period_[axis] : rest);
    return wrapped >= high_[axis] ? low_[axis] : wrapped;
  }

  Boundaries boundaries_{};
  bool wraps_ = false;
  Point low_ = Point::Constant(-infinity);
  Point high_ = Point::Constant(infinity);
  Point period_ = Point::Constant(infinity);
};

}  // namespace throng
