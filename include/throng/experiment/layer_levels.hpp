#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/core/function_ref.hpp>
#include <throng/core/math.hpp>
#include <throng/experiment/draft.hpp>
#include <throng/experiment/look.hpp>

namespace throng::detail::replay {

using CellValue = FunctionRef<double(int, int)>;

/// The mean of the finite values in a block of cells; NaN if there is none.
inline double block_mean(CellValue value_at, Vec2i first, Vec2i end, bool logarithmic) {
  double sum = 0;
  double count = 0;
  for (int row = first.y(); row < end.y(); ++row) {
    for (int column = first.x(); column < end.x(); ++column) {
      const double value = logarithmic ? math::log(value_at(column, row)) : value_at(column, row);
      sum += std::isfinite(value) ? value : 0;
      count += std::isfinite(value) ? 1 : 0;
    }
  }
  return count > 0 ? sum / count : std::nan("");
}

/// Stores a layer as levels from 1 to 255, with 0 where it has no value. One wider than `max_side`
/// cells is averaged over blocks.
inline void fill_layer(Table& table, Vec2i size, CellValue value_at, const LayerStyle& style) {
  constexpr int max_side = 512;
  const int block = (size.maxCoeff() - 1) / max_side + 1;
  const Vec2i blocks = (size.array() - 1) / block + 1;
  std::pmr::vector<double> values(table.memory());
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (int row = 0; row < blocks.y(); ++row) {
    for (int column = 0; column < blocks.x(); ++column) {
      const Vec2i first(column * block, row * block);
      const Vec2i end = first + (size - first).cwiseMin(block);
      values.push_back(block_mean(value_at, first, end, style.logarithmic));
      least = std::fmin(least, values.back());
      greatest = std::fmax(greatest, values.back());
    }
  }
  const auto limit = [&](double given, double found) {
    const double scaled = style.logarithmic ? math::log(given) : given;
    return std::isfinite(scaled) ? scaled : found;
  };
  const double high = limit(style.high, greatest);
  const double low = limit(style.low, least == high ? (std::min)(least, 0.0) : least);

  table.rows = static_cast<std::uint32_t>(values.size());
  table.columns.clear();
  std::ranges::transform(values, table.add_column(level).codes.begin(), [&](double value) {
    const double share = (value - low) / (high - low);
    return std::isnan(value) ? 0 : 1 + std::llround(254 * (share > 0 ? (std::min)(share, 1.0) : 0));
  });
  table.notes = {static_cast<double>(blocks.x()),
                 static_cast<double>(blocks.y()),
                 style.corner.x(),
                 style.corner.y(),
                 style.cell * block,
                 low,
                 high,
                 style.logarithmic ? 1.0 : 0.0,
                 style.heat ? 1.0 : 0.0,
                 style.smooth ? 1.0 : 0.0,
                 style.constant ? 1.0 : 0.0};
}

}  // namespace throng::detail::replay
