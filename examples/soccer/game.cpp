#include "soccer/game.hpp"
#include <algorithm>
#include <throng/diffusion/influence.hpp>

namespace soccer {
namespace {

constexpr float space_emission = 1;
constexpr float ball_emission = 600;
constexpr float teammate_lambda = 1.3F;  ///< In the kick layer.
constexpr float opponent_lambda = 0.9F;  ///< In the run layer, so that players get free.
constexpr float shortest_pass = 5;
constexpr double kick_range = 18;
constexpr int ball_speed = 3;  ///< Cells in a tick; a player runs at most one.

}  // namespace

Game::Game(const Rules& rules, std::uint64_t seed, const throng::Context& context)
    : rules_(rules),
      random_(seed),
      field_(
          throng::Field<>::create(
              {.size = {width, height}, .layers = 4, .each = {.diffusion = 0.24, .decay = 0.999}},
              context)
              .value()) {
  for (std::size_t team = 0; team < 2; ++team) {
    for (int cell = 0; cell < width * height; ++cell) {
      field_.set_emission({cell % width, cell / width}, space_emission, run_layer(team)).value();
    }
    for (int goal = 0; goal < rules.goals; ++goal) {
      const Vec2i cell(team == 0 ? width - 1 : 0, height * (2 * goal + 1) / (2 * rules.goals));
      goals_.push_back({team, cell});
      field_.pin(cell, 1, kick_layer(team)).value();
    }
    for (int player = 0; player < rules.players; ++player) {
      const int x = random_.below(width / 2);
      players_.push_back({team, {team == 0 ? x : width - 1 - x, random_.below(height)}});
    }
  }
  while (std::ssize(balls_) < rules.balls) {
    balls_.push_back(new_ball());
  }
  field_.step(1000);
}

std::optional<Ball> Game::tick() {
  mark_field(true);
  field_.step(64);
  mark_field(false);
  for (Player& player : players_) {
    run(player);
  }
  std::optional<Ball> scored;
  for (Ball& ball : balls_) {
    for (int cell = 0; cell < ball_speed; ++cell) {
      touch(ball);
      const Vec2f rest = ball.target - ball.position;
      ball.position += throng::length(rest) > 1 ? throng::normalized(rest) : rest;
      if (scores(ball)) {
        scored = std::exchange(ball, new_ball());
      }
    }
  }
  return scored;
}

/// Puts the balls and the players into the field, or takes them out.
void Game::mark_field(bool present) {
  for (const Ball& ball : balls_) {
    for (std::size_t team = 0; team < 2; ++team) {
      field_.set_emission(ball.cell(), present ? ball_emission : space_emission, run_layer(team))
          .value();
    }
  }
  for (const Player& player : players_) {
    const auto set = [&](int layer, float lambda) {
      field_.set_lambda(player.cell, present && rules_.collaborate ? lambda : 1, layer).value();
    };
    set(run_layer(player.team), 0);
    set(run_layer(1 - player.team), opponent_lambda);
    set(kick_layer(player.team), teammate_lambda);
    set(kick_layer(1 - player.team), 0);
  }
}

void Game::run(Player& player) {
  player.resting = std::max(player.resting - 1, 0);
  const Vec2i to = throng::best_cell(field_, player.cell, 1.5, run_layer(player.team))->cell;
  if (random_.chance(0.7) && std::ranges::count(players_, to, &Player::cell) == 0) {
    player.cell = to;
  }
}

/// One of the players who can reach the ball kicks it.
void Game::touch(Ball& ball) {
  const std::size_t first = random_.below(players_.size());
  for (std::size_t turn = 0; turn < players_.size(); ++turn) {
    const std::size_t who = (first + turn) % players_.size();
    Player& player = players_[who];
    if (player.resting > 0 || (player.cell - ball.cell()).cwiseAbs().maxCoeff() > 1) {
      continue;
    }
    if (!ball.move.empty() && players_[ball.move.back().player].team != player.team) {
      ball.move.clear();
    }
    if (!ball.move.empty() && ball.move.back().player != who &&
        throng::length(ball.position - ball.move.back().from) >= shortest_pass) {
      ++tally_.passes;
    }
    ++tally_.kicks;
    ball.move.push_back({who, ball.position});
    const auto best = throng::best_cell(field_, ball.cell(), kick_range, kick_layer(player.team));
    ball.target = best->cell.cast<float>();
    player.resting = 4;
    return;
  }
}

bool Game::scores(const Ball& ball) {
  const auto goal = std::ranges::find_if(goals_, [&](const Goal& one) {
    return throng::length(one.cell.cast<float>() - ball.position) < goal_radius;
  });
  if (goal != goals_.end()) {
    ++tally_.score[goal->attackers];
  }
  return goal != goals_.end();
}

Ball Game::new_ball() {
  const Vec2f spot(width / 2, random_.below(height));
  return {spot, spot, {}};
}

double Game::spread() const {
  double sum = 0;
  for (const Player& player : players_) {
    double nearest = width;
    for (const Player& other : players_) {
      if (&other != &player && other.team == player.team) {
        nearest = std::min(nearest, throng::length((other.cell - player.cell).cast<double>()));
      }
    }
    sum += nearest;
  }
  return sum / static_cast<double>(players_.size());
}

}  // namespace soccer
