#pragma once

#include <cstdint>
#include <string_view>
#include <throng/interaction.hpp>
#include "entities.hpp"
#include "together.hpp"

namespace engine {

struct Wolf {
  static constexpr std::string_view name = "Wolf";
  std::int32_t meals = 0;
  void serialize(auto& archive) { archive(meals); }
};

struct Sheep {
  static constexpr std::string_view name = "Sheep";
};

/// A lamb takes the place, and the entity, of each sheep that is eaten.
struct Eat {
  static constexpr std::string_view name = "Eat";
  static constexpr bool exclusive = true;
  static void perform(throng::Agent<Wolf> wolf, throng::Agent<Sheep> sheep, auto& step) {
    ++wolf->meals;
    step.kill(sheep);
    step.spawn(step.random().in_box(throng::Vec2f(0, 0), throng::Vec2f(60, 40)), Sheep{},
               step.host(sheep));
  }
};

struct Roam {
  static constexpr std::string_view name = "Roam";
  static constexpr bool source_only = true;
  static void perform(auto /*agent*/, auto& step) {
    step.move_by(step.random().template direction<float, 2>());
  }
};

using Meadow = throng::World<throng::Families<Wolf, Sheep>, throng::Interactions<Eat, Roam>,
                             throng::Simultaneous>;

/// Interactions move the agents.
struct Pasture {
  Meadow model;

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

/// The engine moves every agent, and follows births and deaths by their handles.
struct Stampede {
  static constexpr std::size_t animals = 9000;

  Meadow world;
  Entities<throng::EntityId, throng::Vec2f> entities{animals};
  Together<Meadow, decltype(entities)> model{world, entities};

  explicit Stampede(const throng::Context& context)
      : world({.seed = 7, .domain = *throng::Domain<2>::periodic({0, 0}, {60, 40})}, context) {
    world.matrix().load("Wolf Eat 10 Sheep 0.05 NEAREST").value();
    world.reserve<Sheep>(animals);
    throng::Random random(11);
    for (std::size_t entity = 0; entity < animals; ++entity) {
      const auto place = random.in_box(throng::Vec2f(0, 0), throng::Vec2f(60, 40));
      entities.positions[entity] = place;
      entities.ids[entity] = *(entity % 2 == 0 ? world.spawn<Wolf>(place, {}, entity)
                                               : world.spawn<Sheep>(place, {}, entity));
    }
  }

  throng::Result<> step(int /*number*/) {
    for (std::size_t entity = 0; entity < animals; ++entity) {
      entities.positions[entity][static_cast<int>(entity % 2)] += 0.125F;
    }
    THRONG_TRY(world.set_positions(entities.ids, entities.positions));
    THRONG_TRY(world.step());
    for (const throng::LifeEvent& death : world.deaths()) {
      entities.ids[static_cast<std::size_t>(death.host)] = {};
    }
    for (const throng::LifeEvent& birth : world.births()) {
      const auto entity = static_cast<std::size_t>(birth.host);
      entities.ids[entity] = birth.id;
      entities.positions[entity] = *world.position(birth.id);
    }
    return {};
  }
};

}  // namespace engine
