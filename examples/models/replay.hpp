#pragma once

#include "common/replay.hpp"
#include "models/outcomes.hpp"

namespace example {

inline Color color_of_heading(const throng::Vec2f& heading) {
  return colors::teal.toward(colors::pink, (1 + heading.x()) / 2)
      .toward(colors::yellow, (1 + heading.y()) / 3);
}

void sketch_flock(throng::Sketch& sketch, const auto& sky) {
  for (const auto bird : sky.template agents<flocking::Bird>()) {
    sketch
        .agent(look("bird", colors::teal, throng::Glyph::arrow, sky.domain().high().x() / 50, 6),
               bird.id(), sky.position(bird))
        .heading(bird->velocity)
        .tint(rgb(color_of_heading(bird->velocity)))
        .state("sight", bird->sight);
  }
  sketch.plot(look("alignment", colors::yellow), flocking::alignment(sky));
}

void sketch_city(throng::Sketch& sketch, const auto& city) {
  const auto draw = [&](const auto& agents, std::string_view name, Color color) {
    for (const auto agent : agents) {
      sketch.agent({.name = name,
                    .color = rgb(color),
                    .glyph = throng::Glyph::cube,
                    .size = 0.9F,
                    .glides = false},
                   agent.id(), city.position(agent));
    }
  };
  draw(city.template agents<schelling::Red>(), "red", colors::red);
  draw(city.template agents<schelling::Blue>(), "blue", colors::blue);
}

void sketch_meadow(throng::Sketch& sketch, const auto& meadow, int side) {
  Eigen::ArrayXXi grown = Eigen::ArrayXXi::Zero(side, side);
  for (const auto grass : meadow.template agents<wolf_sheep::Grass>()) {
    grown(meadow.position(grass).y(), meadow.position(grass).x()) = grass->wait == 0 ? 1 : 0;
  }
  sketch.layer(look("grass", colors::green.faded(0.45F)), grown,
               {.corner = {-0.5, -0.5}, .low = 0, .high = 1, .smooth = false});
  const auto draw = [&](const auto& animals, const throng::Look& look) {
    int count = 0;
    for (const auto animal : animals) {
      sketch.agent(look, animal.id(), meadow.position(animal)).state("energy", animal->energy);
      ++count;
    }
    sketch.plot(look, count);
  };
  draw(meadow.template agents<wolf_sheep::Sheep>(),
       look("sheep", colors::white, throng::Glyph::disc, 0.8F));
  draw(meadow.template agents<wolf_sheep::Wolf>(),
       look("wolves", colors::red, throng::Glyph::diamond, 1));
}

}  // namespace example
