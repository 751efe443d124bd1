#pragma once

// Finds the outer surface of any triangles. Each is cut wherever another meets its plane, so that
// every piece is wholly outer or wholly hidden, and one point decides for it. A piece counts if no
// earlier triangle lies on it and a random walk from one of its sides gets out of the mesh.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/mesh.hpp>
#include <throng/assembly/triangle_tree.hpp>
#include <throng/core/context.hpp>
#include <throng/core/random.hpp>

namespace throng::detail::assembly {

template <class Point>
class OuterFaces {
  using Box = BasicBounds<Point>;
  using Triangle = BasicTriangle<Point>;

 public:
  using Triangles = std::pmr::vector<Triangle>;

  /// The outer parts of the triangles, wound to face out.
  static Triangles find(std::span<const Triangle> triangles, const Box& bounds,
                        const Context& context) {
    OuterFaces faces(triangles, bounds, context.memory);
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
      faces.cut_up(index);
    }
    parallel_for(context.executor, faces.pieces_.size(), 256,
                 [&](std::size_t begin, std::size_t end, std::size_t) {
                   for (; begin < end; ++begin) {
                     faces.find_outer_side(faces.pieces_[begin], Random(0, 0, begin));
                   }
                 });
    return faces.outer_triangles();
  }

 private:
  /// Past this many pieces, a triangle is cut no further.
  static constexpr std::size_t max_pieces = 1024;

  /// A convex part of a triangle.
  struct Piece {
    std::size_t begin = 0;  ///< In `corners_`.
    std::size_t count = 0;
    std::uint32_t triangle = 0;
    int outer_side = 0;  ///< 1 for the front, -1 for the back, 0 if hidden.
  };

  struct Plane {
    Point point;
    Point normal;

    [[nodiscard]] double height(const Point& of) const { return dot(Point(of - point), normal); }
  };

  /// The planes that stand on a triangle's edges. They quickly rule out the neighbors that only
  /// touch it, of which a fan has thousands.
  struct Fence {
    std::array<Plane, 3> sides;
    double rounding;

    Fence(const Triangle& triangle, const Point& normal, double error) : rounding(error) {
      for (std::size_t k = 0; k < 3; ++k) {
        const Point& from = triangle.corners[k];
        sides[k] = {from, normalized(cross(normal, Point(triangle.corners[(k + 1) % 3] - from)))};
      }
    }

    [[nodiscard]] bool keeps_out(const Triangle& other) const {
      return std::ranges::any_of(sides, [&](const Plane& side) {
        const auto& [a, b, c] = other.corners;
        return (std::max)({side.height(a), side.height(b), side.height(c)}) <= rounding;
      });
    }
  };

  /// Surfaces nearer than the tolerance are one: floats cannot tell them apart.
  OuterFaces(std::span<const Triangle> triangles, const Box& bounds,
             std::pmr::memory_resource* memory)
      : triangles_(triangles),
        sheet_(is_sheet(triangles)),
        tolerance_(bounds.longest_side() * 2e-6 +
                   bounds.high.cwiseMax(-bounds.low).maxCoeff() * 0x1p-23),
        tree_(triangles, tolerance_, memory),
        corners_(memory),
        pieces_(memory),
        covers_(memory) {}

  [[nodiscard]] Plane plane_of(std::uint32_t index) const {
    return {triangles_[index].corners[0], normalized(triangles_[index].area_vector())};
  }

  [[nodiscard]] double snapped(double height) const {
    return std::abs(height) <= tolerance_ ? 0 : height;
  }

  [[nodiscard]] Point center_of(const Piece& piece) const {
    Point sum = Point::Zero();
    for (const Point& corner : std::span(corners_).subspan(piece.begin, piece.count)) {
      sum += corner;
    }
    return sum / static_cast<double>(piece.count);
  }

  /// Calls `fn(point, height)` for a polygon's corners and, in between, where it crosses a plane.
  void trace(const auto& corner_at, std::size_t count, const Plane& plane, const auto& fn) const {
    for (std::size_t k = 0; k < count; ++k) {
      const Point from = corner_at(k);
      const Point to = corner_at(k + 1 == count ? 0 : k + 1);
      const double start = snapped(plane.height(from));
      const double end = snapped(plane.height(to));
      fn(from, start);
      if (start * end < 0) {
        fn(Point(from + (to - from) * (start / (start - end))), 0.0);
      }
    }
  }

  void trace(const Piece& piece, const Plane& plane, const auto& fn) const {
    trace([&](std::size_t k) { return corners_[piece.begin + k]; }, piece.count, plane, fn);
  }

  void cut_up(std::uint32_t index) {
    const Triangle& triangle = triangles_[index];
    const Plane plane = plane_of(index);
    const std::size_t first = pieces_.size();
    pieces_.push_back({corners_.size(), 3, index});
    corners_.insert(corners_.end(), triangle.corners.begin(), triangle.corners.end());
    covers_.clear();
    const Fence fence(triangle, plane.normal, tolerance_ * 1e-6);
    tree_.for_each_near(triangle.bounds(), [&](std::uint32_t other) {
      if (fence.keeps_out(triangles_[other])) {
        return;
      }
      std::array<Point, 3> contact;
      std::size_t count = 0;
      trace([&](std::size_t k) { return triangles_[other].corners[k]; }, 3, plane,
            [&](const Point& point, double height) {
              if (height == 0) {
                contact[count++] = point;
              }
            });
      if (count < 2 || other == index) {
        return;
      }
      for (std::size_t edge = 0; edge < (count == 3 ? 3 : 1); ++edge) {
        cut_along_segment(first, contact[edge], contact[(edge + 1) % 3], plane.normal);
      }
      if (count == 3 && other < index) {
        covers_.push_back(other);
      }
    });
    const auto own = pieces_.begin() + static_cast<std::ptrdiff_t>(first);
    pieces_.erase(std::remove_if(own, pieces_.end(), [&](const Piece& p) { return covered(p); }),
                  pieces_.end());
  }

  /// Halves each piece from `first` on whose inside the segment passes through.
  void cut_along_segment(std::size_t first, const Point& from, const Point& to,
                         const Point& normal) {
    const Plane start{from, normalized(Point(to - from))};
    const Plane knife{from, cross(start.normal, normal)};
    const std::size_t end = pieces_.size();
    for (std::size_t at = first; at < end && pieces_.size() - first < max_pieces; ++at) {
      const Piece whole = pieces_[at];
      Box reach;  // x: along the segment, of the points on the knife; y: height above it
      trace(whole, knife, [&](const Point& point, double height) {
        reach.low.y() = (std::min)(reach.low.y(), height);
        reach.high.y() = (std::max)(reach.high.y(), height);
        if (height == 0) {
          reach.include({start.height(point), 0, 0});
        }
      });
      if (reach.low.y() < 0 && reach.high.y() > 0 && reach.high.x() > tolerance_ &&
          reach.low.x() < start.height(to) - tolerance_) {
        pieces_[at] = part_of(whole, knife, 1);
        pieces_.push_back(part_of(whole, knife, -1));
      }
    }
  }

  Piece part_of(const Piece& whole, const Plane& knife, double side) {
    const std::size_t begin = corners_.size();
    trace(whole, knife, [&](const Point& point, double height) {
      if (height * side >= 0) {
        corners_.push_back(point);
      }
    });
    return {begin, corners_.size() - begin, whole.triangle};
  }

  [[nodiscard]] bool covered(const Piece& piece) const {
    const Point center = center_of(piece);
    return std::any_of(covers_.begin(), covers_.end(), [&](std::uint32_t index) {
      const auto& [a, b, c] = triangles_[index].corners;
      const Point normal = triangles_[index].area_vector();
      const auto left_of = [&](const Point& from, const Point& to) {
        return dot(cross(Point(to - from), Point(center - from)), normal) >= 0;
      };
      return left_of(a, b) && left_of(b, c) && left_of(c, a);
    });
  }

  /// Whether the faces lean one way, as a sheet's do. Those of a closed mesh cancel out.
  static bool is_sheet(std::span<const Triangle> triangles) {
    Point lean(0, 0, 0);
    double area = 0;
    for (const Triangle& triangle : triangles) {
      const Point vector = triangle.area_vector();
      lean += vector;
      area += length(vector);
    }
    return length(lean) > area / 10;
  }

  /// Short walks first, since most outer pieces see the sky, and the front before the back. On a
  /// sheet, whose back is open too, the front has all its walks first.
  void find_outer_side(Piece& piece, Random random) const {
    using Walks = std::array<int, 6>;  // flights, negative from the back
    const Point center = center_of(piece);
    const Point normal = plane_of(piece.triangle).normal;
    for (const int flights :
         sheet_ ? Walks{4, 12, 96, -4, -12, -96} : Walks{4, -4, 12, -12, 96, -96}) {
      if (const int side = flights > 0 ? 1 : -1;
          escapes(center, normal * side, flights * side, random)) {
        piece.outer_side = side;
        return;
      }
    }
  }

  /// Each flight stops short of what it would hit, so the walk crosses no face.
  bool escapes(Point point, Point direction, int flights, Random& random) const {
    for (double least = 2 * tolerance_; flights > 0; --flights, least = 0) {
      const double distance = tree_.cast(point, direction, least);
      if (distance == TriangleTree<Point>::no_hit) {
        return true;
      }
      point += direction * (least + (distance - least) * 0.75);
      direction = random.in_ball<typename Point::Scalar, 3>();
    }
    return false;
  }

  [[nodiscard]] Triangles outer_triangles() const {
    Triangles outer(corners_.get_allocator());
    for (const Piece& piece : pieces_) {
      const Point* fan = &corners_[piece.begin];
      for (std::size_t k = 2; piece.outer_side != 0 && k < piece.count; ++k) {
        outer.push_back(piece.outer_side > 0 ? Triangle{{fan[0], fan[k - 1], fan[k]}}
                                             : Triangle{{fan[0], fan[k], fan[k - 1]}});
      }
    }
    return outer;
  }

  std::span<const Triangle> triangles_;
  bool sheet_;
  double tolerance_;
  TriangleTree<Point> tree_;
  std::pmr::vector<Point> corners_;
  std::pmr::vector<Piece> pieces_;
  std::pmr::vector<std::uint32_t> covers_;  ///< Earlier triangles in the plane of the one at hand.
};

}  // namespace throng::detail::assembly
