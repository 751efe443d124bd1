#pragma once

// The cells that a surface touches stand out of its solid by up to a cell, which would close small
// holes. This takes off those whose centers are outside, unless they are all that a thin part has.

#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/voxel_grid.hpp>

namespace throng::detail::assembly {

template <class Cell>
class SolidTrim {
  using Grid = BasicVoxelGrid<Cell>;

 public:
  /// `solid` is the touched cells and all that they enclose. `crossed[axis]` has a cell filled if
  /// the surface passes between its center and that of the cell before it along that axis.
  static void trim(Grid& solid, Grid& touched, std::span<const Grid> crossed,
                   std::pmr::memory_resource* memory) {
    SolidTrim trim(solid, touched, crossed, memory);
    trim.take_off_outside();
    trim.put_back_thin_parts();
  }

 private:
  SolidTrim(Grid& solid, Grid& touched, std::span<const Grid> crossed,
            std::pmr::memory_resource* memory)
      : solid_(solid), touched_(touched), crossed_(crossed), taken_(memory) {}

  /// Whether `fn(neighbor, surface_between)` is true of any of a cell's six.
  [[nodiscard]] bool any_side(const Cell& cell, const auto& fn) const {
    const auto along = [&](std::size_t axis, const Cell& step) {
      return fn(Cell(cell - step), crossed_[axis].filled(cell)) ||
             fn(Cell(cell + step), crossed_[axis].filled(cell + step));
    };
    return along(0, {1, 0, 0}) || along(1, {0, 1, 0}) || along(2, {0, 0, 1});
  }

  /// A center is outside if it can see one that is. A crack in the mesh lets this into the touched
  /// cells, and no deeper.
  void take_off_outside() {
    const auto take = [&](const Cell& cell) {
      if (touched_.filled(cell) && solid_.filled(cell)) {
        solid_.set(cell, false);
        taken_.push_back(cell);
      }
    };
    touched_.for_each([&](const Cell& cell) {
      if (any_side(cell,
                   [&](const Cell& next, bool wall) { return !wall && !solid_.filled(next); })) {
        take(cell);
      }
    });
    for (std::size_t at = 0; at < taken_.size(); ++at) {  // NOLINT(modernize-loop-convert): grows
      (void)any_side(Cell(taken_[at]), [&](const Cell& next, bool wall) {
        if (!wall) {
          take(next);
        }
        return false;
      });
    }
  }

  /// A thin rod may enclose a center here and there. Those cells are no body for others to lean on.
  [[nodiscard]] bool is_body(const Cell& cell) const {
    const auto goes_on = [&](const Cell& step) {
      return int{solid_.filled(cell - step) || solid_.filled(cell + step)};
    };
    return solid_.filled(cell) && goes_on({1, 0, 0}) + goes_on({0, 1, 0}) + goes_on({0, 0, 1}) >= 2;
  }

  [[nodiscard]] bool beside_solid(const Cell& cell) const {
    bool found = any_side(cell, [&](const Cell& next, bool) { return is_body(next); });
    for (int corner = 0; corner < 27 && !found; ++corner) {
      found = is_body(cell + Cell(corner % 3 - 1, corner / 3 % 3 - 1, corner / 9 - 1));
    }
    return found;
  }

  /// Sheets pass between two outside centers. Rods may pass between none, but lie away from the
  /// solid; the cells at their feet come back too.
  void put_back_thin_parts() {
    for (const Cell& cell : taken_) {
      touched_.set(cell, !beside_solid(cell));
    }
    std::erase_if(taken_, [&](const Cell& cell) {
      return !touched_.filled(cell) && !any_side(cell, [&](const Cell& next, bool wall) {
        return !solid_.filled(next) && (wall || touched_.filled(next));
      });
    });
    for (const Cell& cell : taken_) {
      solid_.set(cell);
    }
  }

  Grid& solid_;
  Grid& touched_;
  std::span<const Grid> crossed_;
  std::pmr::vector<Cell> taken_;
};

}  // namespace throng::detail::assembly
