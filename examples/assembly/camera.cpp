#include "camera.hpp"
#include <algorithm>
#include <array>
#include <cmath>

namespace assembly {

using example::Color;
using throng::Rotation;
using throng::Vec3f;

Camera::Camera(float radius, bool z_up)
    : view_({.rotation = Rotation::about({1, 0, 0}, z_up ? 1.5F : 0) *
                         Rotation::about({0, 1, 0}, 0.6F) * Rotation::about({1, 0, 0}, -0.35F)}),
      zoom_(samples / (2 * radius)),
      film_(std::size_t{samples} * samples) {}

void Camera::cube(const throng::Pose& pose, float side, Color color) {
  const throng::PoseAxes axes(pose);
  const std::array<Vec3f, 3> half{axes.x_axis * side / 2, axes.y_axis * side / 2,
                                  axes.z_axis * side / 2};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float toward = throng::dot(half[axis], view_.z_axis) > 0 ? 1 : -1;
    const Vec3f face = pose.position + half[axis] * toward;
    const Vec3f& u = half[(axis + 1) % 3];
    const Vec3f& v = half[(axis + 2) % 3];
    triangle(face - u - v, face + u - v, face + u + v, color);
    triangle(face - u - v, face - u + v, face + u + v, color);
  }
}

void Camera::mesh(throng::MeshView mesh, Color color) {
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    triangle(mesh.vertices[mesh.indices[first]], mesh.vertices[mesh.indices[first + 1]],
             mesh.vertices[mesh.indices[first + 2]], color);
  }
}

void Camera::triangle(const Vec3f& a, const Vec3f& b, const Vec3f& c, Color color) {
  const auto project = [&](const Vec3f& point) -> Vec3f {
    const Vec3f seen = view_.to_local(point) * zoom_;
    return {samples / 2.0F + seen.x(), samples / 2.0F - seen.y(), seen.z()};
  };
  const Vec3f origin = project(a);
  const Vec3f u = project(b) - origin;
  const Vec3f v = project(c) - origin;
  const Vec3f normal = throng::cross(u, v);
  if (normal.z() == 0) {
    return;
  }
  const float sun = throng::dot(throng::normalized(normal), Vec3f(-0.4F, -0.65F, 0.65F));
  const Color lit =
      Color{}.toward(color, 0.42F + 0.62F * std::max(normal.z() > 0 ? sun : -sun, 0.0F));
  const Vec3f low = (origin + u.cwiseMin(v).cwiseMin(0)).cwiseMax(0).cwiseMin(samples);
  const Vec3f high = (origin + u.cwiseMax(v).cwiseMax(0)).cwiseMax(-1).cwiseMin(samples - 1);
  for (int y = static_cast<int>(low.y()); y <= static_cast<int>(high.y()); ++y) {
    for (int x = static_cast<int>(low.x()); x <= static_cast<int>(high.x()); ++x) {
      const float right = static_cast<float>(x) - origin.x();
      const float down = static_cast<float>(y) - origin.y();
      const float s = (right * v.y() - down * v.x()) / normal.z();
      const float t = (down * u.x() - right * u.y()) / normal.z();
      const float nearness = origin.z() + s * u.z() + t * v.z();
      Sample& sample = film_[static_cast<std::size_t>(y) * samples + static_cast<std::size_t>(x)];
      if (s >= 0 && t >= 0 && s + t <= 1 && nearness > sample.nearness) {
        sample = color.opacity < 1
                     ? Sample{sample.nearness, sample.color.toward(lit, color.opacity)}
                     : Sample{nearness, lit};
      }
    }
  }
}

const Camera::Sample& Camera::at(int x, int y) const {
  const auto clamped = [](int along) {
    return static_cast<std::size_t>(std::clamp(along, 0, samples - 1));
  };
  return film_[clamped(y) * samples + clamped(x)];
}

/// Darkens what lies deeper than the things to both sides of it.
Color Camera::shaded(int x, int y) const {
  const Sample& sample = at(x, y);
  if (sample.nearness == Sample{}.nearness) {
    return sample.color;
  }
  float shadow = 0;
  for (const int reach : {2, 5, 11, 20}) {
    for (const auto [right, down] : {std::array{reach, reach / 2}, std::array{-reach / 2, reach}}) {
      const float sunk =
          at(x + right, y + down).nearness + at(x - right, y - down).nearness - 2 * sample.nearness;
      shadow += 0.07F * std::clamp(sunk / static_cast<float>(2 * reach), 0.0F, 1.0F);
    }
  }
  return sample.color.toward(example::colors::night, shadow);
}

example::Picture Camera::develop(const std::string& caption) const {
  example::Picture picture(pixels, pixels + 36);
  for (int y = 0; y < samples; y += 2) {
    for (int x = 0; x < samples; x += 2) {
      const Color upper = shaded(x, y).toward(shaded(x + 1, y), 0.5F);
      const Color lower = shaded(x, y + 1).toward(shaded(x + 1, y + 1), 0.5F);
      picture.pixel(x / 2, y / 2, upper.toward(lower, 0.5F));
    }
  }
  picture.text({20, pixels + 6}, caption);
  return picture;
}

example::Picture contact_sheet(const std::string& title,
                               const std::vector<example::LegendEntry>& legend,
                               const std::vector<example::Picture>& pictures) {
  constexpr int header = 90;
  const int count = static_cast<int>(pictures.size());
  const int columns = std::clamp(count, 2, 4);
  const int height = pictures[0].height();
  example::Picture sheet(columns * Camera::pixels,
                         header + (count + columns - 1) / columns * height);
  sheet.text({20, 16}, title, example::colors::white, 3);
  for (int left = 20; const example::LegendEntry& entry : legend) {
    sheet.legend({left, 62}, {entry});
    left += 170;
  }
  for (int place = 0; const example::Picture& picture : pictures) {
    sheet.paste(picture, place % columns * Camera::pixels, header + place / columns * height);
    ++place;
  }
  return sheet;
}

}  // namespace assembly
