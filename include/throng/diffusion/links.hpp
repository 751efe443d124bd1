#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <throng/core/line_buffer.hpp>
#include <throng/core/simd.hpp>
#include <throng/diffusion/grid_layout.hpp>
#include <throng/diffusion/stencil.hpp>

namespace throng {

enum class Wall : std::int8_t {
  none = 0,
  insulate = -1,  ///< Nothing crosses: to its neighbors it counts as the neighbor itself.
  absorb = -2,    ///< It holds zero, and swallows what flows in.
};

namespace detail {

constexpr bool is_valid(Wall wall) { return wall >= Wall::absorb && wall <= Wall::none; }

/// The place that any site stands for.
struct GridSpot {
  std::size_t index;  ///< In a plane. Past an edge it is 0, where a plane holds zero.
  GridSite site;
  Wall wall;  ///< Past an edge, the kind of wall that the edge acts as.

  [[nodiscard]] bool inside() const { return index != 0; }
};

/// Walls and edges, reduced to what a kernel needs: how many of its neighbors each open cell
/// exchanges with. A wall has its negative `Wall` value in place of a count.
template <Stencil S>
class GridLinks {
 public:
  explicit GridLinks(std::pmr::memory_resource* memory) : counts_(memory) {}

  void reset(const GridLayout& layout) {
    layout_ = layout;
    counts_.assign(layout.plane_size() * planes, static_cast<std::int8_t>(Wall::insulate));
    assign([](GridSite /*site*/) { return Wall::none; });
  }

  /// Counts among the stencil's first four neighbors, and among the rest.
  [[nodiscard]] const std::int8_t* first() const { return counts_.data(); }
  [[nodiscard]] const std::int8_t* more() const { return first() + second_plane(); }

  /// False if every open cell exchanges with all of its neighbors.
  [[nodiscard]] bool insulated() const {
    return insulating_walls_ != 0 || layout_.edges[0] == Edge::reflect ||
           (S::dim == 3 && layout_.edges[1] == Edge::reflect) || layout_.edges[2] == Edge::reflect;
  }

  [[nodiscard]] bool open(std::size_t index) const { return counts_[index] >= 0; }
  [[nodiscard]] Wall wall(std::size_t index) const {
    return static_cast<Wall>((std::min)(counts_[index], std::int8_t{0}));
  }

  [[nodiscard]] GridSpot locate(GridSite site) const {
    if (layout_.contains(site)) [[likely]] {
      return inside(site);
    }
    // Numbers in and out, which keeps the common case in registers.
    const GridSpot far_off = locate_outside(site[0], site[1], site[2]);
    return {far_off.index, {far_off.site[0], far_off.site[1], far_off.site[2]}, far_off.wall};
  }

  [[nodiscard]] GridSpot neighbor(GridSite site, std::size_t which) const {
    const GridSite offset = to_site<S::dim>(S::offsets(site[2] % 2 != 0)[which]);
    return locate({site[0] + offset[0], site[1] + offset[1], site[2] + offset[2]});
  }

  void set(GridSite site, Wall kind) {
    insulating_walls_ += kind == Wall::insulate ? 1U : 0U;
    insulating_walls_ -= wall(layout_.index(site)) == Wall::insulate ? 1U : 0U;
    counts_[layout_.index(site)] = static_cast<std::int8_t>(kind);
    recount(site);
    wrap_margins(site);
    for (std::size_t which = 0; which < S::size; ++which) {
      if (const GridSpot next = neighbor(site, which); next.inside()) {
        recount(next.site);
        wrap_margins(next.site);
      }
    }
  }

  /// Gives every cell the wall `wall_at(site)`.
  void assign(const auto& wall_at) {
    for_each_line([&](GridSite site) {
      std::int8_t* line = &counts_[layout_.index(site)];
      for (const int width = layout_.extent[0]; site[0] < width; ++site[0]) {
        line[site[0]] = static_cast<std::int8_t>(wall_at(site));
      }
    });
    recount_all();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    if constexpr (Archive::loading) {
      layout_.transfer(archive, counts_.data());
      bool valid = true;
      for_each_line([&](GridSite start) {
        for (const std::int8_t kind : std::span(&counts_[layout_.index(start)], layout_.width())) {
          valid &= is_valid(static_cast<Wall>(kind));
        }
      });
      if (archive.require(valid, "a wall is of no known kind")) {
        recount_all();
      }
    } else {
      std::array<Wall, 256> run{};
      for_each_line([&](GridSite start) {
        for (std::size_t x = 0; x < layout_.width(); x += run.size()) {
          const std::size_t count = (std::min)(run.size(), layout_.width() - x);
          for (std::size_t k = 0, at = layout_.index(start) + x; k < count; ++k) {
            run[k] = wall(at + k);
          }
          archive.elements(std::span(run).first(count));
        }
      });
    }
  }

 private:
  static constexpr std::size_t planes = S::size > 4 ? 2 : 1;

  [[nodiscard]] std::size_t second_plane() const { return (planes - 1) * layout_.plane_size(); }

  [[nodiscard]] GridSpot inside(GridSite site) const {
    const std::size_t index = layout_.index(site);
    return {index, site, wall(index)};
  }

  [[nodiscard]] THRONG_NOINLINE GridSpot locate_outside(int x, int row, int slice) const {
    GridSite site{x, row, slice};
    Wall past = Wall::none;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      site[axis] = layout_.fold(axis, site[axis]);
      if (site[axis] < 0 && past != Wall::insulate) {
        past = layout_.edges[axis] == Edge::absorb ? Wall::absorb : Wall::insulate;
      }
    }
    return past == Wall::none ? inside(site) : GridSpot{0, site, past};
  }

  void for_each_line(const auto& fn) const {
    for (int slice = 0; slice < layout_.extent[2]; ++slice) {
      for (int row = 0; row < layout_.extent[1]; ++row) {
        fn(GridSite{0, row, slice});
      }
    }
  }

  void wrap_margins(GridSite site) {
    for (std::size_t plane = 0; plane < planes; ++plane) {
      layout_.wrap_margins(&counts_[plane * second_plane()], layout_.line(site[1], site[2]));
    }
  }

  /// `more` is how far the second plane lies. Walls are too irregular to branch on.
  static void count_links(std::int8_t* count, std::size_t more, const auto& cut_off) {
    std::array<int, 2> links{};
    for_each_constant<S::size>([&](auto which) { links[which / 4] += int{!cut_off(which)}; });
    const int on_wall = -int{*count < 0};
    *count = static_cast<std::int8_t>((*count & on_wall) | (links[0] & ~on_wall));
    if constexpr (planes == 2) {
      count[more] = static_cast<std::int8_t>(links[1]);
    }
  }

  void recount(GridSite site) {
    count_links(&counts_[layout_.index(site)], second_plane(),
                [&](std::size_t which) { return neighbor(site, which).wall == Wall::insulate; });
  }

  void recount_all() {
    insulating_walls_ = 0;
    for_each_line([&](GridSite start) {
      const std::int8_t* line = &counts_[layout_.index(start)];
      insulating_walls_ += static_cast<std::size_t>(
          std::count(line, line + layout_.width(), static_cast<std::int8_t>(Wall::insulate)));
      recount(start);
      recount({layout_.extent[0] - 1, start[1], start[2]});
      if (layout_.width() > 2) {
        recount_between_ends({1, start[1], start[2]});
      }
      wrap_margins(start);
    });
  }

  /// Between a line's two ends, each neighbor is a fixed distance away or always past an edge.
  THRONG_FLATTEN void recount_between_ends(GridSite second) {
    std::array<std::int8_t, S::size> past_edge{};
    std::array<const std::int8_t*, S::size> lines{};
    std::array<std::size_t, S::size> moves{};
    for (std::size_t which = 0; which < S::size; ++which) {
      const GridSpot next = neighbor(second, which);
      past_edge[which] = static_cast<std::int8_t>(next.wall);
      lines[which] = next.inside() ? &counts_[next.index] : &past_edge[which];
      moves[which] = next.inside() ? SIZE_MAX : 0;
    }
    std::int8_t* const counts = &counts_[layout_.index(second)];
    for (std::size_t x = 0, end = layout_.width() - 2, more = second_plane(); x < end; ++x) {
      count_links(counts + x, more, [&](std::size_t which) {
        return static_cast<Wall>(lines[which][x & moves[which]]) == Wall::insulate;
      });
    }
  }

  GridLayout layout_;
  LineBuffer<std::int8_t> counts_;
  std::size_t insulating_walls_ = 0;
};

}  // namespace detail
}  // namespace throng
