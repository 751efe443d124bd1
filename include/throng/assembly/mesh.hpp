#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/points.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>

namespace throng {

/// The host's triangles, read in place. They need not be closed, connected or wound alike.
struct MeshView {
  std::span<const Vec3f> vertices;
  std::span<const std::uint32_t> indices;  ///< Three for each triangle.
};

/// Triangles that own their arrays.
template <class Use = void>
struct BasicMesh {
  detail::LateVector<Vec3f, Use> vertices;
  detail::LateVector<std::uint32_t, Use> indices;

  operator MeshView() const { return {vertices, indices}; }
};
using Mesh = BasicMesh<>;

template <class Point>
struct BasicBounds {
  Point low = Point::Constant(std::numeric_limits<double>::infinity());
  Point high = Point::Constant(-std::numeric_limits<double>::infinity());

  void include(const Point& point) {
    low = low.cwiseMin(point);
    high = high.cwiseMax(point);
  }
  [[nodiscard]] Point center() const { return (low + high) / 2; }
  [[nodiscard]] Point size() const { return high - low; }
  [[nodiscard]] double longest_side() const { return size().maxCoeff(); }
};

using Bounds = BasicBounds<Vec3d>;

namespace detail::assembly {

template <class Point>
struct BasicTriangle {
  std::array<Point, 3> corners;

  /// Along the normal, and twice as long as the area.
  [[nodiscard]] Point area_vector() const {
    return cross(Point(corners[1] - corners[0]), Point(corners[2] - corners[0]));
  }
  [[nodiscard]] BasicBounds<Point> bounds() const {
    return {corners[0].cwiseMin(corners[1]).cwiseMin(corners[2]),
            corners[0].cwiseMax(corners[1]).cwiseMax(corners[2])};
  }
};

/// Calls `fn(triangle)` for each one that has an area. The indices must be in range.
template <class Point = Vec3d>
void for_each_triangle(MeshView mesh, const auto& fn) {
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](std::size_t k) {
      return converted<Point>(mesh.vertices[mesh.indices[first + k]]);
    };
    const BasicTriangle<Point> triangle{{corner(0), corner(1), corner(2)}};
    if (squared_length(triangle.area_vector()) > 0) {
      fn(triangle);
    }
  }
}

}  // namespace detail::assembly

inline constexpr std::size_t max_mesh_triangles = std::size_t{1} << 26U;

/// The box around the triangles that have an area. Fails on any mesh that cannot be used.
template <class Point = Vec3d>
Result<BasicBounds<Point>> bounds_of(MeshView mesh) {
  if (mesh.indices.size() % 3 != 0) {
    return Error{ErrorCode::invalid_argument, "the mesh has ", mesh.indices.size(),
                 " indices, which is not three for each triangle"};
  }
  if (mesh.indices.size() / 3 > max_mesh_triangles) {
    return Error{ErrorCode::limit_exceeded, "a mesh may have at most ", max_mesh_triangles,
                 " triangles, not ", mesh.indices.size() / 3};
  }
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    if (!is_finite(mesh.vertices[vertex])) {
      return Error{ErrorCode::invalid_argument, "vertex ", vertex, " is NaN or infinite"};
    }
  }
  for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
    if (mesh.indices[at] >= mesh.vertices.size()) {
      return Error{
          ErrorCode::invalid_argument, "index ",   mesh.indices[at], " is past the mesh's ",
          mesh.vertices.size(),        " vertices"}
          .at("triangle ", at / 3);
    }
  }
  BasicBounds<Point> bounds;
  detail::assembly::for_each_triangle<Point>(mesh, [&](const auto& triangle) {
    for (const Point& corner : triangle.corners) {
      bounds.include(corner);
    }
  });
  if (!(bounds.longest_side() > 0)) {
    return Error{ErrorCode::invalid_argument, "the mesh has zero area, in ",
                 mesh.indices.size() / 3, " triangles"};
  }
  return bounds;
}

}  // namespace throng
