#include <lemon/network_simplex.h>
#include <lemon/smart_graph.h>
#include "fixtures.hpp"

namespace test {
namespace {

/// By LEMON, for whole coordinates.
long least_cost_by_flow(const std::vector<Vec3f>& agents, const std::vector<Vec3f>& ports) {
  using Graph = lemon::SmartDigraph;
  Graph graph;
  Graph::ArcMap<long> costs(graph);
  const auto link = [&](std::size_t from, std::size_t to, float cost) {
    costs[graph.addArc(Graph::nodeFromId(static_cast<int>(from)),
                       Graph::nodeFromId(static_cast<int>(to)))] = static_cast<long>(cost);
  };
  const std::size_t source = agents.size() + ports.size();
  for (std::size_t node = 0; node < source + 2; ++node) {
    graph.addNode();
  }
  for (std::size_t agent = 0; agent < agents.size(); ++agent) {
    link(source, agent, 0);
    for (std::size_t port = 0; port < ports.size(); ++port) {
      link(agent, agents.size() + port, throng::squared_length(Vec3f(agents[agent] - ports[port])));
    }
  }
  for (std::size_t port = 0; port < ports.size(); ++port) {
    link(agents.size() + port, source + 1, 0);
  }
  const Graph::ArcMap<long> capacities(graph, 1);
  lemon::NetworkSimplex<Graph, long> simplex(graph);
  simplex.costMap(costs)
      .upperMap(capacities)
      .stSupply(Graph::nodeFromId(static_cast<int>(source)),
                Graph::nodeFromId(static_cast<int>(source + 1)),
                static_cast<long>(std::min(agents.size(), ports.size())));
  REQUIRE(simplex.run() == simplex.OPTIMAL);
  return simplex.totalCost();
}

TEST_CASE("the least-squares matcher finds the optimum that LEMON finds") {
  for (const std::size_t count : {1U, 90U, 150U, 260U}) {
    auto agents = scattered(count, {100, 100, 100}, count);
    auto ports = scattered(150, {10, 80, 5}, 1);
    for (auto* points : {&agents, &ports}) {
      for (Vec3f& point : *points) {
        point = point.array().floor();
      }
    }
    CHECK(matched_cost({}, agents, ports) == least_cost_by_flow(agents, ports));
  }
}

}  // namespace
}  // namespace test
