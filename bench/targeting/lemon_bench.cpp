#include <cmath>
#include <vector>
#include "common/bench.hpp"
#include "targeting/cities.hpp"
#include "targeting/lemon_optimum.hpp"

namespace {

/// Only the simplex is timed, not the pricing of pairs or the building of its graph.
void time_lemon(benchmark::State& state, const bench::CityPlan& plan) {
  const auto agents = plan.agents();
  std::vector<bench::CityPlan::Space> spaces;
  std::vector<throng::Vec2d> positions;
  std::vector<int> capacities;
  for (int poi = 0; poi < plan.poi_count; ++poi) {
    for (const auto& space : plan.spaces(poi)) {
      spaces.push_back(space);
      positions.emplace_back(plan.position(poi).cast<double>());
      capacities.push_back(space.max);
    }
  }
  test::LemonProblem problem(plan.agent_count, capacities, [&](int row, int column) {
    const auto& [position, labels] = agents[static_cast<std::size_t>(row)];
    const auto at = static_cast<std::size_t>(column);
    const bool admitted =
        (spaces[at].required & ~labels) == 0 && (spaces[at].prohibited & labels) == 0;
    return admitted ? throng::length(throng::Vec2d(positions[at] - position.cast<double>()))
                    : INFINITY;
  });
  for (auto _ : state) {
    state.counters["answer"] = problem.solve().cost;
  }
}

const bench::Cases lemon_cases([] {
  for (const auto& plan : bench::CityPlan::compared()) {
    bench::add("targeting/cold " + plan.title, "LEMON network simplex",
               [=](auto& state) { time_lemon(state, plan); });
  }
});

}  // namespace
