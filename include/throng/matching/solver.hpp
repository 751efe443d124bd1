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
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/matching/answer.hpp>
#include <throng/matching/cost_view.hpp>
#include <throng/matching/problem.hpp>
#include <throng/matching/small_solver.hpp>
#include <throng/matching/stages.hpp>
#include <throng/matching/validation.hpp>

namespace throng {
namespace detail::matching {

template <class Reader = CostReader<CostView>>
Result<Matching> match_once(CostView view, const MatchOptions& options, const Context& context);

/// Solves one problem after another in the same memory, at once or a slice at a time. A solve that
/// is not warm depends on nothing that came before it.
///
/// Its parts are templates, so that a file which only includes them compiles none.
template <class Reader = CostReader<CostView>>
class Solver {
 public:
  explicit Solver(const Context& context = {})
      : stages_(context),
        matching_(context.memory),
        standing_(context.memory),
        cells_(context.memory) {}

  /// Takes now all the memory that problems of up to this size need. The exceptions are the copy
  /// of a matrix whose rows are not contiguous, and points of more than three dimensions.
  Result<> reserve(std::size_t rows, std::size_t columns) {
    THRONG_TRY(validate(rows, columns, {}));
    if (solving_) {
      return Error{ErrorCode::invalid_state, "a solve is under way"};
    }
    const std::size_t longer = (std::max)(rows, columns);
    stages_.fit(rows, longer, longer, longer + simd::max_lanes<double>);
    stages_.market.reader.reserve(rows, longer);
    stages_.market.patches.reserve(longer, stages_.market.scanners.size());
    standing_.reserve(rows, longer);
    cells_.reserve(Small::most_cells + simd::max_lanes<double>);
    matching_.column_of.reserve(rows);
    matching_.row_duals.reserve(rows);
    matching_.column_duals.reserve(columns);
    return {};
  }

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
    const auto view = pose(view_of(costs), options, stages_.market.context.simd);
    THRONG_TRY(view);
    open(*view, options, true);
    return {};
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
    THRONG_TRY(rebind(view_of(costs)));
    return run(&meter);
  }

  [[nodiscard]] bool solving() const { return solving_; }
  void cancel() { solving_ = false; }

  /// The answer of the last solve that ended well.
  [[nodiscard]] const Matching& matching() const { return matching_; }

  /// Saves the last answer and what a warm solve starts from, but no solve that is under way.
  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, *this, memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    Solver loaded(stages_.market.context);
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    *this = std::move(loaded);
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(matching_.pairs, matching_.cost, matching_.column_of, matching_.row_duals,
            matching_.column_duals, standing_);
    if constexpr (Archive::loading) {
      const auto in_range = [&](int at) {
        return at >= -1 && std::cmp_less(at, matching_.column_duals.size());
      };
      archive.require(matching_.row_duals.size() == matching_.column_of.size() &&
                          std::ranges::all_of(matching_.column_of, in_range),
                      "its matching is out of range");
      cancel();
    }
  }

 private:
  using Small = SmallSolver<Reader>;
  template <class>
  friend Result<Matching> match_once(CostView, const MatchOptions&, const Context&);

  static constexpr SnapshotFormat format{.kind = "match solver", .version = 1};

  /// `kept` says that the solver will outlive this solve.
  void open(const CostView& view, const MatchOptions& options, bool kept) {
    stages_.market.reader.open(view);
    solving_ = true;
    small_ = kept && Small::takes(view, options);
    if (kept) {
      standing_.reserve(view.rows, view.columns);
    }
    if (!small_) {
      open_stages(options);
    }
  }

  void open_stages(const MatchOptions& options) {
    auto& market = stages_.market;
    const CostView& view = market.reader.view;
    stages_.fit(view.rows, view.columns, market.reader.widest(), market.reader.buffer_size());
    if (market.patches.suits(view)) {
      market.patches.reserve(view.columns, market.scanners.size());
    }
    const bool limits = !view.flipped;  // or else every column has one seat
    for (std::size_t at = 0; at < view.columns; ++at) {
      auto& column = market.columns[at];
      column.capacity = limits && !options.capacities.empty()
                            ? (std::min)(options.capacities[at], market.rows + 1)
                            : 1;
      column.minimum = limits && !options.minimums.empty() ? options.minimums[at] : 0;
    }
    CostChanges changes = options.changes.value_or(CostChanges{});
    if (view.flipped) {
      std::swap(changes.rows, changes.columns);
    }
    const bool warm = (options.warm || options.changes) && standing_.fits(view);
    stages_.begin(warm ? &standing_ : nullptr, options.changes ? &changes : nullptr);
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
    if (small_) {
      if (meter != nullptr && !meter->allow()) {
        return false;
      }
      if (solve_small(meter)) {
        return true;
      }
    }
    auto done = stages_.advance(meter);
    solving_ = done && !*done;
    if (done && *done) {
      THRONG_TRY(publish());
    }
    return done;
  }

  /// Hands the problem on to the general solver if it must.
  bool solve_small(Meter* meter) {
    Small solver(stages_.market.reader, cells_);
    small_ = false;
    solving_ = !solver.solve(matching_);
    if (meter != nullptr) {
      meter->charge(solver.units());
    }
    if (solving_) {
      open_stages({});
    } else {
      standing_.clear();
    }
    return !solving_;
  }

  Result<> publish() {
    auto& market = stages_.market;
    THRONG_TRY(write_answer(market, market.reader.view, stages_.units(), matching_));
    std::swap(standing_, static_cast<Standing&>(market));
    if (!stages_.can_warm_another()) {
      standing_.clear();
    }
    return {};
  }

  Stages<Market<Reader>> stages_;
  Matching matching_;
  Late<Standing, Reader> standing_;
  std::pmr::vector<double> cells_;  ///< For the small solver.
  bool solving_ = false;
  bool small_ = false;  ///< The small solver has yet to try.
};

}  // namespace detail::matching

using MatchSolver = detail::matching::Solver<>;

}  // namespace throng
