#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/diffusion/field.hpp>

namespace soccer {

using throng::Vec2f;
using throng::Vec2i;

struct Rules {
  int players = 8;  ///< In each team.
  int goals = 1;    ///< For each team to defend.
  int balls = 1;
  bool collaborate = true;  ///< Whether players change the lambda of the cells that they stand on.
};

struct Player {
  std::size_t team;
  Vec2i cell;
  int resting = 0;  ///< Ticks until it may touch a ball again.
};

struct Goal {
  std::size_t attackers;
  Vec2i cell;
};

struct Kick {
  std::size_t player;
  Vec2f from;
};

struct Ball {
  Vec2f position;
  Vec2f target;
  std::vector<Kick> move;  ///< Since the other team last touched it.

  [[nodiscard]] Vec2i cell() const { return (position.array() + 0.5F).cast<int>(); }
};

struct Tally {
  std::array<int, 2> score{};
  int kicks = 0;
  int passes = 0;  ///< Kicks that a teammate was the next to touch, at least five cells on.
};

/// No player has a role, or knows where anyone is. Each team has two layers:
/// - `run`: every cell emits a little and a ball much, and teammates absorb it. Climbing it takes
///   the nearest player to a ball, and the others to open space.
/// - `kick`: the goals to attack are pinned, teammates amplify them and opponents block them.
///   A ball is kicked to the best cell in range, which is often a free teammate further up.
class Game {
 public:
  static constexpr int width = 75;
  static constexpr int height = 47;
  static constexpr float goal_radius = 2.5F;

  Game(const Rules& rules, std::uint64_t seed, const throng::Context& context);

  /// Returns a ball that went in, as it was at that moment, if any did.
  std::optional<Ball> tick();

  static int run_layer(std::size_t team) { return static_cast<int>(team); }
  static int kick_layer(std::size_t team) { return static_cast<int>(2 + team); }

  [[nodiscard]] const throng::Field<>& field() const { return field_; }
  [[nodiscard]] const std::vector<Player>& players() const { return players_; }
  [[nodiscard]] const std::vector<Goal>& goals() const { return goals_; }
  [[nodiscard]] const std::vector<Ball>& balls() const { return balls_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// The mean distance from a player to its nearest teammate.
  [[nodiscard]] double spread() const;

 private:
  void mark_field(bool present);
  void run(Player& player);
  void touch(Ball& ball);
  bool scores(const Ball& ball);
  Ball new_ball();

  Rules rules_;
  throng::Random random_;
  throng::Field<> field_;
  std::vector<Player> players_;
  std::vector<Goal> goals_;
  std::vector<Ball> balls_;
  Tally tally_;
};

}  // namespace soccer
