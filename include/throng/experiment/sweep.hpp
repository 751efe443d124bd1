#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>
#include <throng/core/executor.hpp>
#include <throng/core/function_ref.hpp>
#include <throng/core/result.hpp>
#include <throng/experiment/design.hpp>
#include <throng/experiment/journal.hpp>
#include <throng/experiment/progress.hpp>
#include <throng/experiment/run.hpp>
#include <throng/experiment/shard.hpp>

namespace throng {

/// How a sweep is carried out. Nothing in here changes the table.
struct SweepOptions {
  ExecutorRef executor{};  ///< Does one run on each worker.
  Shard shard{};
  /// Called at the start and after each run, by one thread at a time. `ProgressLine{}` fits.
  std::function<void(const SweepProgress&)> progress{};
};

struct SweepReport {
  std::size_t runs = 0;       ///< In the whole sweep.
  std::size_t performed = 0;  ///< By this call.
  std::size_t failed = 0;     ///< Among all runs finished so far, by any process.
  bool complete = false;      ///< The table is written. If not, other shards have runs to do.
  std::optional<Error> first_error{};  ///< Of the failed run with the lowest number.
};

namespace detail::sweep {

/// One process's two phases: `work` through a shard, then `collect` the table if it is whole.
template <class = void>
class BasicLaunch {
 public:
  BasicLaunch(const Design& design, const std::filesystem::path& table)
      : design_(&design), table_(table), journal_(table, design.settings(), design.runs()) {
    report_.runs = design.runs();
  }

  template <SweepModel Model>
  Result<> work(const Model& model, const SweepOptions& options) {
    const Shard shard = options.shard;
    if (shard.index >= shard.count) {
      return Error{
          ErrorCode::invalid_argument, "there is no shard ", shard.index, " among ", shard.count,
          ": they count from 0"};
    }
    if (!table_.has_filename()) {
      return Error{ErrorCode::invalid_argument, "'", table_.string(),
                   "' names no file for the table"};
    }
    journal_.set_aside_if_all_failed();
    const auto resume = [&]() -> Result<> {
      THRONG_TRY(journal_.scan([&](std::size_t run) { return shard.holds(run); }));
      return journal_.begin(shard.index);
    };
    THRONG_TRY(unless_written(resume));
    const Result<> outcome =
        perform_all([&](std::size_t run) { return perform(*design_, run, model); }, options);
    journal_.end();
    return outcome;
  }

  Result<SweepReport> collect() {
    THRONG_TRY(unless_written([&] { return join_if_whole(); }));
    if (report_.complete) {
      journal_.discard();
    }
    return report_;
  }

  [[nodiscard]] std::size_t performed() const { return report_.performed; }

 private:
  Result<> look_for_table() {
    const auto table = journal_.written();
    THRONG_TRY(table);
    report_.complete = table->has_value();
    if (const std::optional<Failures>& failures = *table) {
      note(*failures);
    }
    return {};
  }

  void note(const Failures& failures) {
    report_.failed = failures.count;
    report_.first_error = failures.count == 0
                              ? std::nullopt
                              : std::optional(Error{ErrorCode::invalid_state, failures.first});
  }

  /// Another process may write the table and clear the journal at any moment. So whatever went
  /// wrong with the journal is no error if the table is there afterwards.
  Result<> unless_written(FunctionRef<Result<>()> use_journal) {
    THRONG_TRY(look_for_table());
    const Result<> outcome = report_.complete ? Result<>{} : use_journal();
    THRONG_TRY(look_for_table());
    return report_.complete ? Result<>{} : outcome;
  }

  /// The shard's unfinished runs. Counts the others.
  std::vector<std::size_t> pending_runs(Shard shard, SweepProgress& progress) const {
    std::vector<std::size_t> pending;
    for (std::size_t run = 0; run < report_.runs; ++run) {
      const Journal::Entry& entry = journal_.entries()[run];
      if (!shard.holds(run)) {
        continue;
      }
      ++progress.total;
      progress.failed += entry.failed ? 1 : 0;
      if (!entry.finished() && !report_.complete) {
        pending.push_back(run);
      }
    }
    progress.done = progress.resumed = progress.total - pending.size();
    return pending;
  }

  /// Each worker takes the next run when it is free, since runs differ widely in length.
  Result<> perform_all(FunctionRef<Record(std::size_t)> rows_of, const SweepOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    SweepProgress progress;
    const std::vector<std::size_t> pending = pending_runs(options.shard, progress);
    const auto show = [&] {
      progress.seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      if (options.progress) {
        options.progress(progress);
      }
    };
    show();
    std::mutex mutex;
    std::size_t next = 0;
    Result<> outcome;
    parallel_for(options.executor, options.executor.workers(), 1, [&](auto... /*range*/) {
      for (std::unique_lock lock(mutex); outcome && next < pending.size();) {
        const std::size_t run = pending[next++];
        lock.unlock();
        const Record rows = rows_of(run);
        lock.lock();
        outcome = outcome ? journal_.append(run, rows) : outcome;
        if (outcome) {
          ++progress.done;
          progress.failed += rows.error.empty() ? 0U : 1U;
          show();
        }
      }
    });
    report_.performed = progress.done - progress.resumed;
    return outcome;
  }

  /// Looks at the records' heads first, so that only the last shard reads all the text.
  Result<> join_if_whole() {
    for (const bool thorough : {false, true}) {
      THRONG_TRY(journal_.scan([&](std::size_t /*run*/) { return thorough; }));
      if (!journal_.all_finished()) {
        note(journal_.failures());
        return {};
      }
    }
    return journal_.write_table(design_->header());
  }

  const Design* design_;
  std::filesystem::path table_;
  Journal journal_;
  SweepReport report_;
};

using Launch = BasicLaunch<>;

}  // namespace detail::sweep

/// Does every run that is not yet done, and writes `table`, a CSV file, once all are. It resumes
/// after any interruption, refuses to mix settings, and never overwrites a table. One in which
/// every run failed is renamed `table.failed` by the next call, which starts afresh.
template <SweepModel Model>
Result<SweepReport> run_sweep(const Sweep& sweep, const std::filesystem::path& table,
                              const Model& model, const SweepOptions& options = {}) {
  const auto design = detail::sweep::Design::create(sweep);
  THRONG_TRY(design);
  detail::sweep::Launch launch(*design, table);
  THRONG_TRY(launch.work(model, options));
  return launch.collect();
}

}  // namespace throng
