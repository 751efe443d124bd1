#pragma once

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <throng/core/result.hpp>
#include <throng/core/text.hpp>

namespace throng {

/// One process's part of a sweep: every `count`-th run, starting at `index`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  [[nodiscard]] bool holds(std::size_t run) const { return run % count == index; }
};

/// This task's shard of a Slurm job array, or the whole sweep outside one. The array may start
/// anywhere and have any step (`--array=1-8`, `--array=0-30:10`), but no gaps.
inline Result<Shard> slurm_shard() {
  if (std::getenv("SLURM_ARRAY_TASK_ID") == nullptr) {
    return Shard{};
  }
  const auto read = [](const char* name) {
    const char* text = std::getenv(name);
    return detail::parse_number<std::size_t>(text == nullptr ? "" : text);
  };
  const auto task = read("SLURM_ARRAY_TASK_ID");
  const auto first = read("SLURM_ARRAY_TASK_MIN");
  const auto last = read("SLURM_ARRAY_TASK_MAX");
  const auto count = read("SLURM_ARRAY_TASK_COUNT");
  if (!task || !first || !last || !count || *count == 0 || *task < *first || *task > *last) {
    return Error{ErrorCode::invalid_argument,
                 "SLURM_ARRAY_TASK_ID, _MIN, _MAX and _COUNT do not describe a task of an array"};
  }
  const std::size_t step = read("SLURM_ARRAY_TASK_STEP").value_or(1);
  if (step == 0 || *first + (*count - 1) * step != *last || (*task - *first) % step != 0) {
    return Error{ErrorCode::invalid_argument,
                 "the job array's ",
                 *count,
                 " tasks from ",
                 *first,
                 " to ",
                 *last,
                 " have gaps: submit a whole range, since finished runs are skipped anyway"};
  }
  return Shard{(*task - *first) / step, *count};
}

}  // namespace throng
