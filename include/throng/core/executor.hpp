#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <throng/core/function_ref.hpp>

namespace throng {

/// `task(begin, end, worker)` does the items from `begin` up to `end`.
using RangeTask = FunctionRef<void(std::size_t, std::size_t, std::size_t)>;

/// `run(count, task)` calls the task on ranges that cover [0, count) once, in any order and on any
/// threads, and returns when all are done. Calls that overlap in time get different `worker`
/// numbers, each below `workers()`, which must not change while an object uses the executor.
template <class E>
concept Executor = requires(E& executor, std::size_t count, RangeTask task) {
  { executor.workers() } -> std::convertible_to<std::size_t>;
  executor.run(count, task);
};

/// Runs everything on the calling thread.
struct Serial {
  static std::size_t workers() { return 1; }
  static void run(std::size_t count, RangeTask task) { task(0, count, 0); }
};

/// Borrows any executor, which must outlive it. The default is `Serial`.
class ExecutorRef {
 public:
  ExecutorRef() = default;
  ExecutorRef(Serial /*serial*/) {}

  template <Executor E>
    requires(!std::same_as<std::remove_const_t<E>, ExecutorRef> &&
             !std::same_as<std::remove_const_t<E>, Serial>)
  ExecutorRef(E& executor)
      : object_(&executor),
        run_([](const void* object, std::size_t count, RangeTask task) {
          const_cast<E*>(static_cast<const E*>(object))->run(count, task);
        }),
        workers_((std::max)(static_cast<std::size_t>(executor.workers()), std::size_t{1})) {}

  [[nodiscard]] std::size_t workers() const { return workers_; }

  void run(std::size_t count, RangeTask task) const {
    if (run_ == nullptr) {
      Serial::run(count, task);
    } else {
      run_(object_, count, task);
    }
  }

 private:
  const void* object_ = nullptr;
  void (*run_)(const void*, std::size_t, RangeTask) = nullptr;
  std::size_t workers_ = 1;
};

/// Runs `fn(begin, end, worker)` over [0, count). `grain` is the number of items worth handing to
/// another thread: every range starts at a multiple of it, and less work stays on this thread.
template <std::invocable<std::size_t, std::size_t, std::size_t> Fn>
void parallel_for(ExecutorRef executor, std::size_t count, std::size_t grain, const Fn& fn) {
  grain = (std::max)(grain, std::size_t{1});
  const auto run_grains = [&](std::size_t first, std::size_t last, std::size_t worker) {
    if (first < last) {
      fn(first * grain, (std::min)(last * grain, count), worker);
    }
  };
  const std::size_t grains = count / grain + (count % grain == 0 ? 0 : 1);
  (grains > 1 && executor.workers() > 1 ? executor : ExecutorRef{}).run(grains, run_grains);
}

}  // namespace throng
