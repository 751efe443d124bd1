#pragma once

#include <cmath>
#include <cstdint>
#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>
#include <utility>
#include <vector>
#include "matching/workloads.hpp"

namespace bench {

/// An assignment as LEMON's network simplex takes it, in whole numbers. Building it is not timed.
class LemonNetwork {
 public:
  LemonNetwork(const Assignment& problem, const double* cells)
      : scale_(problem.family == Family::ties || problem.family == Family::product ? 1 : 1e9),
        rows_to_spare_(problem.rows > problem.columns * problem.capacity) {
    const auto matrix = problem.matrix(cells);
    std::vector<std::pair<int, int>> arcs;
    for (int row = 0; row < problem.rows; ++row) {
      for (int column = 0; column < problem.columns; ++column) {
        if (matrix(row, column) < forbidden) {
          arcs.emplace_back(row, problem.rows + column);
        }
      }
    }
    graph_.build(problem.rows + problem.columns, arcs.begin(), arcs.end());
    for (int arc = 0; const auto& [from, to] : arcs) {
      costs_[Graph::arc(arc++)] = std::llround(matrix(from, to - problem.rows) * scale_);
    }
    for (int node = 0; node < graph_.nodeNum(); ++node) {
      supplies_[Graph::node(node)] = node < problem.rows ? 1 : -problem.capacity;
    }
  }

  [[nodiscard]] double solve() const {
    Simplex simplex(graph_);
    simplex.costMap(costs_).supplyMap(supplies_);
    simplex.supplyType(rows_to_spare_ ? Simplex::LEQ : Simplex::GEQ).run();
    return static_cast<double>(simplex.totalCost()) / scale_;
  }

 private:
  using Graph = lemon::StaticDigraph;
  using Simplex = lemon::NetworkSimplex<Graph, int, std::int64_t>;

  Graph graph_;
  Graph::ArcMap<std::int64_t> costs_{graph_};
  Graph::NodeMap<int> supplies_{graph_};
  double scale_;
  bool rows_to_spare_;
};

}  // namespace bench
