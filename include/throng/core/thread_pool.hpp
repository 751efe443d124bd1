#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <thread>
#include <vector>
#include <throng/core/executor.hpp>

namespace throng {

/// An executor with threads of its own. The thread that calls `run` works too, as worker 0.
/// A call that finds the pool busy, from a task or from another thread, runs on its caller alone.
/// A task that throws ends the program.
class ThreadPool {
 public:
  static constexpr std::size_t max_workers = 1024;

  /// `workers` counts the caller, and is clamped to between 1 and `max_workers`.
  explicit ThreadPool(std::size_t workers = std::thread::hardware_concurrency(),
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : shares_(std::clamp(workers, std::size_t{1}, max_workers), memory), threads_(memory) {
    threads_.reserve(shares_.size() - 1);
    for (std::size_t worker = 1; worker < shares_.size(); ++worker) {
      threads_.emplace_back([this, worker] { serve(worker); });
    }
  }

  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  ~ThreadPool() {
    stopping_ = true;
    announce();
    for (std::thread& thread : threads_) {
      thread.join();
    }
  }

  [[nodiscard]] std::size_t workers() const { return shares_.size(); }

  void run(std::size_t count, RangeTask task) noexcept {
    if (threads_.empty() || count < 2 || busy_.exchange(true)) {
      Serial::run(count, task);
      return;
    }
    divide(count);
    task_ = task;
    open_ = true;
    announce();
    work(0);
    // A thread that wakes after this finds the job closed, so a late one is never waited for.
    open_ = false;
    for (std::uint32_t inside = inside_; inside != 0; inside = inside_) {
      await_change(inside_, inside);
    }
    busy_ = false;
  }

 private:
  /// The items that one worker starts on. It gets the same ones on every call, so they tend to
  /// be in its cache; others take from them when they have run out.
  struct alignas(64) Share {
    std::atomic<std::size_t> next{0};
    std::size_t end = 0;
  };

  void divide(std::size_t count) {
    constexpr std::size_t batches_in_a_share = 8;
    batch_ = (std::max)(count / (workers() * batches_in_a_share), std::size_t{1});
    std::size_t begin = 0;
    for (std::size_t worker = 0; worker < workers(); ++worker) {
      shares_[worker].next.store(begin, std::memory_order_relaxed);
      begin += count / workers() + (worker < count % workers() ? 1 : 0);
      shares_[worker].end = begin;
    }
  }

  void work(std::size_t worker) {
    for (std::size_t turn = 0; turn < workers(); ++turn) {
      Share& share = shares_[(worker + turn) % workers()];
      for (std::size_t begin = share.next.fetch_add(batch_); begin < share.end;
           begin = share.next.fetch_add(batch_)) {
        task_(begin, (std::min)(begin + batch_, share.end), worker);
      }
    }
  }

  void serve(std::size_t worker) {
    for (std::uint32_t seen = 0;;) {
      await_change(epoch_, seen);
      seen = epoch_;
      if (stopping_) {
        return;
      }
      ++inside_;
      if (open_) {
        work(worker);
      }
      if (--inside_ == 0) {
        wake();
      }
    }
  }

  void announce() {
    ++epoch_;
    wake();
  }

  /// By a condition variable: with `atomic::wait`, the pool deadlocks under MinGW's GCC 12.
  void wake() {
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  /// Polls for some tens of microseconds before it sleeps: a step's jobs come close together.
  void await_change(const std::atomic<std::uint32_t>& word, std::uint32_t old) {
    constexpr int polls = 1 << 16;
    for (int poll = 0; poll < polls; ++poll) {
      if (word.load(std::memory_order_relaxed) != old) {
        return;
      }
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return word != old; });
  }

  std::pmr::vector<Share> shares_;
  std::pmr::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  RangeTask task_;
  std::size_t batch_ = 1;
  std::atomic<bool> busy_{false};
  std::atomic<bool> open_{false};
  std::atomic<bool> stopping_{false};
  std::atomic<std::uint32_t> epoch_{0};
  std::atomic<std::uint32_t> inside_{0};  ///< Pool threads that may be reading the job.
};

}  // namespace throng
