#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <throng/assembly/lattice.hpp>
#include <throng/assembly/mesh.hpp>
#include <throng/assembly/pose.hpp>
#include <throng/assembly/voxel_grid.hpp>
#include <throng/assembly/work.hpp>
#include <throng/core/random.hpp>

namespace throng::detail::assembly {

/// Resting places: cells of the agents' size, in the anchor's frame, that are clear of the shape.
template <class Point>
class Parking {
  using Wide = WithScalar<double, Point>;
  using Cell = WithScalar<int, Point>;
  using Grid = BasicVoxelGrid<Cell>;

 public:
  explicit Parking(const Context& context) : context_(context), lattice_(context.memory) {}

  [[nodiscard]] const Context& context() const { return context_; }

  void reset(float side) {
    lattice_.reset(side);
    shape_.reset();
    bounds_ = {};
  }

  /// Keeps resting places away from these ports, of which there is at least one.
  SlicedWork avoid(std::span<const Point> ports) {
    co_yield for_each_sliced(context_, ports.size(), 2, [&](std::size_t port) {
      bounds_.include(ports[port].template cast<double>());
    });
    const double cell = (std::max)(double{lattice_.side()}, bounds_.longest_side() / 255);
    const Cell size = (bounds_.size() / cell).template cast<int>() + Cell::Ones();
    shape_.emplace(Grid::create({size, cell, bounds_.low}, context_).value());
    co_yield for_each_sliced(context_, ports.size(), 4, [&](std::size_t port) {
      shape_->set(cells_to(ports[port], 0).template cast<int>());
    });
  }

  /// The nearest point of a ring around the shape's broadest side, where agents do not hide it.
  [[nodiscard]] Point on_ring(const Point& from) const {
    int thinnest = 0;
    bounds_.size().minCoeff(&thinnest);
    Wide outward = from.template cast<double>() - bounds_.center();
    outward[thinnest] = 0;
    if (outward == Wide::Zero()) {
      outward[(thinnest + 1) % 3] = 1;
    }
    const double radius = 0.6 * length(bounds_.size()) + 2 * lattice_.side();
    return (bounds_.center() + normalized(outward) * radius).template cast<float>();
  }

  /// The id index of the agent that rests, or is on its way to rest, in a place; or `nobody`.
  [[nodiscard]] std::uint32_t holder(const Point& place) const {
    return lattice_.find(lattice_.cell_at(place));
  }
  void set_holder(const Point& place, std::uint32_t agent) {
    lattice_.note(lattice_.cell_at(place)) = agent;
  }

  /// A vacant place near the wanted one, in a cell that is not `built`. The range of the tries
  /// grows geometrically, so a crowd of k costs each newcomer about log k of them.
  [[nodiscard]] Point find(const Point& wanted, Random random, const auto& built) const {
    const auto taken = [&](const Point& place) {
      const Point cell = lattice_.cell_at(place);
      return lattice_.find(cell) != nobody || built(cell) || touches_shape(place);
    };
    Point place = lattice_.snapped(wanted);
    for (float range = 1.5F * lattice_.side(); taken(place) && range < max_coordinate;
         range *= 1.2F) {
      place = lattice_.snapped(wanted + random.in_ball<float, 3>() * range);
    }
    return place;
  }

 private:
  [[nodiscard]] Wide cells_to(const Point& point, double shift) const {
    return (point.template cast<double>() - bounds_.low + Wide::Constant(shift)) /
           shape_->layout().cell;
  }

  [[nodiscard]] bool touches_shape(const Point& place) const {
    if (!shape_) {
      return false;
    }
    const Wide low = cells_to(place, -0.999 * lattice_.side()).cwiseMax(0);
    const Wide high =
        cells_to(place, 0.999 * lattice_.side()).cwiseMin(converted<Wide>(shape_->layout().size));
    if ((high - low).minCoeff() < 0) {
      return false;
    }
    const Cell first = low.template cast<int>();
    for (int z = first.z(); z <= high.z(); ++z) {
      for (int y = first.y(); y <= high.y(); ++y) {
        for (int x = first.x(); x <= high.x(); ++x) {
          if (shape_->filled({x, y, z})) {
            return true;
          }
        }
      }
    }
    return false;
  }

  Context context_;
  Lattice<Point> lattice_;
  BasicBounds<Wide> bounds_;
  std::optional<Grid> shape_;  ///< The cells that hold a port.
};

}  // namespace throng::detail::assembly
