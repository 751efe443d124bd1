#include <algorithm>
#include <chrono>
#include <throng/spatial.hpp>
#include "common/bench.hpp"
#include "spatial/workloads.hpp"

namespace {

template <int Dim>
void time_grid(benchmark::State& state, const bench::Workload<Dim>& load, bool together) {
  const auto scenes = load.scenes();
  throng::PointGrid<Dim> grid;
  throng::NeighborBuffer buffer;
  for (auto _ : state) {
    std::size_t pairs = 0;
    const auto use = [&](std::uint32_t /*index*/, const auto& found) {
      benchmark::DoNotOptimize(found.indices.data());
      pairs += found.size();
    };
    for (const auto& points : scenes) {
      grid.build(points, load.radius).value();
      if (together) {
        grid.for_each_neighborhood(load.radius, use).value();
        pairs += points.size();  // each point itself, as the other queries count it
      } else {
        for (const auto& point : points) {
          use(0, *grid.within(point, load.radius, buffer));
        }
      }
    }
    state.counters["answer"] = static_cast<double>(pairs);
  }
}

template <int Dim>
void time_tree(benchmark::State& state, const bench::Workload<Dim>& load, std::size_t k) {
  const auto scenes = load.scenes();
  const auto centers = load.scenes(1000);
  throng::PointTree<Dim> tree;
  std::vector<throng::Neighbor<>> room(k);
  for (auto _ : state) {
    double total = 0;
    for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
      tree.build(scenes[scene]).value();
      for (const auto& center : centers[scene]) {
        total += k == 1 ? tree.nearest(center).value()->distance
                        : tree.k_nearest(center, room)->back().distance;
      }
    }
    state.counters["answer"] = total;
  }
}

/// Reports the longest call, of those after the copy, at a budget of about a millisecond.
void time_budgeted_build(benchmark::State& state) {
  const auto points = bench::Workload<3>{"", bench::Spread::uniform, 1'000'000}.points(0);
  throng::PointTree<3> tree;
  for (auto _ : state) {
    tree.begin_build(points).value();
    std::chrono::duration<double, std::milli> longest{};
    while (tree.building()) {
      const auto start = std::chrono::steady_clock::now();
      tree.advance(throng::Budget::units(250'000));
      longest = std::max<decltype(longest)>(longest, std::chrono::steady_clock::now() - start);
    }
    state.counters["longest_ms"] = longest.count();
  }
}

template <int Dim>
void add_throng() {
  for (const auto& load : bench::Workload<Dim>::all()) {
    bench::add(load.title("all neighborhoods"), "throng",
               [=](auto& state) { time_grid(state, load, true); });
    bench::add(load.title("radius queries"), "throng",
               [=](auto& state) { time_grid(state, load, false); });
    bench::add(load.title("nearest"), "throng", [=](auto& state) { time_tree(state, load, 1); });
    bench::add(load.title("10 nearest"), "throng",
               [=](auto& state) { time_tree(state, load, 10); });
  }
}

const bench::Cases throng_cases([] {
  add_throng<2>();
  add_throng<3>();
  bench::add("spatial/budgeted build, 3D uniform 1M", "throng", time_budgeted_build);
});

}  // namespace
