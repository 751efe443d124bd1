#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/matching/small_solver.hpp>
#include <throng/matching/solver.hpp>

namespace throng {
namespace detail::matching {

template <class Reader>
Result<Matching> match_once(CostView view, const MatchOptions& options, const Context& context) {
  const auto oriented = pose(view, options, context.simd);
  THRONG_TRY(oriented);
  if (SmallSolver<Reader>::takes(*oriented, options)) {
    Reader reader(context.memory);
    std::pmr::vector<double> cells(context.memory);
    Matching answer(context.memory);
    reader.open(*oriented);
    if (SmallSolver solver(reader, cells); solver.solve(answer)) {
      return answer;
    }
  }
  Solver<Reader> solver(context);
  solver.open(*oriented, options, false);
  THRONG_TRY(solver.run(nullptr));
  return std::move(solver.matching_);
}

}  // namespace detail::matching

/// Matches rows to columns: as many pairs as possible, and among those the least cost.
template <Costs C>
Result<Matching> match(const C& costs, const MatchOptions& options = {},
                       const Context& context = {}) {
  if constexpr (StoredCosts<C>) {
    return detail::matching::match_once(detail::matching::view_of(costs), options, context);
  } else {
    return match(costs.eval(), options, context);
  }
}

/// The same, where column j takes up to `capacities[j]` rows.
template <Costs C>
Result<Matching> match(const C& costs, std::span<const int> capacities,
                       const Context& context = {}) {
  if constexpr (StoredCosts<C>) {
    THRONG_TRY(detail::matching::validate_count("capacities", capacities.size(),
                                                detail::matching::view_of(costs).columns));
    return match(costs, MatchOptions{.capacities = capacities}, context);
  } else {
    return match(costs.eval(), capacities, context);
  }
}

}  // namespace throng
