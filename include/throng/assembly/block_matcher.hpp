#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/grouping.hpp>
#include <throng/assembly/pose.hpp>
#include <throng/assembly/work.hpp>
#include <throng/core/budget.hpp>
#include <throng/core/late.hpp>
#include <throng/matching/solver.hpp>

namespace throng::detail::assembly {

/// Agents, ports, and a matching that uses every port.
template <class Point>
struct Pairing {
  std::span<const Point> agents;
  std::span<const Point> ports;
  std::span<std::uint32_t> port_of;  ///< `nobody` for a spare agent.
};

/// Matches them all, for the least total squared distance.
template <class Point>
SlicedWork match_exactly(const Context& context, Pairing<Point> pairing) {
  Late<MatchSolver, Point> solver(context);
  const auto costs = squared_distances(pairing.agents, pairing.ports);
  solver.begin(costs).value();
  while (solver.solving()) {
    const std::uint64_t units = solver.advance(costs, Budget::units(100'000)).value().units;
    co_yield units;
  }
  for (std::size_t agent = 0; agent < pairing.agents.size(); ++agent) {
    const int port = solver.matching().column_of[agent];
    pairing.port_of[agent] = port < 0 ? nobody : static_cast<std::uint32_t>(port);
  }
}

/// The mean of some points, and their root mean square distance from it.
template <class Point>
struct Spread {
  Point center;
  float radius;

  using Wide = WithScalar<double, Point>;

  explicit Spread(std::span<const Point> points) {
    Wide sum = Wide::Zero();
    double squares = 0;
    for (const Point& point : points) {
      const Wide offset = (point - points[0]).template cast<double>();
      sum += offset;
      squares += squared_length(offset);
    }
    const auto count = static_cast<double>(points.size());
    center = points[0] + (sum / count).template cast<float>();
    const double variance = squares / count - squared_length(Wide(sum / count));
    radius = variance > 1e-36 ? static_cast<float>(std::sqrt(variance)) : 1;
  }

  [[nodiscard]] Point standard(const Point& point) const { return (point - center) / radius; }
};

/// What a sweep's blocks cost before and after it.
struct SweepCosts {
  double before = 0;
  double after = 0;
};

/// Improves a pairing by matching blocks of agents exactly, among the ports that they hold. The
/// blocks are dealt to a fixed number of lanes, so the pieces of work do not depend on the threads.
template <class Point>
class BlockMatcher {
  using Item = ItemOf<Point>;

 public:
  explicit BlockMatcher(const Context& context) : context_(context), lanes_(context.memory) {
    lanes_.reserve(lane_count);
    while (lanes_.size() < lane_count) {
      lanes_.emplace_back(context);
    }
  }

  [[nodiscard]] const Context& context() const { return context_; }

  /// Each run of `block` members is a block of agents.
  SlicedWork sweep(Pairing<Point> pairing, std::span<const Item> members, std::size_t block) {
    const std::size_t share = (members.size() / block / lane_count + 1) * block;
    for (Lane& lane : lanes_) {
      lane.begin(members.first((std::min)(share, members.size())), block);
      members = members.subspan(lane.rest.size());
    }
    while (std::ranges::any_of(lanes_, &Lane::busy)) {
      parallel_for(context_.executor, lane_count, 1,
                   [&](std::size_t lane, std::size_t end, std::size_t) {
                     for (; lane < end; ++lane) {
                       lanes_[lane].advance(pairing, block);
                     }
                   });
      std::uint64_t units = 0;
      for (const Lane& lane : lanes_) {
        units += lane.spent;
      }
      co_yield units;
    }
  }

  /// Of the last sweep.
  [[nodiscard]] SweepCosts costs() const {
    SweepCosts total;
    for (const Lane& lane : lanes_) {
      total.before += lane.costs.before;
      total.after += lane.costs.after;
    }
    return total;
  }

 private:
  static constexpr std::size_t lane_count = 8;

  struct Lane {
    Late<MatchSolver, Point> solver;
    std::pmr::vector<Point> agents;
    std::pmr::vector<Point> ports;
    std::pmr::vector<std::uint32_t> port_numbers;
    std::span<const Item> members;  ///< Of the block at hand.
    std::span<const Item> rest;
    SweepCosts costs;
    std::uint64_t spent = 0;

    explicit Lane(const Context& context)
        : solver({.memory = context.memory, .simd = context.simd}),
          agents(context.memory),
          ports(context.memory),
          port_numbers(context.memory) {}

    [[nodiscard]] bool busy() const { return solver.solving() || !rest.empty(); }

    void begin(std::span<const Item> share, std::size_t block) {
      rest = share;
      costs = {};
      block = (std::min)(block, share.size());
      solver.reserve(block, block).value();
      agents.reserve(block);
      ports.reserve(block);
      port_numbers.reserve(block);
    }

    void advance(const Pairing<Point>& pairing, std::size_t block) {
      Meter meter(Budget::units(40'000));
      while (busy() && meter.allow()) {
        if (!solver.solving()) {
          load(pairing, (std::min)(block, rest.size()));
          meter.charge(16 * members.size());
        }
        if (solver.solving() && solver.advance(squared_distances(agents, ports), meter).value()) {
          store(pairing);
        }
      }
      spent = meter.spent();
    }

    void load(const Pairing<Point>& pairing, std::size_t count) {
      members = rest.first(count);
      rest = rest.subspan(count);
      agents.clear();
      ports.clear();
      port_numbers.clear();
      for (const Item& member : members) {
        agents.push_back(pairing.agents[member.index]);
        if (const std::uint32_t port = pairing.port_of[member.index]; port != nobody) {
          ports.push_back(pairing.ports[port]);
          port_numbers.push_back(port);
        }
      }
      // With no spare agent, moving or scaling a side changes no choice, and speeds the solve.
      if (agents.size() == ports.size()) {
        standardize(agents);
        standardize(ports);
      }
      if (!ports.empty()) {
        solver.begin(squared_distances(agents, ports)).value();
      }
    }

    static void standardize(std::span<Point> points) {
      const Spread<Point> spread(points);
      for (Point& point : points) {
        point = spread.standard(point);
      }
    }

    void store(const Pairing<Point>& pairing) {
      for (std::size_t row = 0; row < members.size(); ++row) {
        const Point& agent = pairing.agents[members[row].index];
        const auto cost_to = [&](std::uint32_t port) {
          return port == nobody ? 0 : squared_length(Point(agent - pairing.ports[port]));
        };
        const int column = solver.matching().column_of[row];
        std::uint32_t& port = pairing.port_of[members[row].index];
        costs.before += cost_to(port);
        port = column < 0 ? nobody : port_numbers[static_cast<std::size_t>(column)];
        costs.after += cost_to(port);
      }
    }
  };

  Context context_;
  std::pmr::vector<Lane> lanes_;
};

}  // namespace throng::detail::assembly
