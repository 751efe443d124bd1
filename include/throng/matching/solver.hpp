#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/matching/answer.hpp>
#include <throng/matching/cost_view.hpp>
#include <throng/matching/problem.hpp>
#include <throng/matching/stages.hpp>

namespace throng {

/// Solves one problem after another in the same memory, at once or a slice at a time. A solve that
/// is not warm depends on nothing that came before it.
class MatchSolver {
 public:
  explicit MatchSolver(const Context& context = {}) : stages_(context), answer_(context.memory) {}

  template <Costs C>
  Result<> solve(const C& costs, const MatchOptions& options = {}) {
    if constexpr (StoredCosts<C>) {
      THRONG_TRY(begin(costs, options));
      THRONG_TRY(run(nullptr));
      return {};
    } else {
      return solve(costs.eval(), options);
    }
  }

  /// Starts a solve for `advance` to carry out, in place of any that is under way. The options are
  /// copied.
  template <StoredCosts C>
  Result<> begin(const C& costs, const MatchOptions& options = {}) {
    return open(detail::matching::view_of(costs), options);
  }

  /// Goes on with the solve. The costs must be the same as at `begin`, but may have moved. An error
  /// in them ends the solve.
  template <StoredCosts C>
  Result<Progress> advance(const C& costs, Budget budget = {}) {
    Meter meter(budget);
    const auto done = advance(costs, meter);
    THRONG_TRY(done);
    return meter.progress(*done);
  }

  /// The same, as a part of some larger work. Returns whether the solve is done.
  template <StoredCosts C>
  Result<bool> advance(const C& costs, Meter& meter) {
    if (!solving_) {
      return true;
    }
    THRONG_TRY(rebind(detail::matching::view_of(costs)));
    return run(&meter);
  }

  [[nodiscard]] bool solving() const { return solving_; }
  void cancel() { solving_ = false; }

  /// The answer of the last solve that ended well.
  [[nodiscard]] const Matching& matching() const& { return answer_.matching; }
  [[nodiscard]] Matching matching() && { return std::move(answer_.matching); }

  /// Saves the last answer and what a warm solve starts from, but no solve that is under way.
  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, *this, memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    detail::matching::Answer loaded(stages_.market.context.memory);
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    answer_ = std::move(loaded);
    cancel();
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(answer_);
    if constexpr (Archive::loading) {
      cancel();
    }
  }

 private:
  using CostView = detail::matching::CostView;
  static constexpr SnapshotFormat format{.kind = "match solver", .version = 1};

  Result<> open(CostView view, const MatchOptions& options) {
    THRONG_TRY(detail::matching::validate(view.rows, view.columns, options));
    const bool one_each = std::ranges::all_of(options.capacities, [](int n) { return n == 1; }) &&
                          std::ranges::all_of(options.minimums, [](int n) { return n == 0; });
    // Rows are best few, and each in one run of memory.
    if (one_each && view.can_flip() &&
        (view.rows > view.columns || (view.rows == view.columns && view.strided()))) {
      view.flip();
    }
    auto& market = stages_.market;
    view.simd = market.context.simd;
    THRONG_TRY(market.reader.open(view));
    market.fit();
    for (std::size_t at = 0; at < view.columns; ++at) {
      const bool plain = one_each || options.capacities.empty();
      market.columns[at].capacity = plain ? 1 : (std::min)(options.capacities[at], market.rows + 1);
      market.columns[at].minimum = one_each || options.minimums.empty() ? 0 : options.minimums[at];
    }
    const bool warm = (options.warm || options.changes) && answer_.can_start(view);
    CostChanges changes = options.changes.value_or(CostChanges{});
    if (view.flipped) {
      std::swap(changes.rows, changes.columns);
    }
    stages_.begin(warm ? &answer_.standing : nullptr, options.changes ? &changes : nullptr);
    solving_ = true;
    return {};
  }

  Result<> rebind(CostView view) {
    CostView& opened = stages_.market.reader.view;
    if (opened.flipped) {
      view.flip();
    }
    if (view.kind != opened.kind || view.rows != opened.rows || view.columns != opened.columns ||
        view.strided() != opened.strided() || view.can_flip() != opened.can_flip() ||
        view.dimensions != opened.dimensions) {
      return Error{ErrorCode::invalid_argument,
                   "these costs differ in kind or shape from those that the solve began with"};
    }
    view.simd = opened.simd;
    opened = view;
    return {};
  }

  Result<bool> run(Meter* meter) {
    const auto done = stages_.advance(meter);
    solving_ = done && !*done;
    if (done && *done) {
      THRONG_TRY(answer_.take_from(stages_.market));
    }
    return done;
  }

  detail::matching::Stages stages_;
  detail::matching::Answer answer_;
  bool solving_ = false;
};

/// Matches rows to columns: as many pairs as possible, and among those the least cost.
template <Costs C>
Result<Matching> match(const C& costs, const MatchOptions& options = {},
                       const Context& context = {}) {
  MatchSolver solver(context);
  THRONG_TRY(solver.solve(costs, options));
  return std::move(solver).matching();
}

/// The same, where column j takes up to `capacities[j]` rows.
template <Costs C>
Result<Matching> match(const C& costs, std::span<const int> capacities,
                       const Context& context = {}) {
  std::size_t columns = 0;
  if constexpr (requires { costs.cols(); }) {
    columns = static_cast<std::size_t>(costs.cols());
  } else {
    columns = detail::matching::view_of(costs).columns;
  }
  THRONG_TRY(detail::matching::validate_count("capacities", capacities.size(), columns));
  return match(costs, MatchOptions{.capacities = capacities}, context);
}

}  // namespace throng
