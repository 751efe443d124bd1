#pragma once

// The colors that the picture and the replay share.

#include <array>
#include "chronicle.hpp"

namespace town {

using example::Color;
namespace colors = example::colors;

struct Pursuit {
  const char* name;
  Color color;
};

/// Activities that are not here count as idling.
inline constexpr std::array<Pursuit, Chronicle::pursuits> all_pursuits{{{"dead", colors::white},
                                                                        {"heal", colors::pink},
                                                                        {"hunt", colors::green},
                                                                        {"scene", colors::red},
                                                                        {"bury", colors::purple},
                                                                        {"build", colors::teal},
                                                                        {"work", colors::orange},
                                                                        {"eat", colors::yellow},
                                                                        {"sleep", colors::blue},
                                                                        {"gather", {176, 132, 104}},
                                                                        {"idle", colors::gray}}};

inline std::size_t pursuit_of(const throng::Targeting& targeting, AgentId agent) {
  const std::string_view name =
      targeting.is_dead(agent) ? "dead" : targeting.name(targeting.target(agent)->activity);
  std::size_t at = 0;
  while (at + 1 < all_pursuits.size() && all_pursuits[at].name != name) {
    ++at;
  }
  return at;
}

inline Color color_of(Kind kind) {
  constexpr std::array by_kind{colors::blue,         colors::yellow, colors::pink,  colors::pink,
                               colors::orange,       colors::orange, colors::teal,  colors::green,
                               Color{176, 132, 104}, colors::purple, colors::slate, colors::red};
  return by_kind[static_cast<std::size_t>(kind)];
}

}  // namespace town
