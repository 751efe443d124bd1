#pragma once

#include <array>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace throng {

/// How far this process's shard has come.
struct SweepProgress {
  std::size_t total = 0;
  std::size_t done = 0;     ///< Resumed and failed runs included.
  std::size_t resumed = 0;  ///< Found finished at the start.
  std::size_t failed = 0;
  double seconds = 0;  ///< Since this process began.

  /// At this process's pace so far; unknown until it has finished a run.
  [[nodiscard]] std::optional<double> seconds_left() const {
    if (done == resumed) {
      return std::nullopt;
    }
    return seconds * static_cast<double>(total - done) / static_cast<double>(done - resumed);
  }

  /// Such as "120/400 runs (80 resumed, 1 failed), 0:02:10 left".
  [[nodiscard]] std::string text() const {
    std::string notes;
    for (const auto& [count, word] : {std::pair{resumed, " resumed"}, {failed, " failed"}}) {
      notes += count == 0 ? "" : (notes.empty() ? " (" : ", ") + std::to_string(count) + word;
    }
    std::array<char, 48> clock{};
    if (const auto left = seconds_left(); left && done < total) {
      const auto whole = static_cast<long long>(*left) + 1;
      std::snprintf(clock.data(), clock.size(), ", %lld:%02lld:%02lld left", whole / 3600,
                    whole / 60 % 60, whole % 60);
    }
    return std::to_string(done) + '/' + std::to_string(total) + " runs" + notes +
           (notes.empty() ? "" : ")") + clock.data();
  }
};

/// Shows progress on stderr: one changing line on a terminal, and a line every half minute in a
/// log.
class ProgressLine {
 public:
  void operator()(const SweepProgress& progress) {
    const bool terminal = isatty(2) != 0;
    const bool last = progress.done == progress.total;
    if (last || progress.seconds >= next_) {
      next_ = progress.seconds + (terminal ? 0.1 : 30);
      std::fprintf(stderr, terminal ? "\r%s\033[K%s" : "%s%s", progress.text().c_str(),
                   last || !terminal ? "\n" : "");
    }
  }

 private:
  double next_ = 0;
};

}  // namespace throng
