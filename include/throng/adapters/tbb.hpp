#pragma once

#include <cstddef>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <throng/core/executor.hpp>

namespace throng {

/// An executor on one of the host's oneTBB arenas, which must outlive it.
class TbbExecutor {
 public:
  explicit TbbExecutor(tbb::task_arena& arena) : arena_(&arena) { arena.initialize(); }

  /// One more than the arena's threads, since an arena of one has a second slot.
  [[nodiscard]] std::size_t workers() const {
    return static_cast<std::size_t>(arena_->max_concurrency()) + 1;
  }

  void run(std::size_t count, RangeTask task) const {
    using Range = tbb::blocked_range<std::size_t>;
    const auto run_range = [&](const Range& range) {
      // Isolated, or a task that waits on oneTBB could start another under its own worker number.
      tbb::this_task_arena::isolate([&] {
        const int worker = tbb::this_task_arena::current_thread_index();
        task(range.begin(), range.end(), static_cast<std::size_t>(worker));
      });
    };
    arena_->execute([&] { tbb::parallel_for(Range(0, count), run_range); });
  }

 private:
  tbb::task_arena* arena_;
};

}  // namespace throng
