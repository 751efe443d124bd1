#include "pursuit/replay.hpp"
#include <algorithm>
#include <cmath>

namespace pursuit {
namespace {

using example::look;
using throng::Glyph;

/// The scent's logarithm falls in step with the distance, so that is what the heat map shows.
void sketch_map(throng::Sketch& sketch, const throng::Scent& scent, throng::LayerStyle style) {
  const GridMap& map = scent.map();
  style.corner = {-0.5, -0.5};
  style.heat = true;
  style.smooth = false;
  sketch.layer(
      {.name = "scent", .opacity = 0.95F}, map.size(),
      [&](int x, int y) { return -scent.distance({x, y}); }, style);
  sketch.layer(look("wall", {7, 9, 15}), map.size(),
               [&](int x, int y) { return !map.open({x, y}); },
               {.corner = style.corner, .smooth = false, .constant = true});
}

}  // namespace

void replay_chase(example::App& app, Chase chase, int tick_limit, const std::string& title) {
  const auto draw = [&](throng::Sketch& sketch) {
    const throng::Scent& scent = chase.scent();
    const Vec2i size = scent.map().size();
    const float body = std::max(0.95F, static_cast<float>(size.maxCoeff()) / 80);
    sketch_map(sketch, scent, {.low = -1.0 * size.sum(), .high = 5});
    for (std::size_t ghost = 0; ghost < chase.ghost_trails().size(); ++ghost) {
      const Vec2i cell = chase.ghost_trails()[ghost].back();
      sketch.agent(look("ghost", {90, 240, 240}, Glyph::arrow, 1.3F * body, 20), ghost + 1, cell)
          .state("cells to the evader", scent.distance(cell));
    }
    sketch
        .agent(look("evader", example::colors::white, Glyph::disc, body, 20), 0,
               chase.evader_trail().back())
        .state("caught", chase.caught());
    sketch.caption(chase.caught() ? "caught" : "");
  };
  example::Replay replay(
      app, {.title = title, .up = throng::UpAxis::minus_y, .steps_per_second = 10}, draw);
  for (; replay.active() && !chase.caught() && chase.ticks() < tick_limit; replay.record()) {
    chase.tick();
  }
}

void replay_routes(example::App& app, const GridMap& map,
                   std::span<const throng::Scenario> scenarios) {
  throng::Scent scent = throng::Scent::create(map).value();
  const Vec2i goal = scenarios.back().goal;
  if (!scent.add_goal({.cell = goal})) {
    return;
  }
  scent.update();
  Trail pursuers;
  for (const throng::Scenario& scenario :
       scenarios.first(std::min<std::size_t>(scenarios.size(), 1000))) {
    pursuers.push_back(scenario.start);
  }
  const auto draw = [&](throng::Sketch& sketch) {
    const float body = std::max(0.7F, static_cast<float>(map.size().maxCoeff()) / 70);
    const auto arrived = static_cast<int>(std::ranges::count(pursuers, goal));
    sketch_map(sketch, scent, {.constant = true});
    sketch.place(look("target", example::colors::green, Glyph::disc, 2 * body), 0, goal, arrived,
                 static_cast<int>(pursuers.size()));
    sketch.plot(look("arrived", example::colors::green), arrived);
    for (std::size_t pursuer = 0; pursuer < pursuers.size(); ++pursuer) {
      sketch
          .agent(look("pursuer", {90, 240, 240}, Glyph::arrow, body, 8), pursuer, pursuers[pursuer])
          .state("cells to go", scent.distance(pursuers[pursuer]));
    }
  };
  example::Replay replay(app, {.title = "One scent, many routes", .up = throng::UpAxis::minus_y},
                         draw);
  for (Trail before; replay.active() && before != pursuers; replay.record()) {
    before = pursuers;
    for (Vec2i& cell : pursuers) {
      cell = map.open(cell) ? scent.uphill(cell).value().to : cell;
    }
  }
}

}  // namespace pursuit
