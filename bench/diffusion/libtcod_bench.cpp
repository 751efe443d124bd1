#include <libtcod/fov.h>
#include <libtcod/path.h>
#include <memory>
#include <numbers>
#include <span>
#include "common/bench.hpp"
#include "diffusion/arenas.hpp"

namespace {

void time_libtcod(benchmark::State& state, const bench::Arena& arena) {
  const throng::Vec2i size = arena.map.size();
  const std::unique_ptr<TCOD_Map, decltype(&TCOD_map_delete)> map(TCOD_map_new(size.x(), size.y()),
                                                                  TCOD_map_delete);
  for (int y = 0; y < size.y(); ++y) {
    for (int x = 0; x < size.x(); ++x) {
      TCOD_map_set_properties(map.get(), x, y, true, arena.map.open({x, y}));
    }
  }
  const TCOD_path_t path = TCOD_path_new_using_map(map.get(), std::numbers::sqrt2_v<float>);
  const throng::Vec2i goal = arena.cells[0];
  for (auto _ : state) {
    int arrived = 0;
    for (const throng::Vec2i& start : std::span(arena.cells).subspan(1)) {
      arrived += TCOD_path_compute(path, start.x(), start.y(), goal.x(), goal.y()) ? 1 : 0;
    }
    state.counters["answer"] = arrived;
  }
  TCOD_path_delete(path);
}

const bench::Cases libtcod_cases([] {
  for (const bench::Arena& arena : bench::Arena::all()) {
    if (arena.routed()) {
      bench::add(arena.routing_title(), "libtcod A*",
                 [&](auto& state) { time_libtcod(state, arena); });
    }
  }
});

}  // namespace
