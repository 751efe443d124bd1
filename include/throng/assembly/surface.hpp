#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/mesh.hpp>
#include <throng/assembly/outer_faces.hpp>
#include <throng/core/context.hpp>
#include <throng/core/random.hpp>

namespace throng {

enum class SurfaceFaces : std::uint8_t {
  outer,  ///< What can be reached from outside, once, with normals that point out.
  all,    ///< Every triangle as it is, hidden or doubled.
};

/// A mesh's area, ready to be sampled any number of times. It does not refer to the mesh.
template <class Point>
class BasicSurface {
  using Wide = detail::assembly::WithScalar<double, Point>;
  using Triangle = detail::assembly::BasicTriangle<Wide>;

 public:
  static Result<BasicSurface> create(MeshView mesh, SurfaceFaces faces = SurfaceFaces::outer,
                                     const Context& context = {}) {
    const auto bounds = bounds_of<Wide>(mesh);
    THRONG_TRY(bounds);
    std::pmr::vector<Triangle> triangles(context.memory);
    triangles.reserve(mesh.indices.size() / 3);
    detail::assembly::for_each_triangle<Wide>(mesh,
                                              [&](const Triangle& t) { triangles.push_back(t); });
    if (faces == SurfaceFaces::outer) {
      triangles = detail::assembly::OuterFaces<Wide>::find(triangles, *bounds, context);
    }
    BasicSurface surface(triangles, context);
    if (!(surface.area_ > 0)) {
      return Error{ErrorCode::invalid_argument, "the mesh's outer surface has zero area"};
    }
    return surface;
  }

  [[nodiscard]] double area() const { return area_; }

  /// Fills `positions` with independent points, uniform by area. `normals` is empty or as long.
  Result<> sample(std::uint64_t seed, std::span<Point> positions,
                  std::span<Point> normals = {}) const {
    if (!normals.empty() && normals.size() != positions.size()) {
      return Error{ErrorCode::invalid_argument, "there is room for ", positions.size(),
                   " positions but ",           normals.size(),       " normals"};
    }
    parallel_for(executor_, positions.size(), 16384,
                 [&](std::size_t begin, std::size_t end, std::size_t) {
                   Random random(seed, 0, 0, sampling_purpose);
                   random.skip(2 * begin);
                   for (; begin < end; ++begin) {
                     const Facet& facet = pick(random.bits());
                     positions[begin] = facet.point(random.bits());
                     if (!normals.empty()) {
                       normals[begin] = facet.normal;
                     }
                   }
                 });
    return {};
  }

 private:
  static constexpr std::uint64_t sampling_purpose = 0x73757266;

  struct Facet {
    Point corner;
    Point first_edge;
    Point second_edge;
    Point normal;

    /// A point of the parallelogram, folded into the triangle.
    [[nodiscard]] Point point(std::uint64_t bits) const {
      const std::uint64_t overflow = ((bits >> 32U) + (bits & UINT32_MAX)) >> 32U;
      bits ^= 0 - overflow;
      const auto share = [](std::uint64_t digits) {
        return static_cast<float>(static_cast<std::int32_t>(digits & 0xFFFFFF)) * 0x1p-24F;
      };
      return corner + (first_edge * share(bits >> 40U) + second_edge * share(bits >> 8U));
    }
  };

  /// A column of Walker's alias table: its own facet up to `share` of 2^32, then the other.
  struct Column {
    std::uint32_t share;
    std::uint32_t other;
  };

  BasicSurface(std::span<const Triangle> triangles, const Context& context)
      : executor_(context.executor), facets_(context.memory), columns_(context.memory) {
    std::pmr::vector<double> areas(context.memory);
    areas.reserve(triangles.size());
    facets_.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
      const auto& [a, b, c] = triangle.corners;
      const Wide normal = triangle.area_vector();
      areas.push_back(length(normal) / 2);
      area_ += areas.back();
      facets_.push_back({a.template cast<float>(), (b - a).template cast<float>(),
                         (c - a).template cast<float>(),
                         normalized(normal).template cast<float>()});
    }
    fill_columns(areas);
  }

  /// Vose's method: each facet with less than the mean area is topped up from one with more.
  void fill_columns(std::span<double> areas) {
    const double mean = area_ / static_cast<double>(areas.size());
    std::pmr::vector<std::uint32_t> light(columns_.get_allocator());
    std::pmr::vector<std::uint32_t> heavy(columns_.get_allocator());
    for (std::uint32_t facet = 0; facet < areas.size(); ++facet) {
      columns_.push_back({0, facet});
      (areas[facet] < mean ? light : heavy).push_back(facet);
    }
    while (!light.empty() && !heavy.empty()) {
      const std::uint32_t poor = light.back();
      const std::uint32_t rich = heavy.back();
      light.pop_back();
      columns_[poor] = {static_cast<std::uint32_t>(areas[poor] / mean * UINT32_MAX), rich};
      areas[rich] -= mean - areas[poor];
      if (areas[rich] < mean) {
        heavy.pop_back();
        light.push_back(rich);
      }
    }
  }

  [[nodiscard]] const Facet& pick(std::uint64_t bits) const {
    const auto own = static_cast<std::uint32_t>(((bits >> 32U) * columns_.size()) >> 32U);
    const Column column = columns_[own];
    const std::uint32_t keep = 0U - (static_cast<std::uint32_t>(bits) < column.share ? 1U : 0U);
    return facets_[(own & keep) | (column.other & ~keep)];
  }

  ExecutorRef executor_;
  std::pmr::vector<Facet> facets_;
  std::pmr::vector<Column> columns_;
  double area_ = 0;
};

using Surface = BasicSurface<Vec3f>;

}  // namespace throng
