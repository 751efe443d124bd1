#pragma once

#include <optional>
#include <string>
#include "common/picture.hpp"
#include "soccer/game.hpp"

namespace soccer {

/// A moment of a game, with the move that led to a goal if one has just been scored.
struct Moment {
  Game game;
  std::optional<Ball> goal;
  std::string caption;
};

/// One team's two layers in a game with collaboration, over the same in a game without.
example::Picture draw(const Moment& together, const Moment& alone);

}  // namespace soccer
