#pragma once

// The limits of points, and their types. Classes here are templates on their type of point, though
// each is used with only one: a file then compiles just the parts that it calls.

#include <cmath>
#include <string_view>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>

namespace throng::detail::assembly {

template <class Scalar, FixedVector Point>
using WithScalar = Vec<Scalar, Point::RowsAtCompileTime>;

template <FixedVector Point>
Point converted(const FixedVector auto& other) {
  return other.template cast<typename Point::Scalar>();
}

inline constexpr float max_coordinate = 1e15F;
/// What changes of frame and resting to the side can make of that; spatial indexes still take it.
inline constexpr float max_reached = 2e17F;

inline bool in_range(const Vec3f& point, float limit = max_coordinate) {
  return std::abs(point.x()) <= limit && std::abs(point.y()) <= limit &&
         std::abs(point.z()) <= limit;
}

inline Result<> validate(const Vec3f& point, float limit = max_coordinate) {
  if (in_range(point, limit)) [[likely]] {
    return {};
  }
  if (!is_finite(point)) {
    return Error{ErrorCode::invalid_argument, "a coordinate is NaN or infinite"};
  }
  return Error{ErrorCode::limit_exceeded, "a coordinate is past the limit of ", limit};
}

/// Lengths are squared in floats, so they can be too small as well.
inline Result<> validate_length(std::string_view name, float value) {
  if (value >= 1 / max_coordinate && value <= max_coordinate) {
    return {};
  }
  return Error{ErrorCode::invalid_argument, name, " must be from 1e-15 to 1e15, not ", value};
}

}  // namespace throng::detail::assembly
