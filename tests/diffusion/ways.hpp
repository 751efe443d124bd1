#pragma once

#include <cmath>
#include <limits>
#include <queue>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/diffusion.hpp>
#include "support/support.hpp"

namespace test {

using throng::GridMap;
using throng::Vec2i;

inline GridMap map_of(const std::vector<std::string>& rows) {
  return must(GridMap::from_rows(rows));
}

/// Scattered blocks of up to `block` cells on a side.
inline GridMap random_map(const Vec2i& size, int blocks, int block, throng::Random& random) {
  GridMap map = must(GridMap::create(size));
  for (; blocks > 0; --blocks) {
    const Vec2i low(random.below(size.x()), random.below(size.y()));
    const Vec2i sides(random.between(1, block), random.between(1, block));
    for (int y = low.y(); y < std::min(low.y() + sides.y(), size.y()); ++y) {
      for (int x = low.x(); x < std::min(low.x() + sides.x(), size.x()); ++x) {
        must(map.set_wall({x, y}));
      }
    }
  }
  return map;
}

inline std::vector<Vec2i> open_cells(const GridMap& map) {
  std::vector<Vec2i> cells;
  for (int index = 0; index < map.size().prod(); ++index) {
    if (const Vec2i cell(index % map.size().x(), index / map.size().x()); map.open(cell)) {
      cells.push_back(cell);
    }
  }
  return cells;
}

inline bool legal_move(const GridMap& map, const Vec2i& from, const Vec2i& to) {
  return (to - from).cwiseAbs().maxCoeff() == 1 && map.open(to) && map.open({from.x(), to.y()}) &&
         map.open({to.x(), from.y()});
}

/// A move's length times the mean cost of its two cells. No costs means 1 everywhere.
inline double move_cost(const GridMap& map, const std::vector<double>& costs, const Vec2i& from,
                        const Vec2i& to) {
  return (to - from).cast<double>().norm() *
         (costs.empty() ? 1 : (costs[map.index(from)] + costs[map.index(to)]) / 2);
}

/// Dijkstra's algorithm: the least cost from each cell to the goal.
inline std::vector<double> least_costs(const GridMap& map, const Vec2i& goal,
                                       const std::vector<double>& costs = {}) {
  std::vector<double> least(map.walls().size(), std::numeric_limits<double>::infinity());
  std::priority_queue<std::tuple<double, int, int>> heap;
  least[map.index(goal)] = 0;
  for (heap.emplace(0, goal.x(), goal.y()); !heap.empty();) {
    const Vec2i cell(std::get<1>(heap.top()), std::get<2>(heap.top()));
    heap.pop();
    for (int move = 0; move < 9; ++move) {
      if (const Vec2i to = cell + Vec2i(move % 3 - 1, move / 3 - 1); legal_move(map, cell, to)) {
        const double cost = least[map.index(cell)] + move_cost(map, costs, cell, to);
        if (cost < least[map.index(to)]) {
          least[map.index(to)] = cost;
          heap.emplace(-cost, to.x(), to.y());
        }
      }
    }
  }
  return least;
}

struct Way {
  Vec2i end;
  throng::Climb outcome{};
  double cost = 0;
  bool legal = true;
};

inline Way follow(const throng::Scent& scent, const Vec2i& start,
                  const std::vector<double>& costs = {}) {
  Way way{start};
  way.outcome = must(scent.trace(start, [&](const Vec2i& to) {
                  way.legal &= legal_move(scent.map(), way.end, to);
                  way.cost += move_cost(scent.map(), costs, way.end, to);
                  way.end = to;
                })).outcome;
  return way;
}

inline throng::Scent scent_to(const GridMap& map, const Vec2i& goal,
                              const throng::Context& context = {}) {
  auto scent = must(throng::Scent::create(map, {}, context));
  must(scent.add_goal({.cell = goal}));
  scent.update();
  return scent;
}

/// Walks from every cell, checks how each way ends, and returns their cost over the least.
inline double check_every_start(const throng::Scent& scent, const throng::Vec2i& goal,
                                const std::vector<double>& costs = {}) {
  const auto least = least_costs(scent.map(), goal, costs);
  double walked = 1e-9;
  double optimal = 1e-9;
  for (const throng::Vec2i& start : open_cells(scent.map())) {
    const Way way = follow(scent, start, costs);
    const bool reachable = std::isfinite(least[scent.map().index(start)]);
    REQUIRE(way.legal);
    REQUIRE(way.outcome == (reachable ? throng::Climb::arrived : throng::Climb::unreachable));
    REQUIRE(way.end == (reachable ? goal : start));
    walked += way.cost;
    optimal += reachable ? least[scent.map().index(start)] : 0;
  }
  return walked / optimal;
}

}  // namespace test
