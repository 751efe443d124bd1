#include <queue>
#include <throng/diffusion.hpp>
#include "diffusion/arenas.hpp"
#include "diffusion/masked.hpp"

namespace {

using namespace throng;
using bench::Arena;

/// Searches start from this many cells in turn, so that no branch predictor learns one by heart.
constexpr std::size_t search_goals = 64;

/// Patches of 8 by 8 cells that cost 1, 2 or 3.
int terrain_cost(const Vec2i& cell) {
  const int patch = cell.y() / 8 * 9999 + cell.x() / 8;
  return Random(static_cast<std::uint64_t>(patch)).between(1, 3);
}

void time_flood(benchmark::State& state, const Arena& arena, bool terrain) {
  Scent scent = Scent::create(arena.map).value();
  const ScentGoalId goal = scent.add_goal({.cell = arena.cells[0]}).value();
  for (int at = 0; terrain && at < arena.map.size().prod(); ++at) {
    const Vec2i cell(at % arena.map.size().x(), at / arena.map.size().x());
    scent.set_cost(cell, terrain_cost(cell)).value();
  }
  scent.update();
  std::size_t turn = 0;
  for (auto _ : state) {
    scent.move_goal(goal, arena.cells[turn++ % search_goals]).value();
    scent.flood();
  }
}

void time_breadth_first(benchmark::State& state, const Arena& arena) {
  const std::vector<int> blank = arena.bordered();
  std::vector<int> marks = blank;
  std::vector<int> queue = blank;
  int* const distance = marks.data();
  const int stride = arena.stride();
  std::size_t turn = 0;
  for (auto _ : state) {
    std::ranges::copy(blank, distance);
    int* tail = queue.data();
    distance[*tail++ = arena.bordered_index(arena.cells[turn++ % search_goals])] = 0;
    for (const int* head = queue.data(); head < tail; ++head) {
      const int cell = *head;
      const auto visit = [&, reach = distance[cell] + 1](int next) {
        if (distance[next] == -1) {
          distance[*tail++ = next] = reach;
        }
      };
      visit(cell - 1);
      visit(cell + 1);
      visit(cell - stride);
      visit(cell + stride);
    }
    benchmark::DoNotOptimize(distance);
  }
}

/// Costs belong to cells, so each is pushed once.
void time_dijkstra(benchmark::State& state, const Arena& arena) {
  const std::vector<int> blank = arena.bordered();
  std::vector<int> marks = blank;
  std::vector<int> costs;
  costs.reserve(blank.size());
  const int stride = arena.stride();
  for (int at = 0; at < std::ssize(blank); ++at) {
    costs.push_back(terrain_cost({at % stride - 1, at / stride - 1}));
  }
  int* const distance = marks.data();
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> heap;
  std::size_t turn = 0;
  for (auto _ : state) {
    std::ranges::copy(blank, distance);
    const auto visit = [&](int next, int from) {
      if (distance[next] == -1) {
        distance[next] = from + costs[static_cast<std::size_t>(next)];
        heap.push(std::int64_t{distance[next]} << 32 | next);
      }
    };
    for (visit(arena.bordered_index(arena.cells[turn++ % search_goals]), 0); !heap.empty();) {
      const auto cell = static_cast<int>(heap.top());
      heap.pop();
      visit(cell - 1, distance[cell]);
      visit(cell + 1, distance[cell]);
      visit(cell - stride, distance[cell]);
      visit(cell + stride, distance[cell]);
    }
    benchmark::DoNotOptimize(distance);
  }
}

/// One flood, and every cell of every agent's way.
void time_routing(benchmark::State& state, const Arena& arena) {
  Scent scent = Scent::create(arena.map).value();
  scent.add_goal({.cell = arena.cells[0]}).value();
  for (auto _ : state) {
    scent.flood();
    int arrived = 0;
    for (const Vec2i& start : std::span(arena.cells).subspan(1)) {
      const auto end =
          scent.trace(start, [](const Vec2i& cell) { benchmark::DoNotOptimize(cell.sum()); });
      arrived += end->outcome == Climb::arrived ? 1 : 0;
    }
    state.counters["answer"] = arrived;
  }
}

/// One move of 1,000 agents.
void time_crowd(benchmark::State& state, const Arena& arena) {
  Scent scent = Scent::create(arena.map).value();
  scent.add_goal({.cell = arena.cells[0]}).value();
  scent.update();
  std::vector<Vec2i> crowd;
  for (auto _ : state) {
    crowd.assign(arena.cells.begin() + 1, arena.cells.end());
    benchmark::DoNotOptimize(*scent.advance(crowd));
  }
}

/// The goal is gone once it has flooded the map, so every cell changes in every step.
void time_scent_steps(benchmark::State& state, const bench::Masked& load) {
  GridMap map = GridMap::create({load.side, load.side}).value();
  std::ranges::copy(load.walls(), map.walls().begin());
  map.set_wall({9, 9}, false).value();
  Scent scent = Scent::create(map).value();
  const auto reset = [&] {
    scent.add_goal({.cell = {9, 9}}).value();
    scent.flood();
    scent.clear_goals();
  };
  load.time(state, reset, [&] { scent.step(load.steps); }, [] { return 0.0; });
}

void time_field_steps(benchmark::State& state, const bench::Masked& load) {
  auto field = Field<>::create({.size = {load.side, load.side}, .each = {.decay = 0.99}}).value();
  field.assign_walls(load.walls()).value();
  const auto values = load.values();
  load.time(
      state,
      [&] { field.assign(Field<>::Array::Map(values.data(), load.side, load.side)).value(); },
      [&] { field.step(load.steps); }, [] { return 0.0; });
}

const bench::Cases scent_cases([] {
  for (const Arena& arena : Arena::all()) {
    const std::string flood = "diffusion/flood, " + arena.name;
    const std::string terrain = "diffusion/flood over terrain, " + arena.name;
    bench::add(flood, "throng", [&](auto& state) { time_flood(state, arena, false); });
    bench::add(flood, "breadth-first", [&](auto& state) { time_breadth_first(state, arena); });
    bench::add(terrain, "throng", [&](auto& state) { time_flood(state, arena, true); });
    bench::add(terrain, "Dijkstra", [&](auto& state) { time_dijkstra(state, arena); });
    if (arena.routed()) {
      bench::add(arena.routing_title(), "throng", [&](auto& state) { time_routing(state, arena); });
    }
  }
  bench::add("diffusion/1000 climbers advance", "throng",
             [](auto& state) { time_crowd(state, Arena::all()[0]); });
  for (const bench::Masked load : {bench::Masked{256, 1}, {256, 16}, {1024, 1}, {1024, 16}}) {
    const std::string title = "diffusion/scent " + std::to_string(load.side) + ", " +
                              (load.steps == 1 ? "1 step" : "16 steps");
    bench::add(title, "throng", [=](auto& state) { time_scent_steps(state, load); });
    bench::add(title, "a Field", [=](auto& state) { time_field_steps(state, load); });
  }
});

}  // namespace
