#pragma once

#include <throng/core/random.hpp>
#include <throng/diffusion.hpp>

namespace engine {

/// A user's own cell rule, full of products that a compiler could fuse.
struct Spots {
  static constexpr std::size_t layers = 2;

  THRONG_CELL void operator()(auto& u, auto& v) const {
    const auto reaction = u.value * v.value * v.value;
    u.next = u.value + u.flow + u.dt * (0.03F * (1.0F - u.value) - reaction);
    v.next = v.value + v.flow + v.dt * (reaction - 0.092F * v.value);
  }
};

struct Reaction {
  using Field = throng::Field<float, throng::Square4, Spots>;
  Field model;

  Reaction(const throng::Context& context, int scale)
      : model(*Field::create({.size = {67 * scale, 45 * scale}}, context)) {
    model.assign(*model.values(0) + 1, 0).value();
    model.set_wall({20, 20}).value();
    model.set_lambda({22, 20}, 0.5).value();
    for (int x = 80; x < 67 * scale; x += 16) {  // or the rest of a large field would sleep
      for (int y = 0; y < 45 * scale; y += 16) {
        model.pin({x, y}, 0.5, 1).value();
      }
    }
  }

  throng::Result<> step(int number) {
    model.step(3);
    THRONG_TRY(model.set({10 + number % 10 * 5, 21}, 0.5, 1));
    model.step(3, throng::Budget::units(100));
    return {};
  }
};

struct Hunt {
  throng::Scent model;
  int steps_a_tick;

  static throng::GridMap ruins(int scale) {
    auto map = *throng::GridMap::create({70 * scale, 40 * scale});
    throng::Random random(6);
    for (auto& wall : map.walls().subspan(70 * static_cast<std::size_t>(scale))) {
      wall = random.chance(0.2) ? 1 : 0;
    }
    return map;
  }

  Hunt(const throng::Context& context, int scale)
      : model(*throng::Scent::create(ruins(scale), {}, context)), steps_a_tick(scale) {
    model.set_cost({30, 0}, 5).value();
  }

  throng::Result<> step(int number) {
    model.update();
    model.step(steps_a_tick);
    model.clear_goals();
    THRONG_TRY(model.add_goal({.cell = {number % 10 * 7, 0}}));
    model.update(throng::Budget::units(500));
    return {};
  }
};

}  // namespace engine
