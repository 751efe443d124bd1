#pragma once

#include <cmath>
#include <string_view>
#include <throng/core/math.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>

namespace throng {

/// A unit quaternion, laid out as shaders expect: x, y, z, w.
struct Rotation {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;

  /// Counterclockwise, seen from the tip of `axis`.
  [[nodiscard]] static Rotation about(const Vec3f& axis, float radians) {
    const Vec3f part = normalized(axis) * static_cast<float>(math::sin(radians / 2));
    return {part.x(), part.y(), part.z(), static_cast<float>(math::cos(radians / 2))};
  }

  /// The shortest turn that takes the z axis to a unit vector.
  [[nodiscard]] static Rotation facing(const Vec3f& normal) {
    const float across = normal.x() * normal.x() + normal.y() * normal.y();
    // Both are 1 + z; the second keeps its digits where z is almost -1.
    const float along = normal.z() >= 0 ? 1 + normal.z() : across / (1 - normal.z());
    const float size = std::sqrt(across + along * along);
    return size > 1e-15F ? Rotation{-normal.y() / size, normal.x() / size, 0, along / size}
                         : Rotation{1, 0, 0, 0};
  }

  [[nodiscard]] Rotation inverse() const { return {-x, -y, -z, w}; }

  /// `first`, and then this.
  Rotation operator*(const Rotation& first) const {
    return {w * first.x + x * first.w + y * first.z - z * first.y,
            w * first.y - x * first.z + y * first.w + z * first.x,
            w * first.z + x * first.y - y * first.x + z * first.w,
            w * first.w - x * first.x - y * first.y - z * first.z};
  }

  friend bool operator==(const Rotation&, const Rotation&) = default;
  void serialize(auto& archive) { archive(x, y, z, w); }
};

/// A place and a heading.
struct Pose {
  Vec3f position = Vec3f::Zero();
  Rotation rotation{};

  friend bool operator==(const Pose&, const Pose&) = default;
  void serialize(auto& archive) { archive(position, rotation); }
};

/// A pose as its three axes, for carrying many points into and out of it.
struct PoseAxes {
  Vec3f origin;
  Vec3f x_axis;
  Vec3f y_axis;
  Vec3f z_axis;

  explicit PoseAxes(const Pose& pose = {}) : origin(pose.position) {
    const auto [x, y, z, w] = pose.rotation;
    const float two = 2 / (x * x + y * y + z * z + w * w);
    x_axis = {1 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)};
    y_axis = {two * (x * y - z * w), 1 - two * (x * x + z * z), two * (y * z + x * w)};
    z_axis = {two * (x * z + y * w), two * (y * z - x * w), 1 - two * (x * x + y * y)};
  }

  [[nodiscard]] Vec3f to_world(const Vec3f& local) const {
    return x_axis * local.x() + y_axis * local.y() + z_axis * local.z() + origin;
  }

  [[nodiscard]] Vec3f to_local(const Vec3f& world) const {
    const Vec3f offset = world - origin;
    return {dot(offset, x_axis), dot(offset, y_axis), dot(offset, z_axis)};
  }
};

namespace detail::assembly {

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

inline Result<> validate(const Pose& pose) {
  THRONG_TRY(validate(pose.position));
  const auto [x, y, z, w] = pose.rotation;
  const float size = std::sqrt(x * x + y * y + z * z + w * w);
  if (!(std::abs(size - 1) < 0.01F)) {
    return Error{ErrorCode::invalid_argument, "a rotation must have length 1, not ", size};
  }
  return {};
}

}  // namespace detail::assembly
}  // namespace throng
