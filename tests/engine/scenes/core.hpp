#pragma once

#include <throng/core/context.hpp>
#include <throng/core/fixed_step.hpp>

namespace engine {

/// Frames of uneven length, some too long to catch up with.
struct Frames {
  throng::FixedStep model = *throng::FixedStep::create({.step = 0.01, .max_steps = 3});

  explicit Frames(const throng::Context& /*context*/) {}

  throng::Result<> step(int number) {
    THRONG_TRY(model.advance(0.0071 * (number % 9)));
    return {};
  }
};

}  // namespace engine
