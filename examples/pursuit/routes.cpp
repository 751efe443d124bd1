#include "pursuit/routes.hpp"
#include <algorithm>
#include <limits>
#include <map>
#include <numbers>
#include <queue>

namespace pursuit {
namespace {

double length_of(const Vec2i& from, const Vec2i& to) {
  return from.x() != to.x() && from.y() != to.y() ? std::numbers::sqrt2 : 1;
}

struct Walk {
  double length = 0;
  throng::Climb outcome = throng::Climb::unreachable;
};

Walk walk(throng::Scent& scent, Vec2i at, int most_moves) {
  Walk done;
  for (int moves = 0; scent.map().open(at); ++moves) {
    const throng::ScentMove move = scent.climb(at).value();
    done.outcome = move.outcome;
    if (move.outcome != throng::Climb::moving || moves == most_moves) {
      break;
    }
    done.length += length_of(at, move.to);
    at = move.to;
  }
  return done;
}

}  // namespace

std::vector<throng::Scenario> scatter(const GridMap& map, const std::vector<Vec2i>& area,
                                      int starts, std::uint64_t seed) {
  throng::Random random(seed);
  const Vec2i target = pick(area, random);
  std::vector<double> lengths(map.walls().size(), std::numeric_limits<double>::infinity());
  std::priority_queue<std::tuple<double, int, int>> nearest;
  const auto offer = [&](const Vec2i& cell, double length) {
    if (length < lengths[map.index(cell)]) {
      lengths[map.index(cell)] = length;
      nearest.emplace(-length, cell.x(), cell.y());
    }
  };
  for (offer(target, 0); !nearest.empty();) {
    const Vec2i cell(std::get<1>(nearest.top()), std::get<2>(nearest.top()));
    nearest.pop();
    for_each_move(map, cell, [&](const Vec2i& to) {
      offer(to, lengths[map.index(cell)] + length_of(cell, to));
    });
  }
  std::vector<throng::Scenario> scenarios;
  while (std::ssize(scenarios) < starts) {
    const Vec2i start = pick(area, random);
    scenarios.push_back({start, target, lengths[map.index(start)]});
  }
  return scenarios;
}

Routes walk_all(example::App& app, const GridMap& map,
                std::span<const throng::Scenario> scenarios) {
  std::map<std::size_t, std::vector<std::size_t>> by_goal;
  for (std::size_t number = 0; number < scenarios.size(); ++number) {
    by_goal[map.index(scenarios[number].goal)].push_back(number);
  }
  std::vector<const std::vector<std::size_t>*> groups;
  groups.reserve(by_goal.size());
  for (const auto& [goal, numbers] : by_goal) {
    groups.push_back(&numbers);
  }

  // Each thread has a scent of its own. A step of the example is one goal for each thread.
  const throng::ExecutorRef threads = app.context().executor;
  const std::size_t batch = std::min(threads.workers(), groups.size());
  std::vector<throng::Scent> scents(batch, throng::Scent::create(map).value());
  std::vector<Walk> walks(scenarios.size());
  const auto serve = [&](throng::Scent& scent, const std::vector<std::size_t>& group) {
    scent.clear_goals();
    if (scent.add_goal({.cell = scenarios[group[0]].goal})) {  // a wall is reached by nobody
      scent.update();
      for (const std::size_t number : group) {
        walks[number] = walk(scent, scenarios[number].start, app.steps() > 0 ? app.steps() : -1);
      }
    }
  };
  for (std::size_t first = 0; first < groups.size(); first += batch) {
    app.step([&] {
      throng::parallel_for(threads, std::min(batch, groups.size() - first), 1,
                           [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
                             for (; begin < end; ++begin) {
                               serve(scents[begin], *groups[first + begin]);
                             }
                           });
    });
    app.progress(static_cast<double>(first), static_cast<double>(groups.size()));
  }

  Routes routes;
  throng::Hasher hasher;
  for (std::size_t number = 0; number < walks.size(); ++number) {
    throng::Writer{hasher, 1}(walks[number].length, walks[number].outcome);
    routes.unreachable += walks[number].outcome == throng::Climb::unreachable ? 1 : 0;
    if (walks[number].outcome == throng::Climb::arrived) {
      ++routes.reached;
      routes.walked += walks[number].length;
      routes.optimal += scenarios[number].optimal_length;
    }
  }
  routes.hash = hasher.digest();
  return routes;
}

}  // namespace pursuit
