#pragma once

// The distance kernels that the indexes share, and the checks on what callers hand them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/metric.hpp>

namespace throng::detail {

/// Calls `fn(axis)` for each axis, unrolled, with the axis as a compile-time constant.
template <int Dim, class Fn>
THRONG_KERNEL inline void for_axes(const Fn& fn) {
  fn(std::integral_constant<std::size_t, 0>{});
  fn(std::integral_constant<std::size_t, 1>{});
  if constexpr (Dim == 3) {
    fn(std::integral_constant<std::size_t, 2>{});
  }
}

/// Measures from one wrapped center to a pack of points or boxes at a time. The coordinates of
/// each axis lie `stride` numbers after those of the one before. A point's measure is exactly the
/// one behind `Domain::distance`.
template <int Dim, class Reals, Metric M, bool Wraps>
class Probe {
  using T = typename Reals::Scalar;

 public:
  THRONG_KERNEL Probe(const Domain<Dim, T>& domain, const Vec<T, Dim>& center) {
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      std::get<axis>(center_) = center.data()[axis];
      std::get<axis>(period_) = domain.period().data()[axis];
    });
  }

  THRONG_KERNEL Reals to_points(const T* coordinates, std::size_t stride) const {
    return combined([&](auto axis) THRONG_KERNEL {
      const Reals move = Reals::load(coordinates + axis() * stride) - std::get<axis>(center_);
      if constexpr (Wraps) {
        return minimum(abs(move), std::get<axis>(period_) - abs(move));
      } else if constexpr (std::same_as<M, Euclidean>) {
        return move;  // squaring drops the sign
      } else {
        return abs(move);
      }
    });
  }

  /// Never more than the measure to any point in the box; infinite if `low` is above `high` by
  /// infinity.
  THRONG_KERNEL Reals to_boxes(const T* low, const T* high, std::size_t stride) const {
    return combined([&](auto axis) THRONG_KERNEL {
      const Reals before = Reals::load(low + axis() * stride) - std::get<axis>(center_);
      const Reals after = std::get<axis>(center_) - Reals::load(high + axis() * stride);
      const Reals gap = maximum(maximum(before, after), T{0});
      if constexpr (Wraps) {
        return minimum(gap, std::get<axis>(period_) + minimum(before, after));
      } else {
        return gap;
      }
    });
  }

 private:
  template <class Gap>
  THRONG_KERNEL static Reals combined(const Gap& gap) {
    const Reals planar = M::combine(M::term(gap(std::integral_constant<std::size_t, 0>{})),
                                    M::term(gap(std::integral_constant<std::size_t, 1>{})));
    if constexpr (Dim == 3) {
      return M::combine(planar, M::term(gap(std::integral_constant<std::size_t, 2>{})));
    } else {
      return planar;
    }
  }

  std::array<Reals, std::size_t{Dim}> center_;
  std::array<Reals, std::size_t{Dim}> period_;
};

/// Runs `kernel(std::type_identity<Probe>, isa)` with the probe that suits the processor and the
/// domain.
template <Metric M, int Dim, class T, class Kernel>
auto dispatch_probe(SimdLevel level, const Domain<Dim, T>& domain, const Kernel& kernel) {
  const auto run = [&]<bool Wraps>(std::bool_constant<Wraps>) {
    return simd::dispatch(level, [&]<class Isa>(Isa isa) THRONG_KERNEL {
      return kernel(std::type_identity<Probe<Dim, simd::Pack<T, Isa>, M, Wraps>>{}, isa);
    });
  };
  return domain.wraps() ? run(std::true_type{}) : run(std::false_type{});
}

inline constexpr std::size_t max_indexed_points = std::size_t{1} << 29U;

template <int Dim, class T>
Result<> validate_points(std::span<const Vec<T, Dim>> points) {
  if (points.size() > max_indexed_points) {
    return Error{ErrorCode::limit_exceeded, "an index holds at most ", max_indexed_points,
                 " points, not ", points.size()};
  }
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (const auto valid = Domain<Dim, T>::validate(points[index]); !valid) {
      return valid.error().at("point ", index);
    }
  }
  return {};
}

template <class T>
Result<> validate_radius(T radius) {
  if (radius >= 0) [[likely]] {
    return {};
  }
  return Error{ErrorCode::invalid_argument, "a radius must be at least 0, not ", radius};
}

template <int Dim, class T>
Result<> validate_query(const Vec<T, Dim>& center, T radius) {
  if (const auto valid = Domain<Dim, T>::validate(center); !valid) [[unlikely]] {
    return valid.error().at("the query's center");
  }
  return validate_radius(radius);
}

}  // namespace throng::detail
