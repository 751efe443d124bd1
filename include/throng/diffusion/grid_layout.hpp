#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/stencil.hpp>

namespace throng {

/// What lies past both ends of an axis.
enum class Edge : std::uint8_t {
  reflect,  ///< Nothing crosses: a missing neighbor counts as the cell itself.
  absorb,   ///< A missing neighbor holds zero.
  wrap,     ///< The other end.
};

inline constexpr int max_grid_side = 1 << 16;
/// Counting each row as up to 47 cells longer than it is.
inline constexpr std::int64_t max_grid_cells = std::int64_t{1} << 27;

namespace detail {

/// Calls `fn` with each `std::integral_constant` below `Count`.
template <std::size_t Count, class Fn>
THRONG_KERNEL inline void for_each_constant(const Fn& fn) {
  [&]<std::size_t... I>(std::index_sequence<I...>) THRONG_KERNEL {
    (fn(std::integral_constant<std::size_t, I>{}), ...);
  }(std::make_index_sequence<Count>{});
}

/// A cell as (x, row, slice). Sweeps advance slice by slice, so a 2D grid's y is its slice.
using GridSite = std::array<int, 3>;

template <class T, std::size_t Dim>
constexpr std::array<T, 3> to_site(const std::array<T, Dim>& axes, T middle) {
  return {axes[0], Dim == 3 ? axes[1] : middle, axes[Dim - 1]};
}

template <int Dim>
GridSite to_site(const Vec<int, Dim>& cell, int middle = 0) {
  return {cell[0], Dim == 3 ? cell[1] : middle, cell[Dim - 1]};
}

template <int Dim>
constexpr GridSite to_site(StencilOffset offset) {
  return Dim == 3 ? GridSite{offset.x, offset.y, offset.z} : GridSite{offset.x, 0, offset.y};
}

template <int Dim>
Vec<int, Dim> to_cell(GridSite site) {
  if constexpr (Dim == 2) {
    return {site[0], site[2]};
  } else {
    return {site[0], site[1], site[2]};
  }
}

template <int Dim, MessagePart... Parts>
THRONG_NOINLINE Error cell_error(const Vec<int, Dim>& cell, const Parts&... problem) {
  if constexpr (Dim == 2) {
    return {ErrorCode::invalid_argument, "cell (", cell[0], ", ", cell[1], ") ", problem...};
  } else {
    return {ErrorCode::invalid_argument,
            "cell (",
            cell[0],
            ", ",
            cell[1],
            ", ",
            cell[2],
            ") ",
            problem...};
  }
}

template <int Dim>
bool in_grid(const Vec<int, Dim>& cell, const Vec<int, Dim>& size) {
  const auto within = [&](int axis) {
    return static_cast<unsigned>(cell[axis]) < static_cast<unsigned>(size[axis]);
  };
  return within(0) && within(1) && within(Dim - 1);
}

template <int Dim>
THRONG_FORCE_INLINE inline Result<> require_in_grid(const Vec<int, Dim>& cell,
                                                    const Vec<int, Dim>& size) {
  if (in_grid(cell, size)) [[likely]] {
    return {};
  }
  return cell_error(cell, "is outside the grid");
}

/// Where cells lie in a plane, which is an array with one element for each cell. Every line of
/// cells has a margin at both ends, and a void line comes before the first and after the last.
struct GridLayout {
  /// Also the most lanes in a pack: lines start and end at multiples of it.
  static constexpr int margin = 16;

  GridSite extent{};
  std::array<Edge, 3> edges{};
  std::size_t stride = 0;

  GridLayout() = default;
  explicit GridLayout(GridSite size, std::array<Edge, 3> ends = {})
      : extent(size), edges(ends), stride(whole_packs(size[0]) + 2 * std::size_t{margin}) {}

  static constexpr std::size_t whole_packs(int cells) {
    return static_cast<std::size_t>((cells + margin - 1) / margin) * margin;
  }

  static Result<> validate(GridSite size) {
    for (const int side : size) {
      if (side < 1 || side > max_grid_side) {
        return Error{side < 1 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
                     "a grid's side must be from 1 to ", max_grid_side, " cells, not ", side};
      }
    }
    const std::int64_t lines = std::int64_t{size[1]} * size[2];
    if (lines * static_cast<std::int64_t>(GridLayout(size).stride) > max_grid_cells) {
      return Error{ErrorCode::limit_exceeded, "a grid of ", lines * size[0],
                   " cells and their margins is past the limit of ", max_grid_cells};
    }
    return {};
  }

  [[nodiscard]] std::size_t width() const { return static_cast<std::size_t>(extent[0]); }
  /// Those that hold cells, which are numbered from 1.
  [[nodiscard]] std::size_t lines() const {
    return static_cast<std::size_t>(extent[1]) * static_cast<std::size_t>(extent[2]);
  }
  [[nodiscard]] std::size_t plane_size() const { return (lines() + 2) * stride; }
  [[nodiscard]] bool wraps(std::size_t axis) const { return edges[axis] == Edge::wrap; }

  [[nodiscard]] bool contains(GridSite site) const {
    const auto within = [&](std::size_t axis) {
      return static_cast<unsigned>(site[axis]) < static_cast<unsigned>(extent[axis]);
    };
    return within(0) && within(1) && within(2);
  }

  /// The coordinate inside the grid that any coordinate stands for, or -1 if there is none.
  [[nodiscard]] int fold(std::size_t axis, int coordinate) const {
    const int size = extent[axis];
    if (static_cast<unsigned>(coordinate) < static_cast<unsigned>(size)) [[likely]] {
      return coordinate;
    }
    return wraps(axis) ? (coordinate % size + size) % size : -1;
  }

  /// The number of the line at any coordinates, which past an edge is the void line 0.
  [[nodiscard]] std::size_t line(int row, int slice) const {
    row = fold(1, row);
    slice = fold(2, slice);
    return (row | slice) < 0 ? 0 : static_cast<std::size_t>(1 + slice * extent[1] + row);
  }

  /// `x` may be in a margin.
  [[nodiscard]] std::size_t index(std::size_t line_number, int x) const {
    return line_number * stride + static_cast<std::size_t>(margin + x);
  }
  [[nodiscard]] std::size_t index(GridSite site) const {
    const int line_number = 1 + site[2] * extent[1] + site[1];
    return index(static_cast<std::size_t>(line_number), site[0]);
  }

  [[nodiscard]] GridSite site(std::size_t at) const {
    const int line_number = static_cast<int>(at / stride) - 1;
    return {static_cast<int>(at % stride) - margin, line_number % extent[1],
            line_number / extent[1]};
  }
  [[nodiscard]] bool holds(std::size_t at) const {
    return at >= stride && at / stride <= lines() && at % stride - margin < width();
  }

  /// Fills a line's margins with the cells that they stand for, if x wraps.
  template <class T>
  void wrap_margins(T* plane, std::size_t line_number) const {
    if (wraps(0)) {
      T* cells = plane + index(line_number, 0);
      for (int x = 0; x < margin; ++x) {
        cells[extent[0] + x] = cells[x];
        cells[-1 - x] = cells[extent[0] - 1 - x];
      }
    }
  }

  /// Saves or loads the cells of a plane.
  template <class T>
  void transfer(auto& archive, T* plane) const {
    for (std::size_t number = 1; number <= lines(); ++number) {
      archive.elements(std::span(plane + index(number, 0), width()));
    }
  }
};

}  // namespace detail
}  // namespace throng
