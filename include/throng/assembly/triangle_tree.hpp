#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/mesh.hpp>
#include <throng/spatial/kd_order.hpp>

namespace throng::detail::assembly {

/// Boxes around triangles, for rays and overlaps. It borrows the triangles.
template <class Point>
class TriangleTree {
  using Box = BasicBounds<Point>;
  using Triangle = BasicTriangle<Point>;

 public:
  static constexpr double no_hit = std::numeric_limits<double>::infinity();

  /// Every box is widened by `margin`.
  TriangleTree(std::span<const Triangle> triangles, double margin,
               std::pmr::memory_resource* memory)
      : triangles_(triangles), items_(triangles.size(), memory), nodes_(memory) {
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
      items_[index] = {triangles[index].bounds().center(), index};
    }
    build(0, items_.size(), margin);
  }

  /// Calls `fn(index)` for at least the triangles whose boxes meet this one.
  void for_each_near(const Box& box, const auto& fn) const {
    walk(
        [&](const Box& other) {
          return (other.high - box.low).minCoeff() >= 0 && (box.high - other.low).minCoeff() >= 0;
        },
        fn);
  }

  /// How many lengths of `direction` away the first triangle is, of those beyond `least`.
  [[nodiscard]] double cast(const Point& origin, const Point& direction, double least) const {
    const Point inverse = direction.unaryExpr(
        [](double along) { return 1 / (std::abs(along) < 1e-30 ? 1e-30 : along); });
    double nearest = no_hit;
    const auto crossed = [&](const Box& box) {
      const Point low = (box.low - origin).cwiseProduct(inverse);
      const Point high = (box.high - origin).cwiseProduct(inverse);
      return (std::max)(low.cwiseMin(high).maxCoeff(), least) <=
             (std::min)(low.cwiseMax(high).minCoeff(), nearest);
    };
    walk(crossed, [&](std::uint32_t index) {
      const double distance = hit(triangles_[index], origin, direction);
      nearest = distance > least && distance < nearest ? distance : nearest;
    });
    return nearest;
  }

 private:
  static constexpr std::size_t leaf_size = 4;

  /// Stored depth first.
  struct Node {
    Box box;
    std::uint32_t after = 0;  ///< The first node that is not below this one.
    std::uint32_t begin = 0;  ///< A leaf's items; none for other nodes.
    std::uint32_t end = 0;
  };

  Box build(std::size_t begin, std::size_t end, double margin) {
    const std::size_t place = nodes_.size();
    nodes_.emplace_back();
    const auto items = std::span(items_).subspan(begin, end - begin);
    Node node;
    const auto include = [&](const Box& box, double by) {
      node.box.include(box.low - Point::Constant(by));
      node.box.include(box.high + Point::Constant(by));
    };
    if (items.size() <= leaf_size) {
      node.begin = static_cast<std::uint32_t>(begin);
      node.end = static_cast<std::uint32_t>(end);
      for (const auto& item : items) {
        include(triangles_[item.index].bounds(), margin);
      }
    } else {
      const std::size_t half = items.size() / 2;
      cut_along(items, half, widest_axis(items));
      include(build(begin, begin + half, margin), 0);
      include(build(begin + half, end, margin), 0);
    }
    node.after = static_cast<std::uint32_t>(nodes_.size());
    nodes_[place] = node;
    return node.box;
  }

  void walk(const auto& enters, const auto& fn) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!enters(node.box)) {
        at = node.after;
        continue;
      }
      for (std::uint32_t item = node.begin; item < node.end; ++item) {
        fn(items_[item].index);
      }
      ++at;
    }
  }

  /// Möller and Trumbore's test, on a triangle grown enough that no ray slips between two.
  static double hit(const Triangle& triangle, const Point& origin, const Point& direction) {
    constexpr double grown = 1e-6;
    const Point first = triangle.corners[1] - triangle.corners[0];
    const Point second = triangle.corners[2] - triangle.corners[0];
    const Point across = cross(direction, second);
    const double determinant = dot(first, across);
    if (determinant == 0) {
      return no_hit;
    }
    const double scale = 1 / determinant;
    const Point offset = origin - triangle.corners[0];
    const Point lever = cross(offset, first);
    const double u = dot(offset, across) * scale;
    const double v = dot(direction, lever) * scale;
    return u >= -grown && v >= -grown && u + v <= 1 + grown ? dot(second, lever) * scale : no_hit;
  }

  std::span<const Triangle> triangles_;
  std::pmr::vector<IndexedPoint<3, typename Point::Scalar>> items_;
  std::pmr::vector<Node> nodes_;
};

}  // namespace throng::detail::assembly
