#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/coarse_to_fine.hpp>
#include <throng/assembly/matcher.hpp>

namespace throng {

/// The matcher for the least total squared distance, under which no two paths cross.
struct LeastSquares {
  /// Exact while agents times ports is at most the square of this; above, coarse to fine.
  std::size_t exact_limit = 5000;

  SlicedWork operator()(const std::same_as<PortMatching> auto& task) const {
    if (task.agents.size() >= task.ports.size()) {
      co_yield cover(task.context(), task.agents, task.ports, task.port_of);
      co_return;
    }
    std::pmr::vector<std::uint32_t> agent_of(task.ports.size(), task.context().memory);
    co_yield cover(task.context(), task.ports, task.agents, agent_of);
    for (std::uint32_t port = 0; port < agent_of.size(); ++port) {
      if (agent_of[port] != PortMatching::no_port) {
        task.port_of[agent_of[port]] = port;
      }
    }
  }

 private:
  /// Matches each of the few to one of the many.
  template <class Point>
  [[nodiscard]] SlicedWork cover(const Context& context, std::span<const Point> many,
                                 std::span<const Point> few,
                                 std::span<std::uint32_t> partner_of) const {
    using Planner = detail::assembly::CoarseToFine<Point>;
    const auto limit = static_cast<double>(exact_limit);
    const double pairs = static_cast<double>(many.size()) * static_cast<double>(few.size());
    return pairs <= limit * limit || few.size() < Planner::fewest_ports
               ? detail::assembly::match_exactly<Point>(context, {many, few, partner_of})
               : Planner::match(context, {many, few, partner_of});
  }
};

}  // namespace throng
