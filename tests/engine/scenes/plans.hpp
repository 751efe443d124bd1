#pragma once

#include <array>
#include <cstdint>
#include <throng/behavior/plans.hpp>
#include <throng/core/random.hpp>

namespace engine {

/// Queues that fill, run and are cut short. A step ends with news that is not yet published.
struct Errands {
  throng::Plans<std::int32_t> model;
  std::array<throng::PlanId, 8> plans;

  explicit Errands(const throng::Context& context) : model(context) {
    for (auto& plan : plans) {
      plan = model.add(100 + model.size());
    }
    model.remove(model.add()).value();
  }

  throng::Result<> step(int number) {
    model.publish();
    throng::Random random(9, static_cast<std::uint64_t>(number % 10));
    for (const throng::PlanId plan : plans) {
      if (const auto running = model.running(plan); running && random.chance(0.4)) {
        THRONG_TRY(model.finish(running->ticket));
      }
      THRONG_TRY(random.chance(0.3) || number % 10 == 9 ? model.abort(plan)
                                                        : model.push(plan, number));
    }
    return {};
  }
};

}  // namespace engine
