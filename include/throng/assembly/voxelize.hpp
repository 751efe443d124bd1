#pragma once

// A mesh's surface is the cells that its triangles touch, by the separating axes of a triangle and
// a box. No path through the faces of other cells crosses it, so its solid is what a flood from
// outside leaves dry, trimmed. That needs neither closed parts nor a consistent winding.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>
#include <throng/assembly/mesh.hpp>
#include <throng/assembly/solid_trim.hpp>
#include <throng/assembly/voxel_grid.hpp>
#include <throng/core/late.hpp>

namespace throng {

enum class VoxelFill : std::uint8_t {
  solid,    ///< The cells whose centers it encloses, and those that its thin parts touch.
  surface,  ///< The cells that a triangle touches.
};

/// Give one of `cell` and `count`.
struct VoxelOptions {
  double cell = 0;        ///< The side of a cell, in the mesh's units.
  std::size_t count = 0;  ///< Fits the cell size to fill nearly this many cells, and never more.
  VoxelFill fill = VoxelFill::solid;
};

namespace detail::assembly {

/// Draws a valid mesh at any cell size.
template <class Point>
class Voxelizer {
  using Box = BasicBounds<Point>;
  using Triangle = BasicTriangle<Point>;
  using Cell = WithScalar<int, Point>;
  using Grid = BasicVoxelGrid<Cell>;

 public:
  Voxelizer(MeshView mesh, const Box& bounds, VoxelFill fill, const Context& context)
      : mesh_(mesh), bounds_(bounds), fill_(fill), context_(context) {
    double volume = 0;
    for_each_triangle<Point>(mesh, [&](const Triangle& triangle) {
      volume += dot(Point(triangle.corners[0] - bounds.center()), triangle.area_vector());
    });
    outward_ = volume < 0 ? -1 : 1;
  }

  [[nodiscard]] Result<Grid> at(double cell) const {
    const double slack = slack_at(cell);
    const Point size = size_at(cell);
    THRONG_TRY(Grid::validate(size, cell));
    for (int axis = 0; axis < 3 && fill_ == VoxelFill::solid; ++axis) {
      if (const auto fits = Grid::validate(size + Point::Unit(axis), cell); !fits) {
        return fits.error().at("a solid needs a cell to spare along each axis");
      }
    }
    const Point origin = bounds_.center() - size * (cell / 2);
    const Late<VoxelLayout, Point> layout{size.template cast<int>(), cell, origin};
    auto touched = Grid::create(layout, context_);
    THRONG_TRY(touched);
    for_each_in_cells(layout, [&](const Triangle& triangle) { draw(triangle, slack, *touched); });
    if (fill_ == VoxelFill::solid) {
      return solid_of(*touched);
    }
    return touched;
  }

  /// Shrinks the cell until too many are filled, then bisects. Flat faces make the count jump, and
  /// also fall, as the cell shrinks: so a poor fit looks further, and the best of all tries wins.
  [[nodiscard]] Result<Grid> fitted(std::size_t count) const {
    double coarse = bounds_.longest_side();
    auto best = at(coarse);
    THRONG_TRY(best);
    std::size_t most = best->count();
    const auto fits = [&](double cell) {
      auto grid = at(cell);
      const std::size_t filled = grid ? grid->count() : SIZE_MAX;
      if (filled <= count && (filled > most || (filled == most && cell < best->layout().cell))) {
        most = filled;
        best = std::move(grid);
      }
      return filled <= count;
    };
    const double finest = finest_cell();
    double fine = 0;
    while (coarse > fine * 1.0002) {
      const double cell = fine > 0 ? std::sqrt(coarse * fine) : (std::max)(coarse / 2, finest);
      (fits(cell) ? coarse : fine) = cell;
      if (coarse == finest) {
        return best;  // the mesh is too sparse to fill that many
      }
    }
    for (double apart = 1; apart < 1.1 && most < count - count / 200;) {
      apart *= 1.008;
      fits(fine / apart);
      fits(fine * apart);
    }
    return best;
  }

 private:
  [[nodiscard]] Point size_at(double cell) const {
    const auto cells = [&](double side) {
      return (std::max)(std::ceil(side / cell - slack_at(cell)), 1.0);
    };
    const Point sides = bounds_.size();
    return {cells(sides.x()), cells(sides.y()), cells(sides.z())};
  }

  /// About the least for which the grids are within their limit. A solid's are a cell longer.
  [[nodiscard]] double finest_cell() const {
    double cell = bounds_.longest_side();
    while (Grid::validate(size_at(cell * 0.95) + Point::Ones(), cell)) {
      cell *= 0.95;
    }
    return cell;
  }

  void for_each_in_cells(const auto& layout, const auto& fn) const {
    for_each_triangle<Point>(mesh_, [&](Triangle triangle) {
      for (Point& corner : triangle.corners) {
        corner = (corner - layout.origin) / layout.cell;
      }
      fn(triangle);
    });
  }

  [[nodiscard]] Result<Grid> solid_of(Grid& touched) const {
    std::pmr::vector<Grid> crossed(context_.memory);
    crossed.reserve(3);
    for (int axis = 0; axis < 3; ++axis) {
      auto grid =
          Grid::create({touched.layout().size + Cell::Unit(axis), touched.layout().cell}, context_);
      THRONG_TRY(grid);
      for_each_in_cells(touched.layout(),
                        [&](const Triangle& triangle) { mark_crossings(triangle, axis, *grid); });
      crossed.push_back(std::move(*grid));
    }
    Grid solid = touched.with_enclosed();
    SolidTrim<Cell>::trim(solid, touched, crossed, context_.memory);
    return solid;
  }

  /// The share of a cell by which a vertex may cross into the next without counting there. It
  /// covers the rounding of floats, which grows with the distance from the origin.
  [[nodiscard]] double slack_at(double cell) const {
    const double farthest = bounds_.high.cwiseMax(-bounds_.low).maxCoeff();
    return std::clamp(farthest * 0x1p-22 / cell, 1e-4, 0.25);
  }

  /// Along one axis, the cells that a triangle spans. A face that lies between two cells belongs
  /// to the one behind it.
  [[nodiscard]] std::pair<int, int> span(double low, double high, double facing, double slack,
                                         int cells) const {
    int first = static_cast<int>(low + slack + 1) - 1;
    int last = static_cast<int>(high - slack + 1) - 1;
    if (last < first) {
      first = last = facing * outward_ > 0 ? last : first;
    }
    return {std::clamp(first, 0, cells - 1), std::clamp(last, 0, cells - 1)};
  }

  /// A triangle seen along one axis, widened by half a cell.
  struct Shadow {
    std::array<Point, 3> edges;  ///< Inside, `a * u + b * v + c` is not negative for any of them.

    Shadow(const Triangle& triangle, int u, int v, double facing, double half) {
      for (std::size_t k = 0; k < 3; ++k) {
        const Point& from = triangle.corners[k];
        const Point along = (triangle.corners[(k + 1) % 3] - from) * (facing < 0 ? -1.0 : 1.0);
        const double margin = half * (std::abs(along[u]) + std::abs(along[v]));
        edges[k] = {-along[v], along[u],
                    margin + along[v] * (from[u] - 0.5) - along[u] * (from[v] - 0.5)};
      }
    }

    [[nodiscard]] bool covers(double u, double v) const {
      const auto side = [&](const Point& edge) { return edge.x() * u + edge.y() * v + edge.z(); };
      return (std::min)((std::min)(side(edges[0]), side(edges[1])), side(edges[2])) >= 0;
    }

    /// The part of a row that it may cover. A long, thin triangle covers little of its box.
    [[nodiscard]] std::pair<int, int> narrow(int first_u, int last_u, int v) const {
      double first = first_u;
      double last = last_u;
      for (std::size_t k = 0; k < 3 && last - first > 4; ++k) {
        const double slope = edges[k].x();
        if (std::abs(slope) > 1e-3) {
          const double crossing = -(edges[k].y() * v + edges[k].z()) / slope;
          first = slope > 0 ? std::clamp(crossing - 1, first, last) : first;
          last = slope < 0 ? std::clamp(crossing + 1, first, last) : last;
        }
      }
      return {static_cast<int>(first), static_cast<int>(last)};
    }
  };

  /// Walks the triangle's largest shadow, and tests the few cells above each that meet its plane.
  void draw(const Triangle& triangle, double slack, Grid& grid) const {
    const Point normal = triangle.area_vector();
    const Box box = triangle.bounds();
    int w = 0;
    if (normal.cwiseAbs().maxCoeff(&w) == 0) {
      return;
    }
    const int u = (w + 1) % 3;
    const int v = (w + 2) % 3;
    const auto span_of = [&](int axis) {
      return span(box.low[axis], box.high[axis], normal[axis], slack, grid.layout().size[axis]);
    };
    const auto [first_u, last_u] = span_of(u);
    const auto [first_v, last_v] = span_of(v);
    const auto [first_w, last_w] = span_of(w);
    const double half = 0.5 + 2 * slack;
    const Shadow top(triangle, u, v, normal[w], half);
    const Shadow side(triangle, v, w, normal[u], half);
    const Shadow front(triangle, w, u, normal[v], half);
    const Point slope = normal / normal[w];
    const double base = dot(slope, Point(triangle.corners[0] - Point::Constant(0.5)));
    const double thickness = half * (1 + std::abs(slope[u]) + std::abs(slope[v]));

    Cell cell;
    for (cell[v] = first_v; cell[v] <= last_v; ++cell[v]) {
      const auto [from, to] = top.narrow(first_u, last_u, cell[v]);
      for (cell[u] = from; cell[u] <= to; ++cell[u]) {
        if (!top.covers(cell[u], cell[v])) {
          continue;
        }
        const double height = base - slope[u] * cell[u] - slope[v] * cell[v];
        cell[w] = (std::max)(first_w, static_cast<int>(height - thickness + 1));
        for (; cell[w] <= last_w && cell[w] <= height + thickness; ++cell[w]) {
          if (side.covers(cell[v], cell[w]) && front.covers(cell[w], cell[u])) {
            grid.set(cell);
          }
        }
      }
    }
  }

  /// Marks where the lines of centers along an axis pass through a triangle. The triangle is
  /// nudged, so that a face through the centers is on one side of them for all three axes.
  static void mark_crossings(Triangle triangle, int w, Grid& crossed) {
    for (Point& corner : triangle.corners) {
      corner += Point(1.1e-5, 1.3e-5, 1.7e-5);
    }
    const Point normal = triangle.area_vector();
    if (normal[w] == 0) {
      return;
    }
    const int u = (w + 1) % 3;
    const int v = (w + 2) % 3;
    const Box box = triangle.bounds();
    const Cell first = (box.low + Point::Constant(0.5)).template cast<int>();
    const Cell after = (box.high + Point::Constant(0.5)).template cast<int>();
    const Shadow shadow(triangle, u, v, normal[w], 1e-9);
    const Point slope = normal / normal[w];
    const double base = dot(slope, Point(triangle.corners[0] - Point::Constant(0.5)));
    Cell cell;
    for (cell[v] = first[v]; cell[v] < after[v]; ++cell[v]) {
      const auto [from, to] = shadow.narrow(first[u], after[u] - 1, cell[v]);
      for (cell[u] = from; cell[u] <= to; ++cell[u]) {
        if (shadow.covers(cell[u], cell[v])) {
          const double height = base - slope[u] * cell[u] - slope[v] * cell[v];
          cell[w] = static_cast<int>(std::clamp<double>(height + 1, first[w], after[w]));
          crossed.set(cell);
        }
      }
    }
  }

  MeshView mesh_;
  Box bounds_;
  VoxelFill fill_;
  Context context_;
  double outward_;  ///< -1 if the mesh is wound inside out.
};

}  // namespace detail::assembly

/// The cells of a mesh, in the smallest grid that is centered on it.
template <class Cell = Vec3i>
Result<BasicVoxelGrid<Cell>> voxelize(MeshView mesh, const VoxelOptions& options,
                                      const Context& context = {}) {
  if ((options.cell == 0) == (options.count == 0)) {
    return Error{ErrorCode::invalid_argument, "give either a cell size or a count of cells"};
  }
  if (static_cast<double>(options.count) > BasicVoxelGrid<Cell>::max_cells) {
    return Error{ErrorCode::limit_exceeded, "a grid holds at most 2^30 cells, not ", options.count};
  }
  using Point = detail::assembly::WithScalar<double, Cell>;
  const auto bounds = bounds_of<Point>(mesh);
  THRONG_TRY(bounds);
  const detail::assembly::Voxelizer<Point> voxelizer(mesh, *bounds, options.fill, context);
  return options.count == 0 ? voxelizer.at(options.cell) : voxelizer.fitted(options.count);
}

}  // namespace throng
