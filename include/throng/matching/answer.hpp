#pragma once

// Puts a solver's seating and prices in the caller's terms.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <throng/core/result.hpp>
#include <throng/matching/cost_view.hpp>
#include <throng/matching/problem.hpp>

namespace throng::detail::matching {

/// A row that is left out is in the column past the last. An empty seat's price is zero.
template <class S>
concept Seating = requires(const S& seating, std::size_t index) {
  { seating.column(index) } -> std::same_as<std::size_t>;
  { seating.cost(index) } -> std::same_as<double>;
  { seating.price(index) } -> std::same_as<double>;
};

/// How many times the chosen costs' magnitudes a number may be, and not round them away.
inline constexpr double modest_ratio = 16;

inline double chosen_magnitude(const Seating auto& seating, std::size_t rows) {
  double sum = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    sum += std::abs(seating.cost(row));
  }
  return sum;
}

/// What one of a seating's costs, and one of its prices, is worth.
struct Units {
  double cost = 1;
  double price = 1;
};

/// Neumaier's compensated sum.
inline double total_cost(const Seating auto& seating, std::size_t rows, double scale) {
  double sum = 0;
  double lost = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const double cost = seating.cost(row) * scale;
    const double next = sum + cost;
    lost += std::abs(sum) >= std::abs(cost) ? (sum - next) + cost : (cost - next) + sum;
    sum = next;
  }
  return sum + lost;
}

/// Changes nothing if it fails.
inline Result<> write_answer(const Seating auto& seating, const CostView& view, Units units,
                             Matching& answer) {
  double total = total_cost(seating, view.rows, 1) * units.cost;
  if (!std::isfinite(total)) {
    // Huge costs of both signs may pass the largest double on the way to a total that does not.
    total = total_cost(seating, view.rows, 0x1p-32) * 0x1p32 * units.cost;
  }
  if (!std::isfinite(total)) {
    return Error{ErrorCode::limit_exceeded, "the least total cost overflows a double"};
  }
  auto& of_rows = view.flipped ? answer.column_duals : answer.row_duals;
  auto& of_columns = view.flipped ? answer.row_duals : answer.column_duals;
  of_rows.resize(view.rows);
  of_columns.resize(view.columns);
  answer.column_of.assign(answer.row_duals.size(), -1);
  answer.cost = total;
  answer.pairs = 0;
  for (std::size_t row = 0; row < view.rows; ++row) {
    const std::size_t column = seating.column(row);
    of_rows[row] = seating.cost(row) * (units.cost / units.price) + seating.price(column);
    if (column < view.columns) {
      answer.column_of[view.flipped ? column : row] = static_cast<int>(view.flipped ? row : column);
      ++answer.pairs;
    }
  }
  // The duals of the caller's columns are at most zero, and zero for an empty one.
  const double shift =
      view.flipped && view.rows > 0 ? *std::max_element(of_rows.begin(), of_rows.end()) : 0;
  for (double& dual : of_rows) {
    dual = (dual - shift) * units.price;
  }
  for (std::size_t column = 0; column < view.columns; ++column) {
    of_columns[column] = (shift - seating.price(column)) * units.price;
  }
  return {};
}

}  // namespace throng::detail::matching
