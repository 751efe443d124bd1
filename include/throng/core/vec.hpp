#pragma once

#include <cmath>
#include <concepts>
#include <throng/core/eigen.hpp>
#include <throng/core/fixed_vector.hpp>

namespace throng {

/// A point or direction. It is unaligned, so its layout does not change with `-march`.
template <class T, int Dim>
using Vec = Eigen::Matrix<T, Dim, 1, Eigen::DontAlign>;

using Vec2f = Vec<float, 2>;
using Vec3f = Vec<float, 3>;
using Vec2d = Vec<double, 2>;
using Vec3d = Vec<double, 3>;
using Vec2i = Vec<int, 2>;
using Vec3i = Vec<int, 3>;

template <FixedVector V>
using VecOf = Vec<typename V::Scalar, V::RowsAtCompileTime>;

// Eigen's own products and reductions fuse and reorder with the target. These sum in axis order.

template <FixedVector A, FixedVector B>
  requires std::same_as<VecOf<A>, VecOf<B>>
[[nodiscard]] typename A::Scalar dot(const A& a, const B& b) {
  auto sum = a[0] * b[0];
  for (int axis = 1; axis < A::RowsAtCompileTime; ++axis) {
    const auto term = a[axis] * b[axis];
    sum += term;
  }
  return sum;
}

template <FixedVector V>
[[nodiscard]] typename V::Scalar squared_length(const V& v) {
  return dot(v, v);
}

template <FixedVector V>
[[nodiscard]] typename V::Scalar length(const V& v) {
  return std::sqrt(squared_length(v));
}

/// The unit vector along `v`, or zero if `v` has no length.
template <FixedVector V>
[[nodiscard]] VecOf<V> normalized(const V& v) {
  const auto size = length(v);
  return size > 0 ? VecOf<V>(v / size) : VecOf<V>(VecOf<V>::Zero());
}

template <FixedVector A, FixedVector B>
  requires std::same_as<VecOf<A>, VecOf<B>> && (int{A::RowsAtCompileTime} == 3)
[[nodiscard]] VecOf<A> cross(const A& a, const B& b) {
  const VecOf<A> forward{a[1] * b[2], a[2] * b[0], a[0] * b[1]};
  const VecOf<A> backward{a[2] * b[1], a[0] * b[2], a[1] * b[0]};
  return forward - backward;
}

template <FixedVector V>
[[nodiscard]] bool is_finite(const V& v) {
  bool finite = true;
  for (int axis = 0; axis < V::RowsAtCompileTime; ++axis) {
    finite &= std::isfinite(v[axis]);
  }
  return finite;
}

}  // namespace throng
