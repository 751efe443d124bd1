// How does the lambda of the cells under the ghosts change the time to capture? At 1 a ghost lets
// the scent through, and those behind it follow in line. Near 0 it hides the scent, and they go
// round.

#include <atomic>
#include <cmath>
#include <throng/experiment/sweep.hpp>
#include "common/app.hpp"
#include "pursuit/chase.hpp"
#include "pursuit/replay.hpp"
#include "sweep/findings.hpp"

int main(int argc, char** argv) {
  example::App app("sweep", "Sweeps the ghosts' lambda, and measures the time to capture.", 300);
  std::string map_path = EXAMPLE_DIR "/../pursuit/maze.map";
  int replicates = 60;
  int ghosts = 3;
  app.file("--map", map_path, "A Moving AI .map file, or a PNG in which dark pixels are walls");
  app.option("--replicates", replicates, "Chases at each lambda", 5, 100'000);
  app.option("--ghosts", ghosts, "Ghosts in a chase", 1, 1000);
  app.parse(argc, argv);
  const pursuit::GridMap map = pursuit::load_map(map_path);
  const auto area = pursuit::largest_area(map);
  if (area.empty()) {
    example::fail(map_path + ": every cell is a wall");
  }

  const throng::Sweep sweep{
      .grid = {{"ghosts", {ghosts}},
               {"lambda",
                {1.0, 0x1p-8, 0x1p-16, 0x1p-24, 0x1p-32, 0x1p-40, 0x1p-48, 0x1p-56, 0x1p-64}}},
      .measures = {"caught"},
      .replicates = replicates,
      .steps = app.steps(),
      .every = 0,
      .seed = app.seed(),
      .version = "map " + std::to_string(throng::hash_bytes(std::as_bytes(map.walls())))};
  std::atomic<std::int64_t> ticks = 0;
  const auto chase_once = [&](throng::SweepRun& run) {
    pursuit::Chase chase(map, area, run.get<int>("ghosts"), run.get("lambda"), run.seed());
    while (run.record(chase.caught()) && !chase.caught()) {
      chase.tick();
    }
    ticks += chase.ticks();
  };
  const auto path = app.output("sweep.csv");
  const auto start = std::chrono::steady_clock::now();
  const throng::SweepReport report = example::must(throng::run_sweep(
      sweep, path, chase_once,
      {app.context().executor, example::must(throng::slurm_shard()), throng::ProgressLine{}}));
  app.count_steps(ticks, std::chrono::steady_clock::now() - start);

  app.report("runs", report.runs);
  app.report("performed", report.performed);
  app.report("failed", report.failed);
  app.report("complete", report.complete);
  if (!report.complete) {
    return app.finish(0);  // the last task of the job array does the rest
  }
  const std::string table = example::read_file(path);
  const auto findings = study::summarize(table);
  app.write("summary.csv", study::summary_table(findings));
  app.write("sweep.png", study::draw_chart(findings, app.steps()).png());
  app.report("plain_ticks_low", findings.front().ticks.low);
  app.report("hiding_ticks_high", findings.back().ticks.high);

  for (const int power : {-64, -32, 0}) {
    pursuit::replay_chase(app, {map, area, ghosts, std::ldexp(1.0, power), app.seed()}, app.steps(),
                          "Lambda " + study::power_of_two(power));
  }
  return app.finish(throng::hash_bytes(std::as_bytes(std::span(table))));
}
