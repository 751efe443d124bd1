#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/core/math.hpp>
#include <throng/experiment/draft.hpp>
#include <throng/experiment/look.hpp>

namespace throng::detail::replay {

/// The cells from `first` up to `end`, along one axis.
struct CellRun {
  int first;
  int end;
};

/// The mean of the finite values in a block of cells; NaN if there is none.
double block_mean(const auto& value_at, CellRun columns, CellRun rows, bool logarithmic) {
  double sum = 0;
  double count = 0;
  for (int row = rows.first; row < rows.end; ++row) {
    for (int column = columns.first; column < columns.end; ++column) {
      const auto given = static_cast<double>(value_at(column, row));
      const double value = logarithmic ? math::log(given) : given;
      sum += std::isfinite(value) ? value : 0;
      count += std::isfinite(value) ? 1 : 0;
    }
  }
  return count > 0 ? sum / count : std::nan("");
}

/// Stores a layer as levels from 1 to 255, with 0 where it has no value. One wider than `max_side`
/// cells is averaged over blocks.
void fill_layer(Table& table, int width, int height, const auto& value_at,
                const LayerStyle& style) {
  constexpr int max_side = 512;
  const int block = ((std::max)(width, height) - 1) / max_side + 1;
  const int columns = (width - 1) / block + 1;
  const int rows = (height - 1) / block + 1;
  const auto cells_of = [&](int index, int side) {
    return CellRun{index * block, index * block + (std::min)(side - index * block, block)};
  };
  std::pmr::vector<double> values(table.memory());
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      values.push_back(
          block_mean(value_at, cells_of(column, width), cells_of(row, height), style.logarithmic));
      least = std::fmin(least, values.back());
      greatest = std::fmax(greatest, values.back());
    }
  }
  const auto limit = [&](double given, double found) {
    const double scaled = style.logarithmic ? math::log(given) : given;
    return std::isfinite(scaled) ? scaled : found;
  };
  // A limit that is found never crosses one that is given.
  const double high = limit(style.high, (std::max)(greatest, limit(style.low, greatest)));
  const double low = limit(style.low, least >= high ? (std::min)(high, 0.0) : least);

  table.rows = static_cast<std::uint32_t>(values.size());
  table.columns.clear();
  std::transform(
      values.begin(), values.end(), table.add_column(level).codes.begin(), [&](double value) {
        const double share = (value - low) / (high - low);
        return std::isnan(value) ? 0
                                 : 1 + std::llround(254 * (share > 0 ? (std::min)(share, 1.0) : 0));
      });
  table.notes = {static_cast<double>(columns),
                 static_cast<double>(rows),
                 style.corner.at[0],
                 style.corner.at[1],
                 style.cell * block,
                 low,
                 high,
                 style.logarithmic ? 1.0 : 0.0,
                 style.heat ? 1.0 : 0.0,
                 style.smooth ? 1.0 : 0.0,
                 style.constant ? 1.0 : 0.0};
}

}  // namespace throng::detail::replay
