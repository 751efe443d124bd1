// Two teams pass and spread out with no plan but diffusion. The same game, with players who leave
// the field as it is, shows what that is worth.

#include <algorithm>
#include <cstdio>
#include <string>
#include "common/app.hpp"
#include "soccer/draw.hpp"
#include "soccer/game.hpp"
#include "soccer/replay.hpp"

namespace soccer {
namespace {

/// Plays a game and reports on it. Returns red's goal with the most kicks, or else the end.
Moment play(example::App& app, const Rules& rules, throng::Hasher& hasher) {
  Game game(rules, app.seed(), app.context());
  const example::Replay replay(
      app,
      {.title = rules.collaborate ? "Soccer by diffusion" : "Without collaboration",
       .up = throng::UpAxis::minus_y,
       .steps_per_second = 15,
       .max_frames = 2400},
      [&](throng::Sketch& sketch) { sketch_game(sketch, game); });
  std::optional<Moment> best;
  double spread = 0;
  for (int tick = 0; tick < app.steps(); ++tick) {
    const int red_score = game.tally().score[0];
    std::optional<Ball> goal;
    app.step([&] { goal = game.tick(); });
    if (game.tally().score[0] > red_score &&
        (!best || goal->move.size() > best->goal->move.size())) {
      best = {game, goal, ""};
    }
    spread += game.spread() / app.steps();
    app.progress(tick + (rules.collaborate ? 0.0 : app.steps()), 2.0 * app.steps());
  }
  throng::Writer{hasher, 1}(game.field().state_hash());

  const Tally& tally = game.tally();
  const double pass_share = tally.passes / std::max<double>(tally.kicks, 1);
  const std::string key = rules.collaborate ? "together/" : "alone/";
  app.report(key + "red", tally.score[0]);
  app.report(key + "blue", tally.score[1]);
  app.report(key + "kicks", tally.kicks);
  app.report(key + "passes", tally.passes);
  app.report(key + "pass_share", pass_share);
  app.report(key + "spread", spread);

  Moment shown = best.value_or(Moment{game, std::nullopt, ""});
  std::array<char, 160> caption{};
  std::snprintf(
      caption.data(), caption.size(),
      "%s: %d goals, %.0f%% of kicks are passes, teammates keep %.1f cells apart",
      rules.collaborate ? "Players absorb, amplify and block" : "Players leave the field alone",
      tally.score[0] + tally.score[1], 100 * pass_share, spread);
  shown.caption = caption.data();
  return shown;
}

}  // namespace
}  // namespace soccer

int main(int argc, char** argv) {
  using namespace soccer;
  example::App app("soccer", "Teams pass and spread out through diffusion alone.", 2000);
  Rules rules;
  app.option("--players", rules.players, "Players in each team", 2, 200);
  app.option("--goals", rules.goals, "Goals that each team defends", 1, Game::height);
  app.option("--balls", rules.balls, "Balls in play", 1, 1000);
  app.parse(argc, argv);

  throng::Hasher hasher;
  const Moment together = play(app, rules, hasher);
  rules.collaborate = false;
  const Moment alone = play(app, rules, hasher);
  app.write("soccer.png", draw(together, alone).png());
  return app.finish(hasher.digest());
}
