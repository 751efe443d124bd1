#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace throng {

/// How much one call may do before it stops, to go on at the next call. The default has no limit.
/// A unit is about one pass of an inner loop: a few nanoseconds.
class Budget {
 public:
  Budget() = default;

  [[nodiscard]] static Budget units(std::uint64_t count) { return {count, forever}; }
  [[nodiscard]] static Budget time(std::chrono::duration<double> span) {
    return {UINT64_MAX, span.count()};
  }

  [[nodiscard]] bool unlimited() const { return units_ == UINT64_MAX && !timed(); }

 private:
  friend class Meter;
  static constexpr double forever = std::numeric_limits<double>::infinity();

  Budget(std::uint64_t count, double seconds) : units_(count), seconds_(seconds) {}
  [[nodiscard]] bool timed() const { return seconds_ != forever; }

  std::uint64_t units_ = UINT64_MAX;
  double seconds_ = forever;
};

/// What a budgeted call did. Giving the same call `Budget::units(units)` repeats it exactly.
struct Progress {
  bool done = true;
  std::uint64_t units = 0;
};

/// Spends a budget during one call: `while (work_remains() && meter.allow(cost)) do_a_piece();`
class Meter {
 public:
  explicit Meter(Budget budget = {}) : budget_(budget) {
    if (budget_.timed()) {
      start_ = Clock::now();
    }
  }

  /// Asks to do one more piece, and pays for it (at least one unit). The first piece is always
  /// allowed, so work ends under any budget. After one refusal, all are refused.
  [[nodiscard]] bool allow(std::uint64_t units = 1) {
    if (started_ && (spent_ >= budget_.units_ || out_of_time())) {
      budget_.units_ = 0;
      return false;
    }
    started_ = true;
    charge(units == 0 ? 1 : units);
    return true;
  }

  /// Pays for work whose cost is known only afterwards.
  void charge(std::uint64_t units) { spent_ += units; }

  [[nodiscard]] std::uint64_t spent() const { return spent_; }
  [[nodiscard]] Progress progress(bool done) const { return {.done = done, .units = spent_}; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::uint64_t units_between_readings = 512;

  bool out_of_time() {
    if (!budget_.timed() || spent_ < next_reading_) {
      return false;
    }
    next_reading_ = spent_ + units_between_readings;
    return !(std::chrono::duration<double>(Clock::now() - start_).count() < budget_.seconds_);
  }

  Budget budget_;
  Clock::time_point start_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_reading_ = 0;
  bool started_ = false;
};

}  // namespace throng
