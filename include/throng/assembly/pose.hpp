#pragma once

#include <cmath>
#include <throng/assembly/points.hpp>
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
    const float size = length(axis);
    const auto part = [&, sine = static_cast<float>(math::sin(radians / 2))](float along) {
      return (size > 0 ? along / size : 0) * sine;
    };
    return {part(axis.x()), part(axis.y()), part(axis.z()),
            static_cast<float>(math::cos(radians / 2))};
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
  Vec3f position{0, 0, 0};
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
    const auto along = [&](int axis) {
      return x_axis[axis] * local.x() + y_axis[axis] * local.y() + z_axis[axis] * local.z() +
             origin[axis];
    };
    return {along(0), along(1), along(2)};
  }

  [[nodiscard]] Vec3f to_local(const Vec3f& world) const {
    const Vec3f offset{world.x() - origin.x(), world.y() - origin.y(), world.z() - origin.z()};
    return {dot(offset, x_axis), dot(offset, y_axis), dot(offset, z_axis)};
  }
};

namespace detail::assembly {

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
