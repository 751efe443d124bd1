#pragma once

#include <algorithm>
#include <cmath>
#include <throng/assembly/ensemble.hpp>
#include "common/replay.hpp"

namespace assembly {

inline constexpr example::Color steel{206, 218, 240};

/// From blue through steel to gold, which brings out a shape's relief.
inline std::uint32_t tint_at(float share) {
  const example::Color end =
      share < 0.42F ? example::Color{50, 100, 230} : example::Color{255, 206, 90};
  return example::rgb(steel.toward(end, std::isfinite(share) ? 3.5F * std::abs(share - 0.42F) : 0));
}

/// The paper's look: agents are cubes, and open ports are translucent ones.
void sketch_ensemble(throng::Sketch& sketch, const auto& swarm, float size) {
  using enum throng::AgentActivity;
  using example::look;
  constexpr auto cube = throng::Glyph::cube;
  float back = HUGE_VALF;
  float front = -HUGE_VALF;
  for (const throng::Vec3f& port : swarm.port_positions()) {
    back = std::min(back, port.z());
    front = std::max(front, port.z());
  }
  for (std::size_t agent = 0; agent < swarm.size(); ++agent) {
    const throng::AgentActivity activity = swarm.activities()[agent];
    const throng::Look style = activity == docked ? look("docked", steel, cube, size)
                               : activity == waiting
                                   ? look("waiting", example::colors::purple, cube, size)
                                   : look("mobile", example::colors::orange, cube, size);
    auto mark = sketch.agent(style, agent, swarm.positions()[agent]);
    if (activity == docked) {
      mark.tint(tint_at((swarm.positions()[agent].z() - back) / (front - back)));
    }
    if (const auto port = swarm.port_at(agent)) {
      mark.state("port", *port);
    }
  }
  constexpr std::uint64_t first_port_id = std::uint64_t{1} << 32U;
  for (std::size_t port = 0; port < swarm.port_positions().size(); ++port) {
    if (swarm.is_open(port)) {
      throng::Look style = look("open port", example::colors::teal.faded(0.22F), cube, size);
      style.glides = false;
      sketch.agent(style, first_port_id + port, swarm.port_positions()[port]);
    }
  }
  sketch.plot(look("docked", example::colors::white), swarm.count(docked));
  sketch.caption(name_of(swarm.phase()));
}

}  // namespace assembly
