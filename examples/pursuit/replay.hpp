#pragma once

#include <span>
#include <string>
#include <throng/diffusion/moving_ai.hpp>
#include "common/replay.hpp"
#include "pursuit/chase.hpp"

namespace pursuit {

/// Plays a chase to its end or to the limit, as a scene of the replay.
void replay_chase(example::App& app, Chase chase, int tick_limit, const std::string& title);

/// A scene in which pursuers from every start climb the scent of the last scenario's goal.
void replay_routes(example::App& app, const GridMap& map,
                   std::span<const throng::Scenario> scenarios);

}  // namespace pursuit
