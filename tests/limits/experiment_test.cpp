#include <array>
#include <climits>
#include <filesystem>
#include <fstream>
#include <string>
#include <throng/experiment/sweep.hpp>
#include "experiment/scratch.hpp"
#include "limits.hpp"

namespace {

throng::Result<throng::SweepReport> sweep_to(const std::filesystem::path& table,
                                             const throng::Sweep& sweep, throng::Shard shard = {}) {
  return run_sweep(sweep, table, [](throng::SweepRun& run) { run.record(); }, {.shard = shard});
}

}  // namespace

TEST_CASE("a sweep has at most 10,000,000 runs") {
  const test::Scratch folder;
  CHECK_REFUSED("10000000", sweep_to(folder / "t.csv", {.replicates = 10'000'001}));
  CHECK_REFUSED("10000000", sweep_to(folder / "t.csv", {.hypercube = {INT_MAX, {{"a"}}}}));
  throng::Sweep switches;
  while (switches.grid.size() < 2000) {
    switches.grid.push_back({"s" + std::to_string(switches.grid.size()), {false, true}});
  }
  CHECK_REFUSED("10000000", sweep_to(folder / "t.csv", switches));
  CHECK(std::filesystem::is_empty(folder / ""));
}

TEST_CASE("a hypercube has at most 50,000,000 values") {
  const test::Scratch folder;
  const throng::LatinHypercube cube{10'000'000, {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}}};
  CHECK_REFUSED("50000000", sweep_to(folder / "t.csv", {.hypercube = cube}));
}

TEST_CASE("a journal's record that claims a huge size is passed over") {
  const test::Scratch folder;
  const throng::Sweep sweep{.replicates = 2};
  test::must(sweep_to(folder / "t.csv", sweep, {0, 2}));
  const std::array<std::uint64_t, 3> head{1, UINT64_MAX / 2, 0};
  std::ofstream(folder / "t.csv.runs/0.0/log", std::ios::binary | std::ios::app)
      .write(reinterpret_cast<const char*>(head.data()), sizeof head);
  CHECK(test::must(sweep_to(folder / "t.csv", sweep)).performed == 1);
}
