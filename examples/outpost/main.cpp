// All four modules at once. Workers are targeted to posts and walk there by scent, raiders fight
// them through a matrix, and a swarm builds the wall and repairs it with the stone that they cut.

#include <string>
#include "common/app.hpp"
#include "outpost/draw.hpp"
#include "outpost/outpost.hpp"

int main(int argc, char** argv) {
  using namespace outpost;
  example::App app("outpost", "Workers hold a wall that a swarm builds and raiders break.", 1200);
  int workers = 40;
  int raiders = 60;
  app.option("--workers", workers, "Workers; the fallen are replaced, one by one", 1, 2000);
  app.option("--raiders", raiders, "Raiders in each of the four raids", 0, 2000);
  app.parse(argc, argv);

  Outpost post(workers, app.seed(), app.context());
  const GridMap rocks = crags();
  const example::Replay replay(app,
                               {.title = "Outpost", .up = UpAxis::minus_y, .steps_per_second = 30},
                               [&](Sketch& sketch) { sketch_frame(post, rocks, sketch); });
  example::Picture picture = poster();
  const auto show = [&](int place, int tick) {
    picture.paste(panel(post, rocks, "Step " + std::to_string(tick)), 20 + place % 2 * 735,
                  64 + place / 2 * 490);
  };

  for (int tick = 1; tick <= app.steps(); ++tick) {
    if (const auto wave = static_cast<std::size_t>(tick / 220);
        tick % 220 == 60 && wave < passes.size()) {
      post.raid(passes[wave], raiders);
    }
    if (tick % 25 == 0 && std::cmp_less(post.battle.population<Worker>(), workers)) {
      post.recruit();
    }
    app.step([&] { post.tick(); });
    for (int place = 0; const int moment : {14, 104, 345, app.steps()}) {
      if (tick == std::min(moment, app.steps())) {
        show(place, tick);
      }
      ++place;
    }
    app.progress(tick, app.steps());
  }

  int at_post = 0;
  for (const auto worker : post.battle.agents<Worker>()) {
    at_post += has_arrived(post.town, post.agent_of(worker)) ? 1 : 0;
  }
  app.report("workers", post.battle.population<Worker>());
  app.report("workers_at_post", at_post);
  app.report("workers_lost", post.tally.workers_lost);
  app.report("raiders", post.battle.population<Raider>());
  app.report("raiders_slain", post.tally.raiders_slain);
  app.report("ports", post.wall.size());
  app.report("docked", post.swarm.count(AgentActivity::docked));
  app.report("bricks_laid", post.tally.bricks_laid);
  app.report("bricks_broken", post.tally.bricks_broken);
  app.write("outpost.png", picture.png());
  return app.finish(post.state_hash());
}
