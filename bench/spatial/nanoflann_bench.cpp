// nanoflann at its best: a fixed dimension, unsorted results in a reused buffer, and, where the
// order of the queries is free, its own leaf order.

#include <nanoflann.hpp>
#include <span>
#include "common/bench.hpp"
#include "spatial/workloads.hpp"

namespace {

template <int Dim>
struct Cloud {
  std::span<const throng::Vec<float, Dim>> points;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] float kdtree_get_pt(std::size_t index, std::size_t axis) const {
    return points[index].data()[axis];
  }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

template <int Dim>
using KdTree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud<Dim>>,
                                                   Cloud<Dim>, Dim>;

template <int Dim>
void time_radius(benchmark::State& state, const bench::Workload<Dim>& load, bool leaf_order) {
  const auto scenes = load.scenes();
  std::vector<std::pair<std::uint32_t, float>> found;
  for (auto _ : state) {
    std::size_t pairs = 0;
    for (const auto& points : scenes) {
      const Cloud<Dim> cloud{points};
      const KdTree<Dim> tree(Dim, cloud, {32});
      for (std::size_t k = 0; k < cloud.points.size(); ++k) {
        const auto& center = cloud.points[leaf_order ? tree.vAcc[k] : k];
        pairs += tree.radiusSearch(center.data(), load.radius * load.radius, found, {0, 0, false});
        benchmark::DoNotOptimize(found.data());
      }
    }
    state.counters["answer"] = static_cast<double>(pairs);
  }
}

template <int Dim>
void time_nearest(benchmark::State& state, const bench::Workload<Dim>& load, std::size_t k) {
  const auto scenes = load.scenes();
  const auto centers = load.scenes(1000);
  std::vector<std::uint32_t> indices(k);
  std::vector<float> squares(k);
  for (auto _ : state) {
    double total = 0;
    for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
      const Cloud<Dim> cloud{scenes[scene]};
      const KdTree<Dim> tree(Dim, cloud, {16});
      for (const auto& center : centers[scene]) {
        tree.knnSearch(center.data(), k, indices.data(), squares.data());
        total += std::sqrt(squares.back());
      }
    }
    state.counters["answer"] = total;
  }
}

template <int Dim>
void add_nanoflann() {
  for (const auto& load : bench::Workload<Dim>::all()) {
    bench::add(load.title("all neighborhoods"), "nanoflann",
               [=](auto& state) { time_radius(state, load, true); });
    bench::add(load.title("radius queries"), "nanoflann",
               [=](auto& state) { time_radius(state, load, false); });
    bench::add(load.title("nearest"), "nanoflann",
               [=](auto& state) { time_nearest(state, load, 1); });
    bench::add(load.title("10 nearest"), "nanoflann",
               [=](auto& state) { time_nearest(state, load, 10); });
  }
}

const bench::Cases nanoflann_cases([] {
  add_nanoflann<2>();
  add_nanoflann<3>();
});

}  // namespace
