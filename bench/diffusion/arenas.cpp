#include "diffusion/arenas.hpp"
#include <cmath>
#include <fstream>
#include <sstream>
#include <throng/core/random.hpp>
#include <throng/diffusion/moving_ai.hpp>
#include <throng/diffusion/scent.hpp>

namespace bench {
namespace {

using throng::GridMap;
using throng::Vec2i;

GridMap city() {
  GridMap map = GridMap::create({200, 200}).value();
  throng::Random random(1);
  for (int block = 0; block < 150; ++block) {
    const Vec2i low(random.below(185), random.below(185));
    const Vec2i sides(random.between(2, 15), random.between(2, 15));
    for (int cell = 0; cell < sides.prod(); ++cell) {
      map.set_wall(low + Vec2i(cell % sides.x(), cell / sides.x())).value();
    }
  }
  return map;
}

/// One corridor that winds through every other row: nothing in a search of it can overlap.
GridMap corridor() {
  GridMap map = GridMap::create({301, 301}).value();
  for (int y = 1; y < 301; y += 2) {
    for (int x = 0; x < 301; ++x) {
      map.set_wall({x, y}, x != (y % 4 == 1 ? 300 : 0)).value();
    }
  }
  return map;
}

Arena arena_on(const std::string& name, const GridMap& map) {
  Arena arena{name, map, {}};
  throng::Random random(2);
  throng::Scent scent = throng::Scent::create(map).value();
  const auto any_cell = [&] {
    const int x = random.below(map.size().x());
    return Vec2i(x, random.below(map.size().y()));
  };
  // Until the first cell is in a large part of the map.
  while (arena.cells.size() < 1001) {
    arena.cells = {any_cell()};
    scent.clear_goals();
    if (scent.add_goal({.cell = arena.cells[0]})) {
      scent.update();
      for (int draw = 0; draw < 5000 && arena.cells.size() < 1001; ++draw) {
        if (const Vec2i cell = any_cell(); std::isfinite(scent.level(cell))) {
          arena.cells.push_back(cell);
        }
      }
    }
  }
  return arena;
}

}  // namespace

const std::vector<Arena>& Arena::all() {
  static const std::vector<Arena> arenas = [] {
    std::vector<Arena> made{arena_on("city", city()), arena_on("corridor", corridor())};
    for (const std::string name : {"arena", "den312d", "ht_chantry", "Paris_1_256", "AR0011SR",
                                   "maze512-1-0", "maze512-32-0", "Berlin_0_1024"}) {
      if (const std::ifstream file(THRONG_DATA_DIR "/maps/" + name + ".map"); file) {
        std::ostringstream text;
        text << file.rdbuf();
        made.push_back(arena_on(name, throng::read_map(text.str()).value()));
      }
    }
    return made;
  }();
  return arenas;
}

}  // namespace bench
