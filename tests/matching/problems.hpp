#pragma once

// Seeded problems, and the checks that every answer must pass.

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/matching.hpp>
#include "support/support.hpp"

namespace test {

inline constexpr double forbidden = std::numeric_limits<double>::infinity();

struct Problem {
  Eigen::MatrixXd costs;
  std::vector<int> capacities{};
  std::vector<int> minimums{};

  [[nodiscard]] int rows() const { return static_cast<int>(costs.rows()); }
  [[nodiscard]] int columns() const { return static_cast<int>(costs.cols()); }
  [[nodiscard]] int capacity(int column) const {
    return capacities.empty() ? 1 : capacities[static_cast<std::size_t>(column)];
  }
  [[nodiscard]] int minimum(int column) const {
    return minimums.empty() ? 0 : minimums[static_cast<std::size_t>(column)];
  }
  [[nodiscard]] throng::MatchOptions options() const {
    return {.capacities = capacities, .minimums = minimums};
  }
};

/// What an independent solver found. No pairs, -1, if the minimums cannot be met.
struct Optimum {
  int pairs = -1;
  double cost = 0;
};

enum class Family { wide, ties, product, distance, offsets, negative, count };

/// Whole numbers.
inline Eigen::MatrixXd random_costs(throng::Random& random, Family family, int rows, int columns) {
  const auto draw = [&](int count) {
    return Eigen::MatrixXd::NullaryExpr(count, 2, [&] { return random.below(1000); }).eval();
  };
  const Eigen::MatrixXd a = draw(rows);
  const Eigen::MatrixXd b = draw(columns);
  return Eigen::MatrixXd::NullaryExpr(rows, columns, [&](Eigen::Index i, Eigen::Index j) -> double {
    const double x = a(i, 0) - b(j, 0) / 4;
    const double y = a(i, 1) - b(j, 1);
    switch (family) {
      case Family::ties:
        return random.below(4);
      case Family::product:
        return a(i, 0) * b(j, 0);
      case Family::distance:
        return std::floor(x * x + y * y);
      case Family::offsets:
        return a(i, 0) + b(j, 0) + random.below(2);
      case Family::negative:
        return -random.below(1000) - 1;
      default:
        return random.below(1'000'000);
    }
  });
}

/// Any family, shape, pattern of forbidden pairs and kind of seats.
inline Problem random_problem(throng::Random& random, int most) {
  const int rows = random.between(0, most);
  const bool seats = random.chance(0.5);
  const int columns = random.chance(0.3) ? rows : random.between(0, seats ? most / 2 + 1 : most);
  const auto family = static_cast<Family>(random.below(static_cast<int>(Family::count)));
  Problem problem{random_costs(random, family, rows, columns)};
  const double share = random.chance(0.5) ? 0 : std::sqrt(random.uniform());
  const bool by_label = random.chance(0.3);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      if (by_label ? (i % 3 == 0) != (j % 5 == 0) && share > 0 : random.chance(share)) {
        problem.costs(i, j) = forbidden;
      }
    }
  }
  const int roomiest = random.between(1, 3 * rows / (columns + 1) + 2);
  const double bounded = random.chance(0.5) ? 0 : random.uniform();
  for (int j = 0; seats && j < columns; ++j) {
    const int capacity = random.between(0, roomiest);
    problem.capacities.push_back(capacity);
    problem.minimums.push_back(random.chance(bounded) ? random.between(0, capacity) : 0);
  }
  return problem;
}

/// The first way in which the matching breaks the rules or its duals fail to prove it, or "".
inline std::string flaw_in(const throng::Matching& found, const Problem& problem,
                           double slack = 0) {
  if (std::ssize(found.column_of) != problem.rows() ||
      std::ssize(found.row_duals) != problem.rows() ||
      std::ssize(found.column_duals) != problem.columns()) {
    return "sizes";
  }
  const int* column_of = found.column_of.data();
  const double* u = found.row_duals.data();
  const double* v = found.column_duals.data();
  const double greatest = problem.rows() == 0 ? 0 : *std::max_element(u, u + problem.rows());
  int pairs = 0;
  double cost = 0;
  for (int i = 0; i < problem.rows(); ++i) {
    const int j = column_of[i];
    if (j < 0 ? !(u[i] >= greatest - slack)
              : !(std::abs(problem.costs(i, j) - u[i] - v[j]) <= slack)) {
      return "the dual of row " + std::to_string(i);
    }
    pairs += j < 0 ? 0 : 1;
    cost += j < 0 ? 0 : problem.costs(i, j);
  }
  for (int j = 0; j < problem.columns(); ++j) {
    const auto load = std::count(column_of, column_of + problem.rows(), j);
    if (load < problem.minimum(j) || load > problem.capacity(j) ||
        (v[j] < -slack && load < problem.capacity(j)) ||
        (v[j] > slack && load > problem.minimum(j))) {
      return "the load of column " + std::to_string(j);
    }
    for (int i = 0; i < problem.rows(); ++i) {
      if (!(u[i] + v[j] <= problem.costs(i, j) + slack)) {
        return "the duals of pair " + std::to_string(i) + ", " + std::to_string(j);
      }
    }
  }
  return pairs == found.pairs && std::abs(cost - found.cost) <= slack * pairs ? "" : "the totals";
}

/// Checks a solve of whole numbers against an independent one.
inline void check_optimal(const throng::Result<throng::Matching>& found, const Problem& problem,
                          const Optimum& best) {
  if (best.pairs < 0) {
    REQUIRE(!found);
    CHECK(found.error().code() == throng::ErrorCode::infeasible);
    return;
  }
  const throng::Matching matching = must(found);
  CHECK(matching.pairs == best.pairs);
  CHECK(matching.cost == best.cost);
  CHECK(flaw_in(matching, problem) == "");
}

inline bool same_bits(const throng::Matching& a, const throng::Matching& b) {
  return a.pairs == b.pairs && a.cost == b.cost && a.column_of == b.column_of &&
         a.row_duals == b.row_duals && a.column_duals == b.column_duals;
}

}  // namespace test
