// A plain Google Benchmark program, which is all that the gate needs.

#include <benchmark/benchmark.h>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/spatial/point_grid.hpp>

namespace {

/// Five frames in which 5,000 birds look for their neighbors. One more is 20% more work.
void flock(benchmark::State& state) {
  throng::Random random(1);
  std::vector<throng::Vec2f> birds(5000);
  for (throng::Vec2f& bird : birds) {
    bird = random.in_box(throng::Vec2f(0, 0), throng::Vec2f(100, 100));
  }
  throng::PointGrid<2> grid;
  const auto look = [](std::uint32_t /*bird*/, const auto& seen) {
    benchmark::DoNotOptimize(seen.size());
  };
  for (auto _ : state) {
    for (int frame = 0; frame < 5 + EXTRA_FRAMES; ++frame) {
      grid.build(birds, 4).value();
      grid.for_each_neighborhood(4, look).value();
    }
  }
}

}  // namespace

BENCHMARK(flock);
BENCHMARK_MAIN();
