#pragma once

#include <cstdint>
#include <vector>
#include <throng/diffusion/scent.hpp>
#include "pursuit/maps.hpp"

namespace pursuit {

/// Ghosts climb the scent of an evader who is as fast as they are. Ghosts know nothing of each
/// other: they work together only if each hides the scent from those behind it.
class Chase {
 public:
  /// `lambda` is that of a ghost's cell: 1 leaves the scent alone, and `cover::hiding` hides it.
  Chase(const GridMap& map, const std::vector<Vec2i>& area, int ghosts, double lambda,
        std::uint64_t seed);

  void tick();

  [[nodiscard]] bool caught() const;
  [[nodiscard]] int ticks() const { return static_cast<int>(evader_trail_.size()) - 1; }
  [[nodiscard]] const throng::Scent& scent() const { return scent_; }
  [[nodiscard]] const Trail& evader_trail() const { return evader_trail_; }
  [[nodiscard]] const std::vector<Trail>& ghost_trails() const { return ghost_trails_; }

 private:
  Vec2i evade();
  int claim(const Trail& sources, std::vector<int>& times, const std::vector<int>* rival);

  throng::Scent scent_;
  throng::Random random_;
  double lambda_;
  throng::ScentGoalId goal_;
  Trail ghosts_;
  Trail evader_trail_;
  std::vector<Trail> ghost_trails_;
  std::vector<int> ghost_times_;
  std::vector<int> evader_times_;
  Trail queue_;
};

}  // namespace pursuit
