#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <set>
#include <span>
#include <vector>
#include <throng/assembly.hpp>
#include <throng/matching.hpp>
#include "support/support.hpp"

namespace test {

using throng::AgentActivity;
using throng::AssemblyPhase;
using throng::Vec3f;
using throng::Vec3i;

inline constexpr float frame = 1.0F / 60;

/// The corners go counterclockwise.
inline void add_quad(throng::Mesh& mesh, const std::array<Vec3f, 4>& corners) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) {
    mesh.indices.push_back(first + corner);
  }
}

/// Wound outward. The face at +z comes last.
inline void add_box(throng::Mesh& mesh, const Vec3f& low, const Vec3f& high) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto corner = [&](bool top, bool u, bool v) {
      Vec3f point;
      point[axis] = (top ? high : low)[axis];
      point[(axis + 1) % 3] = (u ? high : low)[(axis + 1) % 3];
      point[(axis + 2) % 3] = (v ? high : low)[(axis + 2) % 3];
      return point;
    };
    for (const bool top : {false, true}) {
      add_quad(mesh, {corner(top, false, false), corner(top, top, !top), corner(top, true, true),
                      corner(top, !top, top)});
    }
  }
}

inline throng::Mesh box_mesh(const Vec3f& low = {0, 0, 0}, const Vec3f& high = {1, 1, 1}) {
  throng::Mesh mesh;
  add_box(mesh, low, high);
  return mesh;
}

/// A block of ports, 0.1 apart, around the origin.
inline throng::Ports block(int x, int y, int z) {
  const Vec3f corner = Vec3i(x, y, z).cast<float>() * 0.05F;
  return must(throng::ports_from_mesh(box_mesh(-corner, corner), {.cell = 0.1}));
}

inline std::vector<Vec3f> scattered(std::size_t count, const Vec3f& corner, std::uint64_t seed) {
  throng::Random random(seed);
  std::vector<Vec3f> points(count);
  for (Vec3f& point : points) {
    point = random.in_box(Vec3f(-corner), corner);
  }
  return points;
}

inline float distance(const Vec3f& a, const Vec3f& b) { return throng::length(Vec3f(a - b)); }

inline float distance_to_nearest(const Vec3f& point, std::span<const Vec3f> others) {
  float least = std::numeric_limits<float>::infinity();
  for (const Vec3f& other : others) {
    least = std::min(least, distance(point, other));
  }
  return least;
}

inline float least_distance(std::span<const Vec3f> points) {
  float least = std::numeric_limits<float>::infinity();
  for (std::size_t at = 1; at < points.size(); ++at) {
    least = std::min(least, distance_to_nearest(points[at], points.first(at)));
  }
  return least;
}

/// Steps until the ensemble is done, calling `each` after every step.
void finish(auto& swarm, const auto& each) {
  for (int step = 0; step == 0 || swarm.busy(); ++step) {
    REQUIRE(step < 20'000);
    must(swarm.step(frame));
    each();
  }
}

void finish(auto& swarm) {
  finish(swarm, [] {});
}

void finish_planning(auto& swarm) { must(swarm.step(0, throng::Budget{})); }

void run_for(auto& swarm, int steps) {
  for (; steps > 0; --steps) {
    must(swarm.step(frame));
  }
}

std::vector<Vec3f> places_of(const auto& swarm, AgentActivity activity) {
  std::vector<Vec3f> places;
  for (std::size_t slot = 0; slot < swarm.size(); ++slot) {
    if (swarm.activities()[slot] == activity) {
      places.push_back(swarm.positions()[slot]);
    }
  }
  return places;
}

/// The number of ports that have an agent exactly on them. Fails if two agents share one.
std::size_t filled_ports(const auto& swarm) {
  const throng::PoseAxes anchor(swarm.anchor());
  std::set<std::uint32_t> filled;
  for (std::size_t slot = 0; slot < swarm.size(); ++slot) {
    if (swarm.activities()[slot] == AgentActivity::docked) {
      const std::uint32_t port = swarm.port_at(slot).value();
      REQUIRE(filled.insert(port).second);
      REQUIRE(distance(swarm.positions()[slot], anchor.to_world(swarm.port_positions()[port])) <
              1e-5F);
    }
  }
  return filled.size();
}

/// The total squared distance of a matcher's answer, which must have as many pairs as can be.
inline double matched_cost(const throng::LeastSquares& matcher, std::span<const Vec3f> agents,
                           std::span<const Vec3f> ports) {
  std::vector<std::uint32_t> port_of(agents.size(), throng::PortMatching::no_port);
  const throng::PortMatching task{agents, ports, port_of, {}};
  matcher(task).finish();
  std::set<std::uint32_t> used;
  double cost = 0;
  for (std::size_t agent = 0; agent < agents.size(); ++agent) {
    if (port_of[agent] != throng::PortMatching::no_port) {
      REQUIRE(used.insert(port_of[agent]).second);
      cost += throng::squared_length(Vec3f(agents[agent] - ports[port_of[agent]]));
    }
  }
  REQUIRE(used.size() == std::min(agents.size(), ports.size()));
  return cost;
}

std::ptrdiff_t count_events(const auto& swarm, throng::AssemblyEvent::Kind kind) {
  return std::ranges::count(swarm.events(), kind, &throng::AssemblyEvent::kind);
}

}  // namespace test
