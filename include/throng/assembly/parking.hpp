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
class Parking {
 public:
  explicit Parking(const Context& context) : context_(context), lattice_(context.memory) {}

  [[nodiscard]] const Context& context() const { return context_; }

  void reset(float side) {
    lattice_.reset(side);
    shape_.reset();
    bounds_ = {};
  }

  /// Keeps resting places away from these ports, of which there is at least one.
  SlicedWork avoid(std::span<const Vec3f> ports) {
    co_yield for_each_sliced(context_, ports.size(), 2, [&](std::size_t port) {
      bounds_.include(ports[port].cast<double>());
    });
    const double cell = (std::max)(double{lattice_.side()}, bounds_.longest_side() / 255);
    const Vec3i size = (bounds_.size() / cell).cast<int>() + Vec3i::Ones();
    shape_.emplace(VoxelGrid::create({size, cell, bounds_.low}, context_).value());
    co_yield for_each_sliced(context_, ports.size(), 4, [&](std::size_t port) {
      shape_->set(cells_to(ports[port], 0).cast<int>());
    });
  }

  /// The nearest point of a ring around the shape's broadest side, where agents do not hide it.
  [[nodiscard]] Vec3f on_ring(const Vec3f& from) const {
    int thinnest = 0;
    bounds_.size().minCoeff(&thinnest);
    Vec3d outward = from.cast<double>() - bounds_.center();
    outward[thinnest] = 0;
    if (outward == Vec3d::Zero()) {
      outward[(thinnest + 1) % 3] = 1;
    }
    const double radius = 0.6 * length(bounds_.size()) + 2 * lattice_.side();
    return (bounds_.center() + normalized(outward) * radius).cast<float>();
  }

  /// The id index of the last agent that was sent to rest there, or `nobody`.
  [[nodiscard]] std::uint32_t last_at(const Vec3f& place) const { return lattice_.find(place); }
  void note(const Vec3f& place, std::uint32_t agent) { lattice_.note(place, agent); }

  /// A place near the wanted one that `is_free` accepts. The range of the tries grows
  /// geometrically, so a crowd of k costs each newcomer about log k of them.
  [[nodiscard]] Vec3f find(const Vec3f& wanted, Random random, const auto& is_free) const {
    Vec3f place = lattice_.snapped(wanted);
    for (float range = 1.5F * lattice_.side();
         (!is_free(place) || touches_shape(place)) && range < max_coordinate; range *= 1.2F) {
      place = lattice_.snapped(wanted + random.in_ball<float, 3>() * range);
    }
    return place;
  }

 private:
  [[nodiscard]] Vec3d cells_to(const Vec3f& point, double shift) const {
    return (point.cast<double>() - bounds_.low + Vec3d::Constant(shift)) / shape_->layout().cell;
  }

  [[nodiscard]] bool touches_shape(const Vec3f& place) const {
    if (!shape_) {
      return false;
    }
    const Vec3d low = cells_to(place, -0.999 * lattice_.side()).cwiseMax(0);
    const Vec3d high =
        cells_to(place, 0.999 * lattice_.side()).cwiseMin(shape_->layout().size.cast<double>());
    if ((high - low).minCoeff() < 0) {
      return false;
    }
    const Vec3i first = low.cast<int>();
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
  Lattice lattice_;
  Bounds bounds_;
  std::optional<VoxelGrid> shape_;  ///< The cells that hold a port.
};

}  // namespace throng::detail::assembly
