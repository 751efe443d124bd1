#include <cstdint>
#include <lemon/list_graph.h>
#include <lemon/network_simplex.h>
#include "matching/problems.hpp"

namespace {

/// A least-cost flow in which a row may skip the columns, at a cost that no matching can make up.
test::Optimum lemon_optimum(const test::Problem& problem) {
  using Graph = lemon::ListDigraph;
  constexpr std::int64_t skip = 1'000'000'000'000;
  Graph graph;
  Graph::ArcMap<std::int64_t> cost(graph);
  Graph::ArcMap<int> lower(graph);
  Graph::ArcMap<int> upper(graph);
  Graph::NodeMap<int> supply(graph);
  const auto add_node = [&](int amount) {
    const auto node = graph.addNode();
    supply[node] = amount;
    return node;
  };
  const auto add_arc = [&](Graph::Node from, Graph::Node to, std::int64_t price, int least,
                           int most) {
    const auto arc = graph.addArc(from, to);
    cost[arc] = price;
    lower[arc] = least;
    upper[arc] = most;
  };
  const auto sink = add_node(-problem.rows());
  for (int j = 0; j < problem.columns(); ++j) {
    add_arc(add_node(0), sink, 0, problem.minimum(j), problem.capacity(j));
  }
  for (int i = 0; i < problem.rows(); ++i) {
    const auto row = add_node(1);
    add_arc(row, sink, skip, 0, 1);
    for (int j = 0; j < problem.columns(); ++j) {
      if (problem.costs(i, j) < test::forbidden) {
        add_arc(row, Graph::nodeFromId(j + 1), static_cast<std::int64_t>(problem.costs(i, j)), 0,
                1);
      }
    }
  }
  lemon::NetworkSimplex<Graph, int, std::int64_t> simplex(graph);
  if (simplex.costMap(cost).lowerMap(lower).upperMap(upper).supplyMap(supply).run() !=
      decltype(simplex)::OPTIMAL) {
    return {};
  }
  const std::int64_t skipped = (simplex.totalCost() + skip / 2) / skip;
  return {problem.rows() - static_cast<int>(skipped),
          static_cast<double>(simplex.totalCost() - skipped * skip)};
}

/// Redraws a few rows and columns, which it adds to the lists, and one column's seats.
void edit(test::Problem& problem, throng::Random& random, std::vector<int>& rows,
          std::vector<int>& columns) {
  const auto redraw = [&](auto line) {
    const double holes = random.chance(0.3) ? random.uniform() : 0;
    for (double& cost : line) {
      cost = random.chance(holes) ? test::forbidden : random.between(-100, 5000);
    }
  };
  for (int count = random.below(3); count > 0; --count) {
    redraw(problem.costs.row(rows.emplace_back(random.below(problem.rows()))));
  }
  for (int count = random.below(3); count > 0; --count) {
    redraw(problem.costs.col(columns.emplace_back(random.below(problem.columns()))));
  }
  if (!problem.capacities.empty()) {
    const auto column = random.below(problem.capacities.size());
    problem.capacities[column] = random.below(4);
    problem.minimums[column] = random.below(problem.capacities[column] + 1);
  }
}

}  // namespace

TEST_CASE("the optimum is LEMON's, for any shape, seats and forbidden pairs") {
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed);
    const auto problem = test::random_problem(random, seed % 5 == 0 ? 300 : 50);
    test::check_optimal(throng::match(problem.costs, problem.options()), problem,
                        lemon_optimum(problem));
  }
}

TEST_CASE("warm solves stay at LEMON's optimum while rows, columns and seats change") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed, 1);
    auto problem = test::random_problem(random, seed % 5 == 0 ? 200 : 40);
    throng::MatchSolver solver;
    std::vector<int> rows;
    std::vector<int> columns;
    for (int round = 0; round < 6 && problem.costs.size() > 0; ++round) {
      CAPTURE(round);
      edit(problem, random, rows, columns);
      auto options = problem.options();
      options.warm = true;
      if (random.chance(0.7)) {
        options.changes = {.rows = rows, .columns = columns};
      }
      const auto solved = solver.solve(problem.costs, options);
      using Found = throng::Result<throng::Matching>;
      test::check_optimal(solved ? Found(solver.matching()) : Found(solved.error()), problem,
                          lemon_optimum(problem));
      if (solved) {
        rows.clear();
        columns.clear();
      }
    }
  }
}
