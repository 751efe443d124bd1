#include "experiments.hpp"
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <span>
#include <vector>
#include <throng/core/hash.hpp>
#include <throng/core/random.hpp>
#include <throng/experiment/recorder.hpp>
#include <throng/experiment/sweep.hpp>

namespace engine {
namespace {

namespace fs = std::filesystem;

/// Has every kind of parameter, and a run that fails.
throng::Result<throng::SweepReport> sweep_in(const fs::path& folder,
                                             const throng::SweepOptions& options) {
  using enum throng::SweepScale;
  const throng::Sweep sweep{
      .grid = {{"rule", {"=a, \"b\"", true}}},
      .hypercube = {3, {{"drift"}, {"noise", 0.01, 9, logarithmic}, {"legs", 1, 8, whole}}},
      .measures = {"position", "ahead"},
      .replicates = 2,
      .steps = 5,
      .every = 2,
      .seed = 7,
      .version = "1"};
  const auto walk = [](throng::SweepRun& run) {
    throng::Random random(run.seed());
    for (double position = 0; run.record(position, position > 0);) {
      position += random.normal(run.get("drift"), run.get("noise"));
      if (run.index() == 4) {
        run.fail({throng::ErrorCode::invalid_state, "it fell"});
      }
    }
  };
  return throng::run_sweep(sweep, folder / "walks.csv", walk, options);
}

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

SweepOutcome sweep_from(const std::string& folder, throng::ExecutorRef executor) {
  const fs::path copy =
      fs::temp_directory_path() / ("throng-" + std::to_string(std::random_device{}()));
  if (!folder.empty()) {
    fs::copy(folder, copy, fs::copy_options::recursive);
  }
  const auto report = sweep_in(copy, {.executor = executor});
  const std::string table = contents(copy / "walks.csv");
  fs::remove_all(copy);
  return report
             ? SweepOutcome{throng::hash_bytes(std::as_bytes(std::span(table))), report->performed}
             : SweepOutcome{};
}

void leave_sweep(const std::string& folder, std::size_t shards) {
  if (!fs::exists(folder)) {
    sweep_in(folder, {.shard = {0, shards}}).value();
  }
}

std::uint64_t recording_hash() {
  throng::Random random(13);
  std::vector<throng::Vec2f> ants(40, {0, 0});
  throng::Recorder recorder({.max_frames = 8, .max_agents = 30});
  for (int step = 0; step < 30; ++step) {
    for (throng::Vec2f& ant : ants) {
      ant += random.direction<float, 2>();
    }
    recorder.record([&](throng::Sketch& sketch) {
      for (std::size_t ant = 0; ant < ants.size(); ++ant) {
        sketch.agent({.name = "ant"}, ant, ants[ant])
            .heading(ants[ant])
            .state("x", ants[ant].x())
            .state("side", ants[ant].y() > 0 ? "north" : "south");
      }
      sketch.layer({.name = "heat"}, {5, 4}, [&](int x, int y) { return x * y + step; },
                   {.logarithmic = true});
      sketch.plot({.name = "first"}, ants[0].y());
    });
  }
  const std::pmr::string json = recorder.json();
  return throng::hash_bytes(std::as_bytes(std::span(json)));
}

}  // namespace engine
