#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>
#include <utility>
#include <vector>

namespace test {

struct Optimum {
  int placed = 0;
  double cost = 0;
};

/// The most agents at the least cost, by LEMON's network simplex, on costs rounded to millionths.
class LemonProblem {
 public:
  /// `cost(agent, space)` is infinite where a pair is forbidden, and otherwise within +-1e4.
  LemonProblem(int agents, const std::vector<int>& capacities, const auto& cost)
      : agents_(agents), sink_(agents + static_cast<int>(capacities.size())) {
    std::vector<std::pair<int, int>> arcs;
    for (int agent = 0; agent < agents; ++agent) {
      for (int space = agents; space < sink_; ++space) {
        if (const double price = cost(agent, space - agents); std::isfinite(price)) {
          arcs.emplace_back(agent, space);
          prices_.values.push_back(std::llround(price * 1e6));
        }
      }
      arcs.emplace_back(agent, sink_);
      prices_.values.push_back(left_out);
    }
    limits_.values.assign(arcs.size(), 1);
    for (const int capacity : capacities) {
      arcs.emplace_back(agents++, sink_);
      prices_.values.push_back(0);
      limits_.values.push_back(capacity);
    }
    graph_.build(sink_ + 1, arcs.begin(), arcs.end());
  }

  Optimum solve() {
    Graph::NodeMap<int> supplies(graph_, 0);
    for (int agent = 0; agent < agents_; ++agent) {
      supplies[Graph::node(agent)] = 1;
    }
    supplies[Graph::node(sink_)] = -agents_;
    lemon::NetworkSimplex<Graph, int, std::int64_t> simplex(graph_);
    simplex.costMap(prices_).upperMap(limits_).supplyMap(supplies).run();
    Optimum best;
    for (Graph::ArcIt arc(graph_); arc != lemon::INVALID; ++arc) {
      if (simplex.flow(arc) == 1 && Graph::index(graph_.target(arc)) != sink_) {
        ++best.placed;
        best.cost += static_cast<double>(prices_[arc]) / 1e6;
      }
    }
    return best;
  }

 private:
  using Graph = lemon::StaticDigraph;
  static constexpr std::int64_t left_out = std::int64_t{1} << 44U;

  template <class T>
  struct ByArc {
    std::vector<T> values;
    T operator[](Graph::Arc arc) const {
      return values[static_cast<std::size_t>(Graph::index(arc))];
    }
  };

  int agents_;
  int sink_;
  Graph graph_;
  ByArc<std::int64_t> prices_;
  ByArc<int> limits_;
};

}  // namespace test
