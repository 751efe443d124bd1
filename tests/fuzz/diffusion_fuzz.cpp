// A snapshot can owe any number of steps, so every step here has a budget.

#include <array>
#include <throng/diffusion/field.hpp>
#include <throng/diffusion/scent.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

throng::Budget slice_for(int number) { return throng::Budget::units(number % 2 == 0 ? 300 : 1); }

template <class Field>
struct Smoke {
  using Cell = typename Field::Cell;

  Field model;

  explicit Smoke(const throng::Context& context)
      : model(*Field::create({.size = Cell::Constant(Field::dim == 2 ? 4 : 2),
                              .edges = {throng::Edge::wrap, throng::Edge::absorb},
                              .layers = 2},
                             context)) {
    model.set_wall(Cell::Ones()).value();
    model.pin(Cell::Zero(), 2, 1).value();
  }

  throng::Result<> step(int number) {
    model.step(number % 2 == 0 ? 1 : 20, slice_for(number));
    const Cell cell = Cell::Unit(number % 2);
    attempt(model.set_emission(cell, 1), model.set_lambda(cell, 0.5, 1), model.value(cell));
    attempt(model.set_wall(Cell::Ones(), throng::Wall::absorb));
    return {};
  }
};

struct Trail {
  throng::Scent model;
  throng::ScentGoalId goal = *model.add_goal({.cell = {4, 3}, .strength = 1});

  explicit Trail(const throng::Context& context)
      : model(*throng::Scent::create(*throng::GridMap::create({5, 4}), {}, context)) {
    model.set_wall({2, 2}).value();
  }

  throng::Result<> step(int number) {
    number % 4 == 3 ? model.step(20, slice_for(number)) : model.update(slice_for(number));
    std::array<throng::Vec2i, 2> climbers{{{0, 0}, {1, 3}}};
    attempt(model.advance(climbers), model.trace({0, 1}, [](const throng::Vec2i&) {}));
    attempt(model.move_goal(goal, {4 - number % 3, 3}), model.set_cost({1, 1}, 1 + number % 3));
    if (number % 5 == 1) {
      attempt(model.set_cover(climbers), model.add_goal({.cell = {3, 0}, .emitting = true}));
    } else if (number == 2) {
      attempt(model.remove_goal(goal), model.set_wall({0, 2}));
    }
    return {};
  }
};

const Listed diffusion(
    "diffusion",
    snapshots_of({engine::scene_of<Smoke<throng::Field<>>>("square"),
                  engine::scene_of<Smoke<throng::Field<double, throng::Cube6>>>("cube"),
                  engine::scene_of<Trail>("scent")}));

}  // namespace
}  // namespace fuzz
