#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/matching.hpp>
#include <throng/targeting/opening.hpp>
#include <throng/targeting/problem.hpp>
#include <throng/targeting/sweep.hpp>

namespace throng::detail::targeting {

[[nodiscard]] inline bool is_cost(double cost) { return cost > -infinity; }

inline Error bad_cost(double cost, AgentId agent, const SpaceView& space) {
  return {ErrorCode::invalid_argument,
          "the cost of agent ",
          agent.index,
          " for space ",
          space.space,
          " of POI ",
          space.poi.index,
          " is ",
          std::isnan(cost) ? "NaN" : "-inf"};
}

/// Solves a `Problem`: without minima first, and if that breaks any, again for the POIs chosen to
/// open. With a lazy selector it then prices the chosen pairs, and starts over until all of them
/// are exact, which proves them best.
template <class Use = void>
class BasicPlacement {
  using Problem = Late<targeting::Problem, Use>;

 public:
  explicit BasicPlacement(const Context& context)
      : solver_(context),
        opening_(context.memory),
        pairs_(context.memory),
        batch_(context.memory),
        costs_(context.memory),
        repriced_(context.memory) {}

  Result<> begin(const Problem& problem) {
    repriced_.clear();
    sweep_.rewind();
    return solve(problem, Phase::relaxed, {.capacities = problem.capacities});
  }

  /// Returns true once `column_of` is the answer.
  Result<bool> run(Problem& problem, Meter& meter) {
    while (phase_ != Phase::done) {
      auto ended = work(problem, meter);
      if (!ended || !*ended) {
        return ended;
      }
      THRONG_TRY(begin_next_phase(problem));
    }
    return true;
  }

  [[nodiscard]] std::span<const int> column_of() const { return solver_.matching().column_of; }

 private:
  enum class Phase : std::uint8_t { relaxed, opening, bounded, pricing, done };
  static constexpr std::size_t batch_size = 64;
  static constexpr std::uint64_t units_per_price = 256;

  struct Filler {
    const Problem* problem;
    void operator()(std::size_t row, std::span<double> costs) const { problem->fill(row, costs); }
  };

  static CostFunction<Filler> costs_of(const Problem& problem) {
    return cost_function(problem.rows.size(), problem.spaces.size(), Filler{&problem});
  }

  Result<> solve(const Problem& problem, Phase phase, const MatchOptions& options) {
    phase_ = phase;
    const auto begun = solver_.begin(costs_of(problem), options);
    return begun ? begun : name_fault(problem, begun.error());
  }

  Result<bool> work(Problem& problem, Meter& meter) {
    if (phase_ == Phase::opening) {
      return opening_.run(problem, meter);
    }
    if (phase_ == Phase::pricing) {
      Result<> outcome;
      const std::size_t batches = (problem.rows.size() + batch_size - 1) / batch_size;
      const bool ended = sweep_.over(batches, meter, batch_size, [&](std::size_t batch) {
        outcome = outcome ? price(problem, batch * batch_size, meter) : outcome;
      });
      THRONG_TRY(outcome);
      return ended;
    }
    const auto ended = solver_.advance(costs_of(problem), meter);
    return ended ? ended : name_fault(problem, ended.error());
  }

  Result<> begin_next_phase(const Problem& problem) {
    if (phase_ == Phase::relaxed &&
        opening_.begin(problem, column_of(), solver_.matching().pairs)) {
      phase_ = Phase::opening;
    } else if (phase_ == Phase::opening) {
      return solve(problem, Phase::bounded,
                   {.capacities = opening_.capacities, .minimums = opening_.minimums});
    } else if (phase_ != Phase::pricing) {
      repriced_.clear();
      phase_ = problem.selector().exact_costs != nullptr ? Phase::pricing : Phase::done;
    } else if (repriced_.empty()) {
      phase_ = Phase::done;
    } else {
      return solve(problem, Phase::relaxed,
                   {.capacities = problem.capacities, .changes = CostChanges{.rows = repriced_}});
    }
    return {};
  }

  Result<> price(Problem& problem, std::size_t first, Meter& meter) {
    pairs_.clear();
    batch_.clear();
    for (std::size_t row = first; row < (std::min)(first + batch_size, problem.rows.size());
         ++row) {
      const auto column = static_cast<std::uint32_t>(column_of()[row]);
      if (column_of()[row] >= 0 && !problem.is_priced(row, column)) {
        pairs_.push_back({problem.view(row), problem.spaces[column]});
        batch_.emplace_back(row, column);
      }
    }
    if (pairs_.empty()) {
      return {};
    }
    const AnySelector& selector = problem.selector();
    costs_.assign(pairs_.size(), std::nan(""));
    selector.exact_costs(selector.object, pairs_, costs_);
    meter.charge(units_per_price * pairs_.size());
    for (std::size_t at = 0; at < pairs_.size(); ++at) {
      const auto& [agent, space] = pairs_[at];
      if (!is_cost(costs_[at])) {
        return bad_cost(costs_[at], agent.id, space);
      }
      problem.set_price(batch_[at].first, batch_[at].second, costs_[at]);
      if (costs_[at] != selector.cost(agent, space)) {
        repriced_.push_back(static_cast<int>(batch_[at].first));
      }
    }
    return {};
  }

  /// The solver knows rows and columns; the host knows agents and POIs.
  Error name_fault(const Problem& problem, const Error& error) {
    costs_.resize(problem.spaces.size());
    for (std::size_t row = 0; row < problem.rows.size(); ++row) {
      problem.fill(row, costs_);
      for (std::size_t column = 0; column < costs_.size(); ++column) {
        if (!is_cost(costs_[column])) {
          return bad_cost(costs_[column], problem.view(row).id, problem.spaces[column]);
        }
      }
    }
    return error;
  }

  Late<MatchSolver, Use> solver_;
  Late<Opening, Use> opening_;
  LateVector<Pairing, Use> pairs_;
  LateVector<std::pair<std::size_t, std::uint32_t>, Use> batch_;  ///< Their rows and columns.
  LateVector<double, Use> costs_;
  LateVector<int, Use> repriced_;
  Sweep sweep_;
  Phase phase_ = Phase::done;
};
using Placement = BasicPlacement<>;

}  // namespace throng::detail::targeting
