#pragma once

// What a solve is asked, beside the costs, and what it answers.

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

namespace throng {

/// The most rows, and the most columns, in one problem. Their product has no limit.
inline constexpr std::size_t max_match_size = std::size_t{1} << 26U;

/// Every cost that differs from the last solve's lies in one of these rows or columns.
struct CostChanges {
  std::span<const int> rows{};
  std::span<const int> columns{};
};

struct MatchOptions {
  std::span<const int> capacities{};  ///< The most rows that each column takes. Empty: one each.
  std::span<const int> minimums{};    ///< The fewest rows that each column takes. Empty: none.
  /// Starts from the solver's last answer, if that had this shape. Any cost may have changed.
  bool warm = false;
  /// A warm start that need not look for the changes.
  std::optional<CostChanges> changes{};
};

/// As many pairs as possible, and among those the least cost.
///
/// The duals prove it, up to rounding: `row_duals[i] + column_duals[j] <= cost(i, j)` for all
/// pairs, with equality for the chosen ones; no row has a greater dual than an unmatched one; and a
/// column's dual is negative only if it is full, and positive only if it is at its minimum.
struct Matching {
  Matching() = default;
  explicit Matching(std::pmr::memory_resource* memory)
      : column_of(memory), row_duals(memory), column_duals(memory) {}

  int pairs = 0;
  double cost = 0;
  std::pmr::vector<int> column_of;  ///< For each row; negative if it is unmatched.
  std::pmr::vector<double> row_duals;
  std::pmr::vector<double> column_duals;
};

}  // namespace throng
