#include "soccer/draw.hpp"
#include <cmath>

namespace soccer {
namespace {

using example::Color;
using example::Picture;
using example::Spot;
namespace colors = example::colors;

constexpr int scale = 9;
constexpr std::array team_colors{colors::red, colors::blue};

Spot spot_of(const auto& place) {
  return {(static_cast<float>(place.x()) + 0.5F) * scale,
          (static_cast<float>(place.y()) + 0.5F) * scale};
}

/// A layer on a logarithmic scale, as grass.
void draw_layer(Picture& pitch, const throng::Field<>::View& layer) {
  const throng::Field<>::Array levels = layer.max(1e-20F).log();
  const float high = levels.maxCoeff();
  const float range = 1.6F * (high - levels.mean()) + 1e-6F;
  for (int y = 0; y < Game::height; ++y) {
    for (int x = 0; x < Game::width; ++x) {
      const Color grass = Color{150, 214, 120}.toward({8, 34, 26}, (high - levels(y, x)) / range);
      pitch.box({x * scale, y * scale}, {(x + 1) * scale, (y + 1) * scale}, grass);
    }
  }
}

Picture draw_pitch(const Moment& moment, int layer) {
  const Game& game = moment.game;
  Picture pitch(Game::width * scale, Game::height * scale);
  draw_layer(pitch, game.field().values(layer).value());
  const Color chalk = colors::white.faded(0.3F);
  pitch.line({pitch.width() / 2, 0}, {pitch.width() / 2, pitch.height()}, chalk, 2);
  pitch.ring({pitch.width() / 2, pitch.height() / 2}, 6 * scale, chalk, 2);
  for (const Goal& goal : game.goals()) {
    pitch.ring(spot_of(goal.cell), Game::goal_radius * scale, team_colors[1 - goal.attackers], 4);
  }
  if (moment.goal) {
    const auto& move = moment.goal->move;
    for (std::size_t kick = 0; kick < move.size(); ++kick) {
      const Vec2f to = kick + 1 < move.size() ? move[kick + 1].from : moment.goal->position;
      pitch.line(spot_of(move[kick].from), spot_of(to), colors::yellow, 2.5F);
      pitch.disc(spot_of(move[kick].from), 5, colors::yellow);
    }
  }
  const auto token = [&](const Spot& spot, float radius, Color color) {
    pitch.disc(spot, radius + 1.5F, colors::night);
    pitch.disc(spot, radius, color);
  };
  for (const Player& player : game.players()) {
    token(spot_of(player.cell), 7, team_colors[player.team]);
  }
  for (const Ball& ball : game.balls()) {
    token(spot_of(ball.position), 4.5F, colors::white);
  }
  return pitch;
}

}  // namespace

Picture draw(const Moment& together, const Moment& alone) {
  constexpr int right = 40 + Game::width * scale;
  constexpr int row_height = 46 + Game::height * scale;
  Picture picture(right + Game::width * scale + 20, 2 * row_height + 110);
  picture.text({20, 14}, "Soccer by diffusion alone");
  picture.text({20, 42}, "Red's run layer: balls and open space", colors::gray);
  picture.text({right, 42}, "Red's kick layer: goals, by way of free teammates", colors::gray);
  int top = 68;
  for (const Moment* moment : {&together, &alone}) {
    picture.paste(draw_pitch(*moment, Game::run_layer(0)), 20, top);
    picture.paste(draw_pitch(*moment, Game::kick_layer(0)), right, top);
    top += row_height;
    picture.text({20, top - 38}, moment->caption);
  }
  picture.legend({20, top + 8}, {{"red", colors::red}});
  picture.legend({120, top + 8}, {{"blue", colors::blue}});
  picture.legend({230, top + 8}, {{"ball", colors::white}});
  picture.legend({340, top + 8}, {{"the kicks of red's best goal", colors::yellow}});
  return picture;
}

}  // namespace soccer
