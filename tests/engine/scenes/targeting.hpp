#pragma once

#include <vector>
#include <throng/behavior.hpp>
#include <throng/core/random.hpp>
#include <throng/targeting.hpp>

namespace engine {

/// The engine walks the citizens, from its own array. Some change their minds in every step.
struct Town {
  throng::Targeting model;
  throng::ActivityId heal = *model.add_activity("heal", throng::MedicalTreatment{});
  throng::ActivityId work = *model.add_activity("work", throng::PersistentAssignment{});
  std::vector<throng::Vec2f> positions;

  Town(const throng::Context& context, int scale)
      : model(context), positions(200 * static_cast<std::size_t>(scale)) {
    const auto engineer = model.label("Engineer");
    throng::Random random(3);
    for (int place = 0; place < 24 * scale; ++place) {
      model
          .add_poi({.activity = place % 4 == 0 ? heal : work,
                    .position = anywhere(random),
                    .spaces = {{.min = place % 2, .max = 2, .required = {engineer}}, {.max = 6}}})
          .value();
    }
    for (std::uint64_t handle = 0; handle < positions.size(); ++handle) {
      const auto agent = *model.add_agent({.preferences = {work}, .handle = handle});
      model.set_label(agent, engineer, handle % 5 == 0).value();
    }
  }

  static throng::Vec2f anywhere(throng::Random& random) {
    return random.in_box(throng::Vec2f{0, 0}, throng::Vec2f{100, 100});
  }

  throng::Result<> step(int number) {
    THRONG_TRY(model.update());
    throng::Random random(4, static_cast<std::uint64_t>(number % 5));
    for (std::size_t index = 0; index < positions.size(); ++index) {
      positions[index] = anywhere(random);
      THRONG_TRY(model.prefer(model.agent_at(index), heal, random.chance(0.2)));
    }
    THRONG_TRY(model.set_positions(positions));
    THRONG_TRY(model.update(throng::Budget::units(300)));
    return {};
  }
};

struct Guards {
  throng::Behavior<std::int32_t, float> model;
  std::vector<throng::MindId> minds;

  explicit Guards(const throng::Context& context) : model({}, context) {
    using namespace throng::bt;
    model.add_condition("cold", [](const auto& turn) { return turn.perception() < 0.3F; }).value();
    model.add_action("shelter", [](auto&) { return throng::Outcome::running; }).value();
    model.add_action("patrol", [](auto& turn) { ++turn.state(); }).value();
    const auto tree =
        *model.define("guard", reactive_fallback({sequence({condition("cold"), action("shelter")}),
                                                  repeat(sequence({action("patrol"), wait(2)}))}));
    while (minds.size() < 100) {
      minds.push_back(*model.add(tree));
    }
  }

  throng::Result<> step(int number) {
    throng::Random random(5, static_cast<std::uint64_t>(number % 10));
    for (int changed = 0; changed < 20; ++changed) {
      const auto mind = minds[random.below(minds.size())];
      THRONG_TRY(model.perceive(mind, random.uniform<float>()));
    }
    THRONG_TRY(model.tick(1, throng::Budget::units(400)));
    return {};
  }
};

}  // namespace engine
