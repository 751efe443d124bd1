#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>

namespace throng {

struct FixedStepOptions {
  double step = 1.0 / 60;      ///< Simulated seconds in one step.
  std::int32_t max_steps = 8;  ///< The most that one frame runs; time past that is dropped.
};

/// Turns frames of any length into steps of one length.
template <class = void>
class BasicFixedStep {
 public:
  BasicFixedStep() = default;

  static Result<BasicFixedStep> create(FixedStepOptions options) {
    BasicFixedStep clock;
    clock.state_.options = options;
    THRONG_TRY(validate(options));
    return clock;
  }

  /// Adds a frame's time, and returns how many steps to run now.
  Result<int> advance(double seconds) {
    if (!std::isfinite(seconds) || seconds < 0) {
      return Error{ErrorCode::invalid_argument, "a frame cannot last ", seconds, " seconds"};
    }
    // Ten frames of a tenth of a step add up to just under 1, and must make a step.
    constexpr double tolerance = 1e-9;
    constexpr double most_owed = 0x1p62;
    const double owed = (std::min)(state_.fraction + seconds / step(), most_owed);
    const double whole = std::floor((std::max)(owed + tolerance, 0.0));
    const double due = (std::min)(whole, static_cast<double>(state_.options.max_steps));
    state_.fraction = owed - whole;
    state_.dropped_steps += whole - due;
    state_.steps += static_cast<std::uint64_t>(due);
    return static_cast<int>(due);
  }

  /// How far the frame is into the next step, in [0, 1): the weight of the newest state when
  /// drawing between the last two.
  [[nodiscard]] double alpha() const { return (std::max)(state_.fraction, 0.0); }
  [[nodiscard]] double step() const { return state_.options.step; }
  [[nodiscard]] std::uint64_t steps() const { return state_.steps; }
  /// Simulated seconds so far.
  [[nodiscard]] double time() const { return static_cast<double>(steps()) * step(); }
  /// Seconds given up because frames were too long to catch up with.
  [[nodiscard]] double dropped() const { return state_.dropped_steps * step(); }

  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, *this, memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    BasicFixedStep loaded;
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    *this = loaded;
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state_.options.step, state_.options.max_steps, state_.fraction, state_.dropped_steps,
            state_.steps);
    if constexpr (Archive::loading) {
      archive.require(validate(state_.options).ok() && state_.fraction > -1e-6 &&
                          state_.fraction < 1 && state_.dropped_steps >= 0,
                      "its clock is out of range");
    }
  }

 private:
  static constexpr SnapshotFormat format{.kind = "fixed step", .version = 1};

  static Result<> validate(FixedStepOptions options) {
    if (!std::isfinite(options.step) || options.step <= 0) {
      return Error{ErrorCode::invalid_argument, "step must be positive and finite, not ",
                   options.step};
    }
    if (options.max_steps < 1) {
      return Error{ErrorCode::invalid_argument, "max_steps must be at least 1, not ",
                   options.max_steps};
    }
    return {};
  }

  struct State {
    FixedStepOptions options;
    double fraction = 0;  ///< Of a step, still owed.
    double dropped_steps = 0;
    std::uint64_t steps = 0;
  } state_;
};
using FixedStep = BasicFixedStep<>;

}  // namespace throng
