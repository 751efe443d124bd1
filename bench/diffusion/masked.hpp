#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include "common/bench.hpp"

namespace bench {

/// A square of noise in which one cell in ten, at random, is an absorbing wall. So are its edges.
struct Masked {
  static constexpr float diffusion = 0.2F;

  int side;
  int steps;
  float decay = 1;

  static std::vector<Masked> all() {
    return {{64, 16},   {256, 16},  {256, 16, 0.99F}, {700, 16}, {1024, 16}, {1024, 16, 0.99F},
            {2048, 16}, {4096, 16}, {256, 1},         {1024, 1}, {4096, 1}};
  }

  [[nodiscard]] std::string title() const {
    return "diffusion/masked " + std::to_string(side) + ", " + std::to_string(steps) +
           (steps == 1 ? " step" : " steps") + (decay == 1 ? "" : ", decaying");
  }

  [[nodiscard]] std::vector<std::uint8_t> walls() const {
    std::vector<std::uint8_t> mask(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
    throng::Random random(1);
    for (std::uint8_t& wall : mask) {
      wall = random.chance(0.1) ? 1 : 0;
    }
    return mask;
  }

  [[nodiscard]] std::vector<float> values() const {
    std::vector<float> noise;
    throng::Random random(2);
    for (const std::uint8_t wall : walls()) {
      noise.push_back(wall != 0 ? 0 : random.uniform<float>());
    }
    return noise;
  }

  /// Times `advance`. Starts over, off the clock, before values get tiny: that would put tiles of
  /// ours to sleep, and slow the peers down.
  void time(benchmark::State& state, const auto& reset, const auto& advance,
            const auto& total) const {
    reset();
    advance();
    state.counters["answer"] = total();
    int taken = steps;
    for (auto _ : state) {
      advance();
      taken += steps;
      if (taken >= 256) {
        state.PauseTiming();
        reset();
        taken = 0;
        state.ResumeTiming();
      }
    }
    state.counters["cells"] = {double{1} * side * side * steps,
                               benchmark::Counter::kIsIterationInvariantRate};
  }
};

}  // namespace bench
