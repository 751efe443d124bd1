#pragma once

#include <cmath>
#include <string>
#include "common/replay.hpp"
#include "sims/draw.hpp"

namespace sims {

/// Each need's layer in its color, on a scale of logarithms, and the furniture that serves it.
inline void sketch_house(throng::Sketch& sketch, const Household& household) {
  const Vec2i size = household.air().size();
  const throng::Vec2d corner(-0.5, -0.5);
  for (std::size_t need = 0; need < needs.size(); ++need) {
    const auto layer = household.air().values(Household::layer_of(need, 0)).value();
    throng::Look look = example::look(needs[need].name, need_colors[need].faded(0.6F));
    look.hidden = need == company;
    sketch.layer(look, layer,
                 {.corner = corner, .low = layer.maxCoeff() * 1e-4, .logarithmic = true});
  }
  sketch.layer(example::look("wall", example::colors::slate), size,
               [](int x, int y) { return Household::plan({x, y}) == '#'; },
               {.corner = corner, .smooth = false, .constant = true});
  for (int index = 0; index < size.prod(); ++index) {
    const Vec2i cell(index % size.x(), index / size.x());
    const auto need = static_cast<std::size_t>(
        std::ranges::find(needs, Household::plan(cell), &Need::furniture) - needs.begin());
    if (need != nothing) {
      const auto users = std::ranges::count(household.sims(), cell, &Sim::cell);
      sketch
          .place(example::look(needs[need].name, need_colors[need], throng::Glyph::cube, 1.3F),
                 index, cell, static_cast<int>(users), 1)
          .state("name", needs[need].name);
    }
  }
}

inline void sketch_household(throng::Sketch& sketch, const Household& household) {
  sketch_house(sketch, household);
  for (std::size_t who = 0; who < household.sims().size(); ++who) {
    const Sim& sim = household.sims()[who];
    auto mark = sketch
                    .agent(example::look("sim", example::colors::white, throng::Glyph::disc, 0.85F),
                           who + 1, sim.cell)
                    .state("wants", sim.wants == nothing ? "nothing" : needs[sim.wants].name);
    for (std::size_t need = 0; need < needs.size(); ++need) {
      mark.state(needs[need].name, sim.levels[need]);
    }
    if (sim.wants != nothing) {
      sketch.interaction(
          example::look("wants " + std::string(needs[sim.wants].name), need_colors[sim.wants]),
          who + 1, who + 1);
    }
    for (std::size_t step = 1; step < sim.walk.size(); ++step) {
      sketch.line(example::look("walk", example::colors::white.faded(0.5F), {}, 0.12F),
                  sim.walk[step - 1], sim.walk[step]);
    }
  }
  for (std::size_t need = 0; need < 3; ++need) {
    sketch.plot(example::look("sim 1: " + std::string(needs[need].name), need_colors[need]),
                household.sims()[0].levels[need]);
  }
}

}  // namespace sims
