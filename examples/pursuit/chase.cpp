#include "pursuit/chase.hpp"
#include <algorithm>
#include <climits>

namespace pursuit {

Chase::Chase(const GridMap& map, const std::vector<Vec2i>& area, int ghosts, double lambda,
             std::uint64_t seed)
    : scent_(throng::Scent::create(map).value()), random_(seed), lambda_(lambda) {
  evader_trail_.push_back(pick(area, random_));
  goal_ = scent_.add_goal({.cell = evader_trail_.back()}).value();
  scent_.update();

  // The ghosts leave from one den, so that any split is their own doing.
  Vec2i den = pick(area, random_);
  for (int draw = 0; draw < 4; ++draw) {
    const Vec2i other = pick(area, random_);
    den = scent_.distance(other) > scent_.distance(den) ? other : den;
  }
  claim({den}, ghost_times_, nullptr);
  for (std::size_t ghost = 0; std::cmp_less(ghost, ghosts); ++ghost) {
    ghosts_.push_back(queue_[ghost % queue_.size()]);
    ghost_trails_.push_back({ghosts_.back()});
  }
}

bool Chase::caught() const { return std::ranges::count(ghosts_, evader_trail_.back()) > 0; }

void Chase::tick() {
  evader_trail_.push_back(evade());
  scent_.move_goal(goal_, evader_trail_.back()).value();
  scent_.set_cover(ghosts_, lambda_).value();
  scent_.flood();
  for (std::size_t ghost = 0; ghost < ghosts_.size(); ++ghost) {
    const Vec2i to = scent_.climb(ghosts_[ghost]).value().to;
    if (std::ranges::count(ghosts_, to) == 0) {
      ghosts_[ghost] = to;
    }
    ghost_trails_[ghost].push_back(ghosts_[ghost]);
  }
}

/// The move that keeps the most ground which the evader can reach before any ghost.
Vec2i Chase::evade() {
  const Vec2i here = evader_trail_.back();
  claim(ghosts_, ghost_times_, nullptr);
  Vec2i best = here;
  std::tuple<int, int, std::uint64_t> best_score{};
  const auto consider = [&](const Vec2i& to) {
    const int lead = ghost_times_[scent_.map().index(to)];
    const std::tuple score{lead > 1 ? claim({to}, evader_times_, &ghost_times_) : 0, lead,
                           random_.bits()};
    if (score > best_score) {
      best = to;
      best_score = score;
    }
  };
  consider(here);
  for_each_move(scent_.map(), here, consider);
  return best;
}

/// Finds when each cell can be reached, and returns how many can be before the rival, who moves
/// next, is there.
int Chase::claim(const Trail& sources, std::vector<int>& times, const std::vector<int>* rival) {
  const GridMap& map = scent_.map();
  times.assign(map.walls().size(), INT_MAX);
  queue_.clear();
  const auto reach = [&](const Vec2i& cell, int time) {
    const std::size_t at = map.index(cell);
    if (times[at] == INT_MAX && (rival == nullptr || time + 1 < (*rival)[at])) {
      times[at] = time;
      queue_.push_back(cell);
    }
  };
  for (const Vec2i& source : sources) {
    reach(source, 0);
  }
  for (std::size_t next = 0; next < queue_.size();) {
    const Vec2i cell = queue_[next++];
    for_each_move(map, cell, [&](const Vec2i& to) { reach(to, times[map.index(cell)] + 1); });
  }
  return static_cast<int>(queue_.size());
}

}  // namespace pursuit
