#pragma once

// The checks that need no pass over the costs. They come before anything is changed.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <throng/core/result.hpp>
#include <throng/matching/cost_view.hpp>
#include <throng/matching/problem.hpp>

namespace throng::detail::matching {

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

inline bool one_seat_each(const MatchOptions& options) {
  const auto all_are = [](std::span<const int> counts, int wanted) {
    return std::all_of(counts.begin(), counts.end(), [=](int count) { return count == wanted; });
  };
  return all_are(options.capacities, 1) && all_are(options.minimums, 0);
}

/// Checks the problem, and turns it the faster way round: with few rows, each in one run of memory.
inline Result<CostView> pose(CostView view, const MatchOptions& options, SimdLevel simd) {
  THRONG_TRY(validate(view.rows, view.columns, options));
  if (view.validate != nullptr) {
    THRONG_TRY(view.validate(view));
  }
  if (view.can_flip() && one_seat_each(options) &&
      (view.rows > view.columns || (view.rows == view.columns && view.strided()))) {
    view.flip();
  }
  view.simd = simd;
  return view;
}

}  // namespace throng::detail::matching
