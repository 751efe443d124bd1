#pragma once

#include <algorithm>
#include <atomic>
#include <vector>
#include <throng/core/executor.hpp>
#include "support/support.hpp"

namespace test {

/// Checks that it covers each item once, in whole grains, and never shares a worker number.
inline void audit_executor(throng::ExecutorRef executor) {
  for (const std::size_t count : {0U, 1U, 7U, 8U, 1000U, 100'003U}) {
    std::vector<int> visits(count);
    std::vector<std::atomic<int>> inside(executor.workers());
    std::atomic<int> faults = 0;
    parallel_for(executor, count, 7, [&](auto begin, auto end, auto worker) {
      faults += ++inside.at(worker) != 1 || begin % 7 != 0 || begin >= end ? 1 : 0;
      for (auto item = begin; item < end; ++item) {
        ++visits.at(item);
      }
      --inside[worker];
    });
    CHECK(faults == 0);
    CHECK(std::ranges::count(visits, 1) == count);
  }
}

}  // namespace test
