#pragma once

#include <algorithm>
#include <cstddef>
#include <omp.h>
#include <throng/core/executor.hpp>

namespace throng {

/// An executor on OpenMP's threads.
class OpenMpExecutor {
 public:
  explicit OpenMpExecutor(int threads = omp_get_max_threads()) : threads_((std::max)(threads, 1)) {}

  [[nodiscard]] std::size_t workers() const { return static_cast<std::size_t>(threads_); }

  void run(std::size_t count, RangeTask task) const {
    const std::size_t batch = count / (8 * workers()) + 1;
    const auto batches = static_cast<int>((count + batch - 1) / batch);
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (int index = 0; index < batches; ++index) {
      const std::size_t begin = static_cast<std::size_t>(index) * batch;
      task(begin, (std::min)(begin + batch, count), static_cast<std::size_t>(omp_get_thread_num()));
    }
  }

 private:
  int threads_;
};

}  // namespace throng
