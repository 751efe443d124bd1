// What routes add to the scent and the targeting that they join.

#include <string>
#include <vector>
#include <throng/compose/scent_routes.hpp>
#include <throng/core/random.hpp>
#include "common/bench.hpp"

namespace {

using namespace throng;

constexpr int walkers = 10'000;

/// A square map that is a quarter walls, scattered.
struct Rubble {
  Random random{1};
  GridMap map;

  explicit Rubble(int side) : map(GridMap::create({side, side}).value()) {
    for (std::uint8_t& wall : map.walls()) {
      wall = random.chance(0.25) ? 1 : 0;
    }
  }

  Vec2i open_cell() {
    for (;;) {
      const int x = random.below(map.size().x());
      if (Vec2i cell(x, random.below(map.size().y())); map.open(cell)) {
        return cell;
      }
    }
  }
};

/// Posts with a seat for every walker.
struct Camp : Rubble {
  ScentRoutes routes = ScentRoutes::create(map).value();
  Targeting town;
  ActivityId work = town.add_activity("work", WalkingDistance(routes)).value();
  std::vector<PoiId> posts;

  Camp(int side, int count) : Rubble(side) {
    for (int post = 0; post < count; ++post) {
      const PoiOptions options{.activity = work,
                               .position = open_cell().cast<float>(),
                               .spaces = {{.max = walkers / count}}};
      posts.push_back(routes.add_poi(town, options).value());
    }
  }

  void populate() {
    for (int walker = 0; walker < walkers; ++walker) {
      town.add_agent({.position = open_cell().cast<float>(), .preferences = {work}}).value();
    }
  }
};

void time_laying(benchmark::State& state, int side) {
  Camp camp(side, 1);
  for (auto _ : state) {
    camp.routes.add(camp.town, camp.posts[0]).value();
  }
}

void time_bare_flood(benchmark::State& state, int side) {
  Rubble rubble(side);
  Scent scent = Scent::create(rubble.map).value();
  scent.add_goal({.cell = rubble.open_cell()}).value();
  scent.flood();
  for (auto _ : state) {
    scent.flood();
  }
}

void time_placing(benchmark::State& state, bool on_foot) {
  Camp camp(256, 100);
  camp.populate();
  if (!on_foot) {
    camp.town.add_activity("work", Nearest{}).value();
  }
  const Snapshot cold = camp.town.save();
  for (auto _ : state) {
    state.PauseTiming();
    camp.town.restore(cold).value();
    state.ResumeTiming();
    camp.town.update().value();
  }
}

/// Everyone is put back at each tick, so that nobody arrives.
void time_walking(benchmark::State& state) {
  Camp camp(256, 100);
  camp.populate();
  camp.town.update().value();
  const std::vector starts(camp.town.positions().begin(), camp.town.positions().end());
  for (auto _ : state) {
    camp.town.set_positions(starts).value();
    camp.routes.update(camp.town).value();
    camp.town.update().value();
    camp.routes.walk(camp.town, 0.25).value();
  }
}

void time_assigning_costs(benchmark::State& state) {
  Camp camp(256, 100);
  Eigen::ArrayXXf costs(256, 256);
  for (float& cost : costs.reshaped()) {
    cost = camp.random.uniform(1.0F, 9.0F);
  }
  float added = 0;
  for (auto _ : state) {
    added = 1 - added;
    camp.routes.assign_costs(costs + added).value();
  }
}

const bench::Cases route_cases([] {
  for (const int side : {256, 1024}) {
    const std::string name = "compose/lay a route, " + std::to_string(side);
    bench::add(name, "throng", [=](auto& state) { time_laying(state, side); });
    bench::add(name, "the flood alone", [=](auto& state) { time_bare_flood(state, side); });
  }
  const std::string placing = "compose/place 10000 at 100 POIs on foot";
  bench::add(placing, "throng", [](auto& state) { time_placing(state, true); });
  bench::add(placing, "in straight lines", [](auto& state) { time_placing(state, false); });
  bench::add("compose/walk 10000 to 100 POIs", "throng", time_walking);
  bench::add("compose/assign costs, 256", "throng", time_assigning_costs);
});

}  // namespace
