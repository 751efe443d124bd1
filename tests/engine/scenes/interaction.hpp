#pragma once

#include <cstdint>
#include <string_view>
#include <throng/interaction.hpp>

namespace engine {

struct Wolf {
  static constexpr std::string_view name = "Wolf";
  std::int32_t meals = 0;
  void serialize(auto& archive) { archive(meals); }
};

struct Sheep {
  static constexpr std::string_view name = "Sheep";
};

/// A lamb takes the place of each sheep that is eaten.
struct Eat {
  static constexpr std::string_view name = "Eat";
  static constexpr bool exclusive = true;
  static void perform(throng::Agent<Wolf> wolf, throng::Agent<Sheep> sheep, auto& step) {
    ++wolf->meals;
    step.kill(sheep);
    step.spawn(step.random().in_box(throng::Vec2f(0, 0), throng::Vec2f(60, 40)), Sheep{});
  }
};

struct Roam {
  static constexpr std::string_view name = "Roam";
  static constexpr bool source_only = true;
  static void perform(auto /*agent*/, auto& step) {
    step.move_by(step.random().template direction<float, 2>());
  }
};

struct Pasture {
  throng::World<throng::Families<Wolf, Sheep>, throng::Interactions<Eat, Roam>,
                throng::Simultaneous>
      model;

  explicit Pasture(const throng::Context& context)
      : model({.seed = 7, .domain = *throng::Domain<2>::periodic({0, 0}, {60, 40})}, context) {
    model.matrix().load("Wolf Eat 10 Sheep 0.5\nWolf Roam 0\nSheep Roam 0").value();
    model.reserve<Sheep>(1000);
    throng::Random random(8);
    for (int agent = 0; agent < 900; ++agent) {
      const auto place = random.in_box(throng::Vec2f(0, 0), throng::Vec2f(60, 40));
      (agent % 3 == 0 ? model.spawn<Wolf>(place) : model.spawn<Sheep>(place)).value();
    }
  }

  throng::Result<> step(int /*number*/) { return model.step(); }
};

}  // namespace engine
