#pragma once

#include <span>
#include <string>
#include "common/picture.hpp"
#include "pursuit/chase.hpp"
#include "pursuit/routes.hpp"

namespace pursuit {

/// The scent of the last scenario's goal, and the ways to it from the starts.
example::Picture draw_routes(const GridMap& map, std::span<const throng::Scenario> scenarios,
                             const Routes& routes);

/// The end of a chase, with the last moves of all who are in it.
example::Picture draw_chase(const Chase& chase, const std::string& title,
                            const std::string& record);

example::Picture side_by_side(const example::Picture& left, const example::Picture& right);

}  // namespace pursuit
