#pragma once

// A family says what its agents perceive through a member: `auto halo() const`, which may also take
// the agent's position. A family that has none perceives the whole world.

#include <cmath>
#include <concepts>
#include <limits>
#include <span>
#include <throng/core/vec.hpp>
#include <throng/interaction/entity.hpp>

namespace throng {

/// Nothing beyond `radius` is perceived. A halo narrows that with any of:
/// - `bool sees(const auto& view, auto other) const`, which is pure and does not search;
/// - `auto covers(const auto& at) const`, where `at[axis]` is a SIMD pack of coordinates and the
///   result a mask. It is a kernel, and so far quicker than `sees`;
/// - `links`, a span of the only agents to consider.
template <class H>
concept HaloPolicy = requires(const H& halo) {
  { halo.radius } -> std::convertible_to<double>;
};

struct RadiusHalo {
  double radius = std::numeric_limits<double>::infinity();
};

/// Sees within an angle of a heading, and whatever is at its very position.
template <FixedVector Heading>
struct ConeHalo {
  double radius = std::numeric_limits<double>::infinity();
  Heading heading;    ///< Of any length. A zero heading sees all around.
  double cosine = 0;  ///< Of the widest angle from the heading: 0 sees the half in front.

  [[nodiscard]] bool sees(const auto& view, EntityId other) const {
    const auto way = view.offset_to(other).template cast<double>().eval();
    const auto ahead = heading.template cast<double>().eval();
    return dot(way, ahead) >= cosine * std::sqrt(squared_length(way) * squared_length(ahead));
  }
};

template <FixedVector Heading>
ConeHalo(double, Heading, double) -> ConeHalo<Heading>;

/// Sees along the edges of a graph. Dead and repeated links are passed over.
struct LinkHalo {
  std::span<const EntityId> links;
  double radius = std::numeric_limits<double>::infinity();
};

namespace detail::ioda {

template <class F, class Point>
auto halo_of(const F& state, const Point& position) {
  if constexpr (requires(F& changeable) { changeable.halo(position); }) {
    return state.halo(position);
  } else if constexpr (requires(F& changeable) { changeable.halo(); }) {
    return state.halo();
  } else {
    return RadiusHalo{};
  }
}

template <class F, class Point>
using HaloOf = decltype(halo_of(std::declval<const F&>(), std::declval<const Point&>()));

template <class F, class Point>
concept HasHalo = requires(F& state, const Point& position) { state.halo(position); } ||
                  requires(F& state) { state.halo(); };

template <class H>
concept HasLinks = requires(const H& halo) { halo.links; };

/// Where a source looks for targets, with the halo's type forgotten.
template <class Real>
struct Scope {
  Real radius = 0;
  bool linked = false;
  bool focused = false;
  std::span<const EntityId> links{};
  EntityId focus{};

  [[nodiscard]] bool by_id() const { return linked || focused; }
};

/// A limit as a space measures it. NaN stays NaN, and perceives nothing.
template <class Real>
Real narrow(double distance) {
  return distance > (std::numeric_limits<Real>::max)() ? std::numeric_limits<Real>::infinity()
                                                       : static_cast<Real>(distance);
}

/// The lesser of two limits; NaN if either is.
template <class Real>
Real nearer(Real limit, Real radius) {
  return limit >= radius || std::isnan(radius) ? radius : limit;
}

template <class Real, HaloPolicy Halo>
Scope<Real> scope_of(const Halo& halo) {
  Scope<Real> scope{.radius = narrow<Real>(halo.radius)};
  if constexpr (HasLinks<Halo>) {
    static_assert(std::ranges::borrowed_range<decltype(halo.links)>, "`links` must be a span");
    scope.linked = true;
    scope.links = halo.links;
  }
  return scope;
}

}  // namespace detail::ioda
}  // namespace throng
