// walks FOLDER [threads=N] [seed=N] [stall=RUN] [mpi=1]: a sweep of random walks into FOLDER.
// It prints each run as it starts. The run named by `stall` never ends.

#include <cstdio>
#include <limits>
#include <map>
#include <throng/core/random.hpp>
#include <throng/core/thread_pool.hpp>
#include <throng/experiment/npy.hpp>
#include <throng/experiment/sweep.hpp>

#ifdef THRONG_HAS_MPI
#include <throng/adapters/mpi.hpp>
#endif

namespace {

void save_arrays(const std::filesystem::path& folder) {
  Eigen::Matrix<float, 2, 3> field;
  field << 1, 2, 3, 4, 5, 6;
  throng::save_npy(folder / "field.npy", field).value();
  throng::save_npy(folder / "positions.npy", std::vector<throng::Vec3d>{{1, 2, 3}, {4, 5, 6.5}})
      .value();
  throng::save_npy(folder / "flags.npy", std::vector<bool>{true, false}).value();
  throng::save_npy(folder / "block.npy", std::vector<std::int16_t>{1, 2, 3, -4}, {2, 1, 2}).value();
  throng::save_npy(folder / "nobody.npy", std::vector<throng::Vec2f>{}).value();
}

}  // namespace

int main(int argc, char** argv) {
  const std::filesystem::path folder = argv[1];
  std::map<std::string, std::size_t> given{{"stall", SIZE_MAX}};
  for (const std::string word : std::span(argv + 2, argv + argc)) {
    given[word.substr(0, word.find('='))] = std::stoul(word.substr(word.find('=') + 1));
  }
  if (given["arrays"] != 0) {
    save_arrays(folder);
  }

  const throng::Sweep sweep{.grid = {{"label", {"plain", "=1+1", "a,\"b\"\nc", "007", "NA", "é"}}},
                            .hypercube = {3, {{"drift", -1, 1}}},
                            .measures = {"position", "ahead", "limit"},
                            .replicates = 2,
                            .steps = 25,
                            .every = 10,
                            .seed = given["seed"]};
  const auto walk = [stall = given["stall"]](throng::SweepRun& run) -> throng::Result<> {
    std::printf("run %zu\n", run.index());
    std::fflush(stdout);
    while (run.index() == stall) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    if (run.index() == 7) {
      return throng::Error{throng::ErrorCode::infeasible, "@cut in half: \xC3"};
    }
    throng::Random random(run.seed());
    double position = 0;
    while (run.record(position, position > 0, -std::numeric_limits<double>::infinity())) {
      position += random.normal(run.get("drift"));
    }
    return {};
  };

  const auto shard = throng::slurm_shard();
  throng::ThreadPool pool(given["threads"]);
  const auto report = [&]() -> throng::Result<throng::SweepReport> {
    THRONG_TRY(shard);
    const throng::SweepOptions options{pool, *shard, throng::ProgressLine{}};
#ifdef THRONG_HAS_MPI
    if (int level = 0; given["mpi"] != 0) {
      MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
      auto result = throng::run_sweep(MPI_COMM_WORLD, sweep, folder / "walks.csv", walk, options);
      MPI_Finalize();
      return result;
    }
#endif
    return throng::run_sweep(sweep, folder / "walks.csv", walk, options);
  }();
  if (!report) {
    std::fprintf(stderr, "%s\n", report.error().c_str());
    return 2;
  }
  std::printf("performed %zu failed %zu complete %d\n", report->performed, report->failed,
              report->complete ? 1 : 0);
}
