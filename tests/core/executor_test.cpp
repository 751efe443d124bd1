#include <atomic>
#include <thread>
#include <throng/core/thread_pool.hpp>
#include "support/executor_audit.hpp"

namespace {

TEST_CASE("every executor covers each item once, in whole grains, with distinct workers") {
  for (const auto& context : test::contexts()) {
    test::audit_executor(context.executor);
  }
}

TEST_CASE("a pool really runs two ranges at once") {
  throng::ThreadPool pool(2);
  std::atomic<int> arrived = 0;
  std::array<std::thread::id, 2> threads;
  pool.run(2, [&](auto begin, auto, auto) {
    threads.at(begin) = std::this_thread::get_id();
    for (++arrived; arrived < 2;) {
      std::this_thread::yield();
    }
  });
  CHECK(threads[0] != threads[1]);
}

TEST_CASE("small work stays on the calling thread") {
  struct Refusing {
    int calls = 0;
    static std::size_t workers() { return 8; }
    void run(std::size_t /*count*/, throng::RangeTask /*task*/) { ++calls; }
  } executor;
  std::size_t done = 0;
  throng::parallel_for(executor, 100, 100,
                       [&](auto begin, auto end, auto) { done += end - begin; });
  CHECK(done == 100);
  CHECK(executor.calls == 0);
}

TEST_CASE("a pool takes nested calls and calls from two threads, without allocating") {
  throng::ThreadPool pool(3);
  std::atomic<std::size_t> total = 0;
  const auto add = [&](auto begin, auto end, auto) { total += end - begin; };
  const auto work = [&] {
    for (int round = 0; round < 500; ++round) {
      pool.run(4, [&](auto begin, auto end, auto) { pool.run(5 * (end - begin), add); });
    }
  };
  std::thread other(work);
  const auto before = test::heap_allocations();
  work();
  other.join();
  CHECK(test::heap_allocations() == before);
  CHECK(total == 2 * 500 * 20);
}

}  // namespace
