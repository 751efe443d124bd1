// Pursuers climb a scent to a target on any map, and ghosts that hide the scent from each other
// corner an evader whom ghosts that do not can only follow.

#include <cmath>
#include <optional>
#include <string>
#include <vector>
#include "common/app.hpp"
#include "pursuit/chase.hpp"
#include "pursuit/draw.hpp"
#include "pursuit/replay.hpp"
#include "pursuit/routes.hpp"

namespace pursuit {
namespace {

struct Trials {
  int count = 0;
  int ghosts = 3;
  int tick_limit = 300;
};

/// Runs a chase for each seed, reports on them, and returns the picture of the first.
example::Picture run_trials(example::App& app, const GridMap& map, const std::vector<Vec2i>& area,
                            const Trials& trials, bool hiding, throng::Hasher& hasher) {
  std::optional<Chase> first;
  int caught = 0;
  double ticks = 0;
  for (int trial = 0; trial < trials.count; ++trial) {
    Chase chase(map, area, trials.ghosts, hiding ? throng::cover::hiding : 1,
                throng::Random(app.seed(), static_cast<std::uint64_t>(trial)).bits());
    if (trial == 0) {
      replay_chase(app, chase, trials.tick_limit,
                   hiding ? "Ghosts that hide the scent" : "Ghosts that do not");
    }
    while (!chase.caught() && chase.ticks() < trials.tick_limit) {
      app.step([&] { chase.tick(); });
    }
    caught += chase.caught() ? 1 : 0;
    ticks += chase.ticks();
    throng::Writer{hasher, 1}(chase.scent().state_hash());
    app.progress(trial + (hiding ? 0 : trials.count), 2 * trials.count);
    if (!first) {
      first = std::move(chase);
    }
  }
  const std::string key = hiding ? "hiding/" : "plain/";
  app.report(key + "caught", caught);
  app.report(key + "mean_ticks", ticks / trials.count);  // an escape counts as the limit
  return draw_chase(*first,
                    hiding ? "Ghosts that hide the scent split up" : "Ghosts that do not, queue up",
                    "caught in " + std::to_string(caught) + " of " + std::to_string(trials.count) +
                        " chases, which lasted " +
                        std::to_string(std::lround(ticks / trials.count)) + " ticks on average");
}

}  // namespace
}  // namespace pursuit

int main(int argc, char** argv) {
  using namespace pursuit;
  example::App app("pursuit", "Pursuers climb a scent to a target, and ghosts corner an evader.");
  std::string map_path;
  std::string scenario_path;
  int starts = 200;
  Trials trials;
  app.file("--map", map_path, "A Moving AI .map file, or a PNG in which dark pixels are walls");
  app.file("--scen", scenario_path, "A Moving AI .scen file: walks each start to its goal");
  app.option("--starts", starts, "Random starts to walk to one target, without --scen", 1, 1000000);
  app.option("--trials", trials.count, "Chases of each kind; 0 is 200, or none with --map", 0,
             1000000);
  app.option("--ghosts", trials.ghosts, "Ghosts in a chase", 1, 1000);
  app.parse(argc, argv);
  trials.count = trials.count == 0 && map_path.empty() ? 200 : trials.count;
  trials.tick_limit = app.steps() > 0 ? app.steps() : trials.tick_limit;
  map_path = map_path.empty() ? EXAMPLE_DIR "/maze.map" : map_path;

  const GridMap map = load_map(map_path);
  const std::vector<Vec2i> area = largest_area(map);
  if (area.empty()) {
    example::fail(map_path + ": every cell is a wall");
  }
  std::vector<throng::Scenario> scenarios;
  if (scenario_path.empty()) {
    scenarios = scatter(map, area, starts, app.seed());
  } else {
    const auto listed = example::must(
        throng::read_scenarios(example::read_file(scenario_path), map.size()), scenario_path);
    scenarios.assign(listed.begin(), listed.end());
  }
  if (scenarios.empty()) {
    example::fail(scenario_path + ": it lists no scenario");
  }

  const Routes routes = walk_all(app, map, scenarios);
  app.report("starts", scenarios.size());
  app.report("reached", routes.reached);
  app.report("unreachable", routes.unreachable);
  app.report("length_ratio", routes.length_ratio());
  app.write("routes.png", draw_routes(map, scenarios, routes).png());

  throng::Hasher hasher;
  throng::Writer{hasher, 1}(routes.hash);
  if (trials.count > 0) {
    app.report("trials", trials.count);
    const example::Picture hiding = run_trials(app, map, area, trials, true, hasher);
    const example::Picture plain = run_trials(app, map, area, trials, false, hasher);
    app.write("chase.png", side_by_side(hiding, plain).png());
  }
  replay_routes(app, map, scenarios);
  return app.finish(hasher.digest());
}
