#pragma once

// What a solve is asked, beside the costs, and what it answers.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>
#include <throng/core/result.hpp>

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

namespace detail::matching {

inline Result<> validate_count(std::string_view what, std::size_t count, std::size_t columns) {
  if (count != columns) {
    return Error{
        ErrorCode::invalid_argument, "there are ", count, ' ', what, " for ", columns, " columns"};
  }
  return {};
}

inline Result<> validate_changes(std::string_view what, std::span<const int> changed,
                                 std::size_t count) {
  for (const int index : changed) {
    if (index < 0 || static_cast<std::size_t>(index) >= count) {
      return Error{ErrorCode::invalid_argument,
                   "the changes name ",
                   what,
                   ' ',
                   index,
                   ", but there are ",
                   count};
    }
  }
  return {};
}

inline Result<> validate_seats(std::size_t rows, std::size_t columns, const MatchOptions& options) {
  std::uint64_t needed = 0;
  for (std::size_t at = 0; at < columns; ++at) {
    const int capacity = options.capacities.empty() ? 1 : options.capacities[at];
    const int minimum = options.minimums.empty() ? 0 : options.minimums[at];
    if (capacity < 0) {
      return Error{ErrorCode::invalid_argument, "column ", at, " has a negative capacity, ",
                   capacity};
    }
    if (minimum < 0 || minimum > capacity) {
      return Error{ErrorCode::invalid_argument,
                   "column ",
                   at,
                   " has the minimum ",
                   minimum,
                   ", which is not from 0 to its capacity, ",
                   capacity};
    }
    needed += static_cast<std::uint64_t>(minimum);
  }
  if (needed > rows) {
    return Error{ErrorCode::infeasible,
                 "the minimums add up to ",
                 needed,
                 ", but there are ",
                 rows,
                 " rows"};
  }
  return {};
}

inline Result<> validate(std::size_t rows, std::size_t columns, const MatchOptions& options) {
  if (rows > max_match_size || columns > max_match_size) {
    return Error{ErrorCode::limit_exceeded,     "the problem is ", rows, " by ", columns,
                 "; each side may be at most ", max_match_size};
  }
  if (!options.capacities.empty()) {
    THRONG_TRY(validate_count("capacities", options.capacities.size(), columns));
  }
  if (!options.minimums.empty()) {
    THRONG_TRY(validate_count("minimums", options.minimums.size(), columns));
  }
  if (options.changes) {
    THRONG_TRY(validate_changes("row", options.changes->rows, rows));
    THRONG_TRY(validate_changes("column", options.changes->columns, columns));
  }
  return validate_seats(rows, columns, options);
}

}  // namespace detail::matching
}  // namespace throng
