#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>
#include <throng/assembly/port_sources.hpp>
#include <throng/core/random.hpp>

namespace bench::assembly {

using throng::Vec3f;

inline constexpr float frame = 1.0F / 60;
inline constexpr float speed = 4;

inline std::vector<Vec3f> in_box(std::size_t count, std::uint64_t seed) {
  throng::Random random(seed);
  std::vector<Vec3f> points(count);
  std::ranges::generate(points, [&] { return random.in_box(Vec3f(-5, -5, -5), Vec3f(5, 5, 5)); });
  return points;
}

/// The `count` cells of a lattice that are deepest in an ellipsoid.
inline std::vector<Vec3f> in_ellipsoid(std::size_t count, const Vec3f& radii) {
  const float cell = std::cbrt(4 * radii.prod() / static_cast<float>(count));
  const throng::Vec3i reach = (radii / cell).cast<int>() + throng::Vec3i::Ones();
  std::vector<Vec3f> points;
  for (int z = -reach.z(); z <= reach.z(); ++z) {
    for (int y = -reach.y(); y <= reach.y(); ++y) {
      for (int x = -reach.x(); x <= reach.x(); ++x) {
        points.emplace_back(throng::Vec3i(x, y, z).cast<float>() * cell);
      }
    }
  }
  const auto depth = [&](const Vec3f& point) { return point.cwiseQuotient(radii).squaredNorm(); };
  std::vector<float> depths(points.size());
  std::ranges::transform(points, depths.begin(), depth);
  std::ranges::nth_element(depths, depths.begin() + static_cast<std::ptrdiff_t>(count - 1));
  std::erase_if(points, [&](const Vec3f& point) { return depth(point) > depths[count - 1]; });
  points.resize(count);
  return points;
}

/// Ports for agents that start in the box.
inline std::vector<Vec3f> shape_named(const std::string& name, std::size_t count) {
  if (name == "shield") {
    return in_ellipsoid(count, {2.3F, 3, 0.4F});
  }
  if (name == "sword") {
    return in_ellipsoid(count, {0.45F, 3, 0.15F});
  }
  if (name == "ball") {
    return in_ellipsoid(count, {3, 3, 3});
  }
  std::vector<Vec3f> points = in_box(count, 2);
  if (name == "shell") {
    throng::Random random(2);
    std::ranges::generate(points, [&] { return Vec3f(3 * random.direction<float, 3>()); });
  }
  return points;
}

/// Calls `fn(title, shape, agents)` for each whole nearest-port assembly.
void for_each_assembly(const auto& fn) {
  for (const std::size_t agents : {2000U, 100'000U}) {
    for (const std::string shape : {"shield", "sword", "ball", "shell"}) {
      fn("assembly/nearest port, " + shape + ", " + std::to_string(agents), shape, agents);
    }
  }
}

}  // namespace bench::assembly
