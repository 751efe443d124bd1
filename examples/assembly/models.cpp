// The example's own meshes, each a few overlapping tubes, and those from files.

#include "models.hpp"
#include <algorithm>
#include <filesystem>
#include <functional>
#include <numbers>
#include <utility>
#include <vector>
#include <throng/core/math.hpp>
#include "common/app.hpp"

#ifdef THRONG_HAS_ASSIMP
#include <throng/adapters/assimp.hpp>
#endif

namespace assembly {
namespace {

using throng::Mesh;
using throng::Vec2d;
using throng::Vec3d;

Vec2d on_circle(double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  return {throng::math::cos(angle), throng::math::sin(angle)};
}

/// Joins rings of `sides` points each.
void add_tube(Mesh& mesh, std::size_t rings, std::size_t sides,
              const std::function<Vec3d(std::size_t, std::size_t)>& point) {
  const auto index = [&, first = mesh.vertices.size()](std::size_t ring, std::size_t side) {
    return static_cast<std::uint32_t>(first + ring * sides + side % sides);
  };
  for (std::size_t ring = 0; ring < rings; ++ring) {
    for (std::size_t side = 0; side < sides; ++side) {
      mesh.vertices.emplace_back(point(ring, side).cast<float>());
      if (ring > 0) {
        mesh.indices.insert(mesh.indices.end(),
                            {index(ring - 1, side), index(ring - 1, side + 1), index(ring, side),
                             index(ring, side), index(ring - 1, side + 1), index(ring, side + 1)});
      }
    }
  }
}

/// An upright tube. Each ring is given as half its width, its height, and half its depth.
void add_column(Mesh& mesh, std::size_t sides, const std::vector<Vec3d>& rings, double z = 0) {
  add_tube(mesh, rings.size(), sides, [&](std::size_t ring, std::size_t side) {
    const Vec2d around = on_circle(static_cast<double>(side) / static_cast<double>(sides));
    return Vec3d(rings[ring].x() * around.y(), rings[ring].y(), z + rings[ring].z() * around.x());
  });
}

}  // namespace

Model::Model(std::string title, Mesh source)
    : name(std::move(title)),
      mesh(std::move(source)),
      original(example::must(throng::bounds_of(mesh), name)) {
  const double scale = longest_side / original.longest_side();
  for (throng::Vec3f& vertex : mesh.vertices) {
    const Vec3d inside = vertex.cast<double>().cwiseMax(original.low).cwiseMin(original.high);
    vertex = ((inside - original.center()) * scale).cast<float>();
  }
}

float Model::radius() const {
  float farthest = 0;
  for (const throng::Vec3f& vertex : mesh.vertices) {
    farthest = std::max(farthest, throng::length(vertex));
  }
  return farthest;
}

Vec3d Model::in_own_units(const throng::Vec3f& point) const {
  return original.center() + point.cast<double>() * (original.longest_side() / longest_side);
}

Model shield() {
  const std::vector<Vec2d> outline{
      {0, -3}, {0.9, -2.5}, {1.6, -1.7}, {2.1, -0.7}, {2.3, 0.5},   {2.3, 2.5},   {1.1, 2.6},
      {0, 3},  {-1.1, 2.6}, {-2.3, 2.5}, {-2.3, 0.5}, {-2.1, -0.7}, {-1.6, -1.7}, {-0.9, -2.5}};
  // The outline's scale and depth: the back, a raised rim, and the face.
  const std::vector<Vec2d> profile{{0, 0}, {1, 0}, {1, 0.4}, {0.87, 0.4}, {0.87, 0.15}, {0, 0.15}};
  Mesh mesh;
  add_tube(mesh, profile.size(), outline.size(), [&](std::size_t ring, std::size_t side) {
    const Vec2d point = outline[side] * profile[ring].x();
    return Vec3d(point.x(), point.y(), profile[ring].y());
  });
  add_column(mesh, 12,
             {{0, -2.2, 0}, {0.3, -1.7, 0.2}, {0.2, 0.4, 0.2}, {0.4, 1.8, 0.2}, {0, 2.2, 0}}, 0.2);
  add_column(mesh, 12, {{0, 0.15, 0}, {1.6, 0.15, 0.2}, {1.6, 0.65, 0.2}, {0, 0.65, 0}}, 0.2);
  add_column(mesh, 12,
             {{0, -0.3, 0}, {0.5, -0.1, 0.35}, {0.7, 0.4, 0.5}, {0.5, 0.9, 0.35}, {0, 1.1, 0}},
             0.5);
  return {"a shield", std::move(mesh)};
}

Model sword() {
  Mesh mesh;
  add_column(mesh, 4, {{0, -1.4, 0}, {0.42, -1.4, 0.14}, {0.36, 2.3, 0.12}, {0, 3, 0}});
  add_column(mesh, 8, {{0, -1.65, 0}, {0.8, -1.6, 0.2}, {1.15, -1.35, 0.2}, {0, -1.3, 0}});
  add_column(mesh, 8, {{0, -2.7, 0}, {0.13, -2.7, 0.13}, {0.16, -1.5, 0.16}, {0, -1.5, 0}});
  add_column(mesh, 8, {{0, -3, 0}, {0.28, -2.85, 0.24}, {0.28, -2.65, 0.24}, {0, -2.5, 0}});
  return {"a sword", std::move(mesh)};
}

Model knot() {
  constexpr std::size_t rings = 160;
  constexpr std::size_t sides = 20;
  const auto center = [](std::size_t ring) {
    const double turns = static_cast<double>(ring % rings) / rings;
    const Vec2d flat = on_circle(turns) + 2 * on_circle(-2 * turns);
    return Vec3d(flat.y(), flat.x(), on_circle(3 * turns).y());
  };
  Mesh mesh;
  add_tube(mesh, rings + 1, sides, [&](std::size_t ring, std::size_t side) -> Vec3d {
    const Vec3d ahead = throng::normalized(Vec3d(center(ring + 1) - center(ring)));
    const Vec3d left = throng::normalized(throng::cross(Vec3d(0, 0, 1), ahead));
    const Vec2d around = 0.55 * on_circle(static_cast<double>(side) / sides);
    return center(ring) + left * around.x() + throng::cross(ahead, left) * around.y();
  });
  return {"a knot", std::move(mesh)};
}

Model load_model(const std::string& path) {
#ifdef THRONG_HAS_ASSIMP
  return {std::filesystem::path(path).filename().string(),
          example::must(throng::load_mesh(path.c_str()))};
#else
  example::fail(path + ": --mesh needs Assimp. Install it (Debian: libassimp-dev) and build again");
#endif
}

}  // namespace assembly
