#include <filesystem>
#include <random>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/experiment.hpp>
#include "common/bench.hpp"

namespace {

/// Runs that do nothing, so that the time is the sweep's own.
void time_sweep(benchmark::State& state, int runs, int rows) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("throng-" + std::to_string(std::random_device{}()));
  const throng::Sweep sweep{
      .hypercube = {runs, {{"a"}, {"b"}}}, .measures = {"x", "y"}, .steps = rows - 1};
  for (auto _ : state) {
    throng::run_sweep(sweep, folder / "table.csv", [](throng::SweepRun& run) {
      throng::Random random(run.seed());
      while (run.record(random.uniform(), random.below(1000))) {
      }
    }).value();
    std::filesystem::remove_all(folder);
  }
}

void time_recorder(benchmark::State& state, std::size_t count, int steps) {
  throng::Random random;
  std::vector<throng::Vec3f> velocities(count);
  for (throng::Vec3f& velocity : velocities) {
    velocity = random.in_ball<float, 3>();
  }
  for (auto _ : state) {
    throng::Recorder recorder;
    for (int step = 0; step < steps; ++step) {
      recorder.record([&](throng::Sketch& sketch) {
        for (std::size_t agent = 0; agent < count; ++agent) {
          sketch
              .agent({.name = "agent", .size = 1}, agent,
                     velocities[agent] * static_cast<float>(100 + step))
              .state("age", step);
        }
      });
    }
    state.counters["frames"] = static_cast<double>(recorder.frames());
    state.counters["MB"] = static_cast<double>(recorder.json().size()) / 1e6;
  }
}

const bench::Cases experiment_cases([] {
  bench::add("experiment/sweep 10000 runs of 1 row", "throng",
             [](auto& state) { time_sweep(state, 10'000, 1); });
  bench::add("experiment/sweep 100 runs of 10000 rows", "throng",
             [](auto& state) { time_sweep(state, 100, 10'000); });
  bench::add("experiment/record 20000 agents for 30 steps", "throng",
             [](auto& state) { time_recorder(state, 20'000, 30); });
  bench::add("experiment/record 20000 agents for 10000 steps", "throng",
             [](auto& state) { time_recorder(state, 20'000, 10'000); });
  bench::add("experiment/record 1000000 agents for 2 steps", "throng",
             [](auto& state) { time_recorder(state, 1'000'000, 2); });
});

}  // namespace
