#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include "common/replay.hpp"
#include "soccer/game.hpp"

namespace soccer {

inline void sketch_pitch(throng::Sketch& sketch, const Game& game) {
  const throng::Vec2d corner(-0.5, -0.5);
  sketch.layer(example::look("grass", {14, 62, 40}), {Game::width, Game::height},
               [](int x, int /*y*/) { return x / 5 % 2 + 4; },
               {.corner = corner, .low = 0, .smooth = false, .constant = true});
  const auto show = [&](const throng::Look& look, int layer) {
    const auto values = game.field().values(layer).value();
    const double typical = std::exp(values.max(1e-20F).log().mean());
    const auto sample = [&](int x, int y) {
      return values(2 * y, 2 * x);
    };  // a quarter of the bytes
    sketch.layer(look, {(Game::width + 1) / 2, (Game::height + 1) / 2}, sample,
                 {.corner = {-1, -1}, .cell = 2, .low = typical, .logarithmic = true});
  };
  show({.name = "red's run: balls, open space", .color = 0xD8F080, .opacity = 0.7F},
       Game::run_layer(0));
  show({.name = "red's kick: toward goals", .color = 0xFF6050, .opacity = 0.55F},
       Game::kick_layer(0));

  const throng::Look chalk = example::look("chalk", example::colors::white.faded(0.35F), {}, 0.2F);
  const Vec2f middle = Vec2f(Game::width - 1, Game::height - 1) / 2;
  sketch.line(chalk, {middle.x(), -0.5}, {middle.x(), Game::height - 0.5});
  const auto on_circle = [&](int part) {
    const double angle = part * std::numbers::pi / 16;
    return throng::Vec2d(middle.x() + 6 * std::cos(angle), middle.y() + 6 * std::sin(angle));
  };
  for (int part = 0; part < 32; ++part) {
    sketch.line(chalk, on_circle(part), on_circle(part + 1));
  }
}

inline void sketch_game(throng::Sketch& sketch, const Game& game) {
  using example::look;
  using throng::Glyph;
  const std::array teams{look("red", example::colors::red, Glyph::disc, 1.7F, 10),
                         look("blue", example::colors::blue, Glyph::disc, 1.7F, 10)};
  sketch_pitch(sketch, game);
  int id = 0;
  for (const Goal& goal : game.goals()) {
    sketch
        .place(look("goal", example::colors::white, Glyph::disc, 2 * Game::goal_radius), id++,
               goal.cell)
        .tint(teams[1 - goal.attackers].color);
  }
  for (const Player& player : game.players()) {
    sketch.agent(teams[player.team], id++, player.cell).state("resting", player.resting);
  }
  for (const Ball& ball : game.balls()) {
    sketch.agent(look("ball", example::colors::white, Glyph::disc, 1.1F), id++, ball.position)
        .state("kicks in this move", ball.move.size());
    for (std::size_t kick = 0; kick < ball.move.size(); ++kick) {
      sketch.line(look("kicks of the move", example::colors::yellow, {}, 0.16F),
                  ball.move[kick].from,
                  kick + 1 < ball.move.size() ? ball.move[kick + 1].from : ball.position);
    }
  }
  const auto [red, blue] = game.tally().score;
  sketch.plot(teams[0], red);
  sketch.plot(teams[1], blue);
  sketch.caption("red " + std::to_string(red) + " : " + std::to_string(blue) + " blue");
}

}  // namespace soccer
