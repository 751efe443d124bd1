#pragma once

// Ports from a voxel grid, a mesh's voxels, points, and a surface's samples.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/ports.hpp>
#include <throng/assembly/surface.hpp>
#include <throng/assembly/voxelize.hpp>
#include <throng/core/late.hpp>
#include <throng/spatial/point_grid.hpp>
#include <throng/spatial/point_tree.hpp>

namespace throng {

enum class SampleSpread : std::uint8_t {
  random,  ///< Independent of each other, as in the paper.
  even,    ///< No two close together, and no wide gaps.
};

struct SampleOptions {
  std::size_t count = 0;
  SampleSpread spread = SampleSpread::random;
  std::uint64_t seed = 0;
};

namespace detail::assembly {

/// Dart throwing with a shrinking radius: each pass takes, in their random order, the candidates
/// that are clear of all those taken. Returns the indices of exactly `count` of them.
template <class Point>
Result<std::pmr::vector<std::uint32_t>> choose_evenly(std::span<const Point> candidates,
                                                      std::size_t count, float spacing,
                                                      const Context& context) {
  const float widest = 0.9F * spacing;  // too wide for `count` darts to fit
  PointGrid<3, typename Point::Scalar> grid({}, context);
  THRONG_TRY(grid.build(candidates, widest));
  NeighborBuffer<float> buffer(context.memory);
  constexpr float taken = -1;
  std::pmr::vector<float> clearance(candidates.size(), std::numeric_limits<float>::infinity(),
                                    context.memory);
  std::pmr::vector<std::uint32_t> chosen(context.memory);
  chosen.reserve(count);
  for (float radius = widest; chosen.size() < count;
       radius = radius > widest / 16 ? radius * 0.97F : 0) {
    for (std::uint32_t dart = 0; dart < candidates.size() && chosen.size() < count; ++dart) {
      if (clearance[dart] < radius * radius) {
        continue;
      }
      chosen.push_back(dart);
      clearance[dart] = taken;
      const auto around = grid.within(candidates[dart], radius, buffer);
      THRONG_TRY(around);
      for (std::size_t k = 0; k < around->size(); ++k) {
        float& squared = clearance[around->indices[k]];
        squared = (std::min)(squared, around->measures[k]);
      }
    }
  }
  return chosen;
}

/// The median distance to the nearest other place, over a thousand points or so; 1 if none has one.
template <class Point>
Result<float> usual_spacing(std::span<const Point> points, const Context& context) {
  PointTree<3, typename Point::Scalar> tree({}, context);
  THRONG_TRY(tree.build(points));
  std::pmr::vector<float> gaps(context.memory);
  for (std::size_t at = 0; at < points.size(); at += points.size() / 1024 + 1) {
    std::array<Neighbor<float>, 16> room;
    for (const auto neighbor : tree.k_nearest(points[at], room).value()) {
      if (neighbor.distance > 0) {
        gaps.push_back(neighbor.distance);
        break;
      }
    }
  }
  std::sort(gaps.begin(), gaps.end());
  return gaps.empty() ? 1 : gaps[gaps.size() / 2];
}

}  // namespace detail::assembly

/// A port at the center of each filled cell, in the order of `VoxelGrid::for_each`.
template <class Point = Vec3f>
Result<BasicPorts<Point>> ports_from_voxels(const detail::Late<VoxelGrid, Point>& grid,
                                            const Context& context = {}) {
  const std::size_t count = grid.count();
  THRONG_TRY(BasicPorts<Point>::validate_size(count));
  std::pmr::vector<Point> centers(context.memory);
  centers.reserve(count);
  grid.for_each([&](const auto& cell) {
    centers.emplace_back(detail::assembly::converted<Point>(grid.center(cell)));
  });
  return BasicPorts<Point>::create(
      {.positions = centers, .spacing = static_cast<float>(grid.layout().cell), .lattice = true},
      context);
}

/// A port in each voxel of a mesh.
template <class Point = Vec3f>
Result<BasicPorts<Point>> ports_from_mesh(MeshView mesh, const VoxelOptions& options,
                                          const Context& context = {}) {
  THRONG_TRY(BasicPorts<Point>::validate_size((std::max)(options.count, std::size_t{1})));
  const auto grid = voxelize<detail::assembly::WithScalar<int, Point>>(mesh, options, context);
  THRONG_TRY(grid);
  return ports_from_voxels<Point>(*grid, context);
}

/// A port at each point, in order.
template <class Point = Vec3f>
Result<BasicPorts<Point>> ports_from_points(std::span<const Vec3f> points,
                                            std::span<const Vec3f> normals = {},
                                            const Context& context = {}) {
  THRONG_TRY(BasicPorts<Point>::validate_size(points.size()));
  const auto spacing = detail::assembly::usual_spacing<Point>(points, context);
  THRONG_TRY(spacing);
  return BasicPorts<Point>::create({points, normals, *spacing}, context);
}

/// Exactly `options.count` ports on a surface, with its normals.
template <class Point = Vec3f>
Result<BasicPorts<Point>> ports_from_surface(const BasicSurface<Point>& surface,
                                             const SampleOptions& options,
                                             const Context& context = {}) {
  constexpr std::size_t darts_for_each_port = 8;
  THRONG_TRY(BasicPorts<Point>::validate_size(options.count));
  const auto spacing =
      static_cast<float>(std::sqrt(surface.area() / static_cast<double>(options.count)));
  THRONG_TRY(detail::assembly::validate_length("the ports' spacing", spacing));
  const bool even = options.spread == SampleSpread::even;
  std::pmr::vector<Point> positions(options.count * (even ? darts_for_each_port : 1),
                                    context.memory);
  std::pmr::vector<Point> normals(positions.size(), context.memory);
  THRONG_TRY(surface.sample(options.seed, positions, normals));
  if (even) {
    auto chosen =
        detail::assembly::choose_evenly<Point>(positions, options.count, spacing, context);
    THRONG_TRY(chosen);
    std::sort(chosen->begin(), chosen->end());  // so that none is overwritten before it moves
    for (std::size_t port = 0; port < options.count; ++port) {
      positions[port] = positions[(*chosen)[port]];
      normals[port] = normals[(*chosen)[port]];
    }
  }
  return BasicPorts<Point>::create(
      {std::span(positions).first(options.count), std::span(normals).first(options.count), spacing},
      context);
}

/// The same on a mesh's outer surface.
template <class Point = Vec3f>
Result<BasicPorts<Point>> ports_from_surface(MeshView mesh, const SampleOptions& options,
                                             const Context& context = {}) {
  THRONG_TRY(BasicPorts<Point>::validate_size(options.count));
  const auto surface = BasicSurface<Point>::create(mesh, SurfaceFaces::outer, context);
  THRONG_TRY(surface);
  return ports_from_surface(*surface, options, context);
}

}  // namespace throng
