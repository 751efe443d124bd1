#pragma once

// Maps space to a table of cells. Cells are as wide as the usual query, however far the points
// spread: when there would be too many, space is folded onto the table, so that distant cells
// share an entry. A far outlier or a sparse world then costs a few more candidates, where wider
// cells would put everything in one.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/probe.hpp>

namespace throng::detail {

/// `count` table positions along one axis, from `first`, going round the end. None repeats.
struct CellRange {
  std::uint32_t first = 0;
  std::uint32_t count = 1;
};

struct CellAxis {
  /// More than any rounding in `locate`, in cells.
  static constexpr double slack = 0.001;

  double origin = 0;
  double cells_per_unit = 1;
  double wrap_error = 0;  ///< How far rounding can shorten a gap across the seam.
  std::uint32_t size = 1;
  bool closed = false;  ///< No point is folded onto it, so ranges can stop at its ends.

  [[nodiscard]] double scaled(double coordinate) const {
    return (coordinate - origin) * cells_per_unit;
  }

  [[nodiscard]] static std::int64_t locate(double cells) {
    constexpr double far_out = 0x1p40;
    const double shifted = simd::minimum(simd::maximum(cells + far_out, 0.0), 2 * far_out);
    return static_cast<std::int64_t>(shifted) - static_cast<std::int64_t>(far_out);
  }

  [[nodiscard]] std::uint32_t fold(std::int64_t cell) const {
    if (static_cast<std::uint64_t>(cell) >= size) [[unlikely]] {
      cell %= size;
      cell += cell < 0 ? size : 0;
    }
    return static_cast<std::uint32_t>(cell);
  }

  /// A distance in cells, rounded up enough to hold every gap that measures as within it.
  [[nodiscard]] double reach(double radius) const {
    return (radius * (1 + 1e-6) + wrap_error) * cells_per_unit + slack;
  }

  [[nodiscard]] CellRange between(std::int64_t first, std::int64_t last) const {
    if (closed) {
      const auto inside = [&](std::int64_t cell) {
        return static_cast<std::uint32_t>(
            simd::minimum<std::int64_t>(simd::maximum<std::int64_t>(cell, 0), size - 1));
      };
      return {inside(first), inside(last) - inside(first) + 1};
    }
    if (last - first + 1 >= size) {
      return {0, size};
    }
    return {fold(first), static_cast<std::uint32_t>(last - first + 1)};
  }
};

template <int Dim, class T>
class CellLayout {
 public:
  using Point = Vec<T, Dim>;
  using Cell = std::array<std::uint32_t, std::size_t{Dim}>;
  using Block = std::array<CellRange, std::size_t{Dim}>;

  CellLayout() = default;

  /// Fits at most about `max_cells` to the points. Any layout is right for any points; this one
  /// is fast for these. If they are the `only_points`, it may be faster still, and wrong for
  /// others.
  CellLayout(const Domain<Dim, T>& domain, std::span<const Point> points, T radius,
             std::size_t max_cells, bool only_points = false) {
    const auto limit = static_cast<double>(max_cells);
    const Box all = bounds(domain, points);
    Box box = all;
    if (cell_counts(box, cell_width(box, radius)).prod() > limit) {
      box = bulk(domain, points);
    }
    const double width = cell_width(box, radius);
    const Lengths wanted = cell_counts(box, width);
    Lengths allowed = wanted;
    for (Eigen::Index longest = 0; allowed.prod() > limit;) {
      allowed.maxCoeff(&longest);
      allowed[longest] = std::floor(allowed[longest] * 0.9);
    }
    for (int axis = 0; axis < Dim; ++axis) {
      const auto size = static_cast<std::uint32_t>(allowed[axis]);
      const bool folded = allowed[axis] < wanted[axis];
      CellAxis& made = axes_[static_cast<std::size_t>(axis)];
      made = {box.low[axis], 1 / width, underflow, folded ? unused_prime_up_to(size) : size};
      if (domain.boundary(axis) == Boundary::periodic) {
        fit_period(made, domain.low()[axis], domain.period()[axis], folded);
      } else if (only_points) {
        made.closed = CellAxis::locate(made.scaled(all.low[axis])) >= 0 &&
                      CellAxis::locate(made.scaled(all.high[axis])) < made.size;
      }
    }
  }

  [[nodiscard]] std::size_t size() const {
    std::size_t cells = 1;
    for_axes<Dim>([&](auto axis) { cells *= axes_[axis].size; });
    return cells;
  }

  [[nodiscard]] Cell cell_of(const Point& wrapped) const {
    Cell cell{};
    for_axes<Dim>([&](auto axis) {
      cell[axis] = axes_[axis].fold(CellAxis::locate(axes_[axis].scaled(wrapped.data()[axis])));
    });
    return cell;
  }

  /// A cell's place in the table, where x runs fastest.
  [[nodiscard]] std::uint32_t entry(const Cell& cell) const {
    std::uint32_t row = cell[1];
    if constexpr (Dim == 3) {
      row += cell[2] * axes_[1].size;
    }
    return row * axes_[0].size + cell[0];
  }

  /// The cells that can hold a point within `radius` of the center.
  [[nodiscard]] Block around(const Point& wrapped, T radius) const {
    Block block;
    for_axes<Dim>([&](auto axis) {
      const double middle = axes_[axis].scaled(wrapped.data()[axis]);
      const double reach = axes_[axis].reach(radius);
      block[axis] =
          axes_[axis].between(CellAxis::locate(middle - reach), CellAxis::locate(middle + reach));
    });
    return block;
  }

  /// The cells that can hold a point within `radius` of any point of this cell.
  [[nodiscard]] Block around(const Cell& cell, T radius) const {
    Block block;
    for_axes<Dim>([&](auto axis) {
      const std::int64_t reach = CellAxis::locate(axes_[axis].reach(radius)) + 1;
      block[axis] = axes_[axis].between(cell[axis] - reach, cell[axis] + reach);
    });
    return block;
  }

  /// The most cells around any one.
  [[nodiscard]] std::size_t most_around(T radius) const {
    Cell middle{};
    for_axes<Dim>([&](auto axis) { middle[axis] = axes_[axis].size / 2; });
    return size_of(around(middle, radius));
  }

  /// Calls `fn(first, last)` for each stretch [first, last) of table entries in the block.
  template <class Fn>
  THRONG_KERNEL void for_each_run(const Block& block, const Fn& fn) const {
    const std::uint32_t width = axes_[0].size;
    const std::uint32_t layer = width * axes_[1].size;
    const std::uint32_t table = Dim == 3 ? layer * axes_.back().size : layer;
    const CellRange rows = block[1];
    const CellRange layers = Dim == 3 ? block.back() : CellRange{};
    // A block that goes round the end of the x axis is done as two.
    for (CellRange xs = block[0]; xs.count > 0; xs.first = 0) {
      const std::uint32_t length = (std::min)(xs.count, width - xs.first);
      xs.count -= length;
      for (std::uint32_t k = layers.count, z = layers.first * layer + xs.first; k > 0; --k) {
        for (std::uint32_t j = rows.count, y = rows.first * width; j > 0; --j) {
          fn(z + y, z + y + length);
          y = y + width == layer ? 0 : y + width;
        }
        z = z + layer >= table ? xs.first : z + layer;
      }
    }
  }

  [[nodiscard]] static std::size_t size_of(const Block& block) {
    std::size_t cells = 1;
    for_axes<Dim>([&](auto axis) { cells *= block[axis].count; });
    return cells;
  }

 private:
  using Lengths = Vec<double, Dim>;
  struct Box {
    Lengths low = Lengths::Zero();
    Lengths high = Lengths::Zero();
  };

  /// Gaps below this square to zero.
  static constexpr double underflow = sizeof(T) == 4 ? 2e-19 : 2e-154;
  static constexpr double most_cells_on_an_axis = 0x1p30;

  static Box bounds(const Domain<Dim, T>& domain, std::span<const Point> points) {
    Point low = points.empty() ? Point::Zero() : domain.wrap(points[0]);
    Point high = low;
    for (const Point& point : points) {
      const Point wrapped = domain.wrap(point);
      low = low.cwiseMin(wrapped);
      high = high.cwiseMax(wrapped);
    }
    return {low.template cast<double>(), high.template cast<double>()};
  }

  /// The box around all but the outliers, from a sample.
  static Box bulk(const Domain<Dim, T>& domain, std::span<const Point> points) {
    std::array<T, 64> sample{};
    const std::size_t count = (std::min)(sample.size(), points.size());
    const std::size_t trimmed = (count + 12) / 16;
    Box box;
    for (int axis = 0; axis < Dim; ++axis) {
      for (std::size_t pick = 0; pick < count; ++pick) {
        const std::uint64_t spread = count < points.size() ? pick * 2654435761ULL : pick;
        sample[pick] = domain.wrap(points[static_cast<std::size_t>(spread % points.size())])[axis];
      }
      std::sort(sample.data(), sample.data() + count);
      const double low = sample[trimmed];
      const double high = sample[count - 1 - trimmed];
      box.low[axis] = low - (high - low) / 4;
      box.high[axis] = high + (high - low) / 4;
    }
    return box;
  }

  /// A little over the radius, so that a cell's neighbors hold all its points' neighbors.
  static double cell_width(const Box& box, T radius) {
    const double finest =
        (std::max)((box.high - box.low).maxCoeff() / most_cells_on_an_axis, 1e4 * underflow);
    return std::clamp(static_cast<double>(radius) * (1 + 4 * CellAxis::slack), finest, 1e300);
  }

  static Lengths cell_counts(const Box& box, double width) {
    return ((box.high - box.low) / width).array().floor() + 1;
  }

  /// Distinct primes keep lattices and diagonals from folding onto a few entries.
  [[nodiscard]] std::uint32_t unused_prime_up_to(std::uint32_t size) const {
    const auto usable = [&](std::uint32_t candidate) {
      for (std::uint32_t factor = 2; factor * factor <= candidate; ++factor) {
        if (candidate % factor == 0) {
          return false;
        }
      }
      return axes_[0].size != candidate && axes_[1].size != candidate;
    };
    while (size > 3 && !usable(size)) {
      --size;
    }
    return size;
  }

  /// Widens the cells until the period is a whole number of tables.
  static void fit_period(CellAxis& axis, double low, double period, bool keep_size) {
    const double seam = 2 * std::numeric_limits<T>::epsilon() * period;
    const double width = 1 / axis.cells_per_unit + seam;
    const auto cells =
        static_cast<std::uint32_t>(std::clamp(period / width, 1.0, most_cells_on_an_axis));
    axis.size = (std::min)(axis.size, cells);
    const std::uint32_t folds = cells / axis.size;
    axis.size = keep_size ? axis.size : cells / folds;
    axis.origin = low;
    axis.cells_per_unit = axis.size * folds / (std::max)(period, underflow);
    axis.wrap_error += seam;
  }

  std::array<CellAxis, std::size_t{Dim}> axes_{};
};

}  // namespace throng::detail
