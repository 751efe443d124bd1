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

  explicit Reaction(const throng::Context& context)
      : model(*Field::create({.size = {67, 45}}, context)) {
    model.assign(*model.values(0) + 1, 0).value();
    model.set_wall({20, 20}).value();
    model.set_lambda({22, 20}, 0.5).value();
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

  static throng::GridMap ruins() {
    auto map = *throng::GridMap::create({70, 40});
    throng::Random random(6);
    for (auto& wall : map.walls().subspan(70)) {
      wall = random.chance(0.2) ? 1 : 0;
    }
    return map;
  }

  explicit Hunt(const throng::Context& context)
      : model(*throng::Scent::create(ruins(), {}, context)) {
    model.set_cost({30, 0}, 5).value();
  }

  throng::Result<> step(int number) {
    model.update();
    model.step();
    model.clear_goals();
    THRONG_TRY(model.add_goal({.cell = {number % 10 * 7, 0}}));
    model.update(throng::Budget::units(500));
    return {};
  }
};

}  // namespace engine
