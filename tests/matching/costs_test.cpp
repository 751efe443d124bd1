#include <cmath>
#include <cstdint>
#include <span>
#include <vector>
#include "matching/problems.hpp"

namespace {

using test::must;
using throng::match;

struct Lists {
  std::vector<std::size_t> starts{0};
  std::vector<int> candidates;
  std::vector<double> costs;

  /// From the last column to the first, and some pairs a second time at a higher cost.
  explicit Lists(const Eigen::MatrixXd& matrix) {
    for (const auto& row : matrix.rowwise()) {
      for (auto column = static_cast<int>(row.size()); column-- > 0;) {
        for (int extra = column % 7 == 0 ? 1 : 0; extra >= 0 && row[column] < test::forbidden;
             --extra) {
          candidates.push_back(column);
          costs.push_back(row[column] + extra);
        }
      }
      starts.push_back(costs.size());
    }
  }

  [[nodiscard]] throng::SparseCosts over(Eigen::Index columns) const {
    return {static_cast<std::size_t>(columns), starts, candidates, costs};
  }
};

template <class Point>
void check_points(int rows, int columns, int capacity) {
  throng::Random random(6);
  const auto scatter = [&](int count, int spread) {
    std::vector<Point> points(static_cast<std::size_t>(count));
    for (Point& point : points) {
      for (int axis = 0; axis < point.size(); ++axis) {
        point[axis] = static_cast<typename Point::Scalar>(random.below(axis == 0 ? 1000 : spread));
      }
    }
    return points;
  };
  const auto from = scatter(rows, 1000);
  const auto to = scatter(columns, 100);
  test::Problem problem{Eigen::MatrixXd(rows, columns), std::vector(to.size(), capacity)};
  for (std::size_t i = 0; i < from.size(); ++i) {
    for (std::size_t j = 0; j < to.size(); ++j) {
      problem.costs(static_cast<int>(i), static_cast<int>(j)) =
          throng::squared_length(from[i] - to[j]);
    }
  }
  const auto squared = must(match(throng::squared_distances(from, to), problem.capacities));
  CHECK(squared.pairs == std::min(rows, columns * capacity));
  CHECK(test::flaw_in(squared, problem) == "");
  problem.costs = problem.costs.cwiseSqrt();
  CHECK(test::flaw_in(must(match(throng::distances(from, to), problem.capacities)), problem,
                      1e-9) == "");
}

}  // namespace

TEST_CASE("every form of the same costs gives the same optimum") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed, 3);
    const auto problem = test::random_problem(random, seed % 3 == 0 ? 250 : 30);
    const Eigen::MatrixXd& costs = problem.costs;
    const auto expected = match(costs, problem.options());
    const auto best = expected ? test::Optimum{expected->pairs, expected->cost} : test::Optimum{};
    const auto agrees = [&](const auto& form) {
      test::check_optimal(match(form, problem.options()), problem, best);
    };
    const auto rows = static_cast<std::size_t>(costs.rows());
    const auto columns = static_cast<std::size_t>(costs.cols());
    const auto cell = [&](std::size_t i, std::size_t j) { return costs.data()[j * rows + i]; };
    agrees(throng::cost_function(rows, columns, cell));
    agrees(throng::cost_function(rows, columns, [&](std::size_t i, std::span<double> out) {
      for (std::size_t j = 0; j < columns; ++j) {
        out[j] = cell(i, j);
      }
    }));
    agrees(Lists(costs).over(costs.cols()));
    const Eigen::MatrixXd turned = costs.transpose();
    agrees(turned.transpose());
    const Eigen::MatrixXf narrow = turned.cast<float>();
    agrees(narrow.transpose());
    agrees(costs.cast<float>());
  }
}

TEST_CASE("blocks, strided maps and matrices of integers are read in place") {
  const Eigen::MatrixXi whole{{9, 9, 9, 9}, {9, 4, 0, 1}, {9, 2, 0, 8}};
  CHECK(must(match(whole.bottomRightCorner(2, 3))).cost == 1);
  using Strided = Eigen::Map<const Eigen::MatrixXi, 0, Eigen::OuterStride<>>;
  CHECK(must(match(Strided(&whole(1, 1), 2, 2, Eigen::OuterStride<>(6)))).cost == 3);
  CHECK(must(match(whole.row(1))).column_of[0] == 2);
  CHECK(must(match(-whole)).cost == -26);
}

TEST_CASE("two sets of points are matched as the matrix of their distances is") {
  check_points<throng::Vec3f>(40, 50, 1);
  check_points<throng::Vec3f>(500, 400, 1);
  check_points<throng::Vec3f>(1100, 1100, 1);
  check_points<throng::Vec2d>(2000, 70, 25);
  check_points<throng::Vec2d>(1500, 1030, 2);
  check_points<throng::Vec<int, 1>>(200, 200, 1);
  check_points<throng::Vec<int, 5>>(150, 200, 1);
}

TEST_CASE("bad points and lists are refused") {
  const std::vector<throng::Vec3f> good(3, throng::Vec3f::Zero());
  const std::vector<throng::Vec3f> bad{{0, 0, 0}, {0, NAN, 0}};
  CHECK(test::fails_with(match(throng::distances(good, bad)), "column 1 has the coordinate"));
  CHECK(test::fails_with(match(throng::distances(bad, good)), "row 1 has the coordinate"));

  Lists lists(Eigen::MatrixXd::Ones(3, 3));
  CHECK(test::fails_with(match(lists.over(2)), "row 0 lists column 2"));
  lists.starts[2] = 100;
  CHECK(test::fails_with(match(lists.over(3)), "row 1 cannot run"));
  lists.costs.pop_back();
  CHECK(test::fails_with(match(lists.over(3)), "12 candidates but 11 costs"));
}

TEST_CASE("a problem of more than 2^31 cells is solved, and a side past the limit is refused") {
  // Row i of this map starts one number after row i + 1, so its only zero is in column i.
  constexpr int size = 46'400;
  std::vector<double> line(2 * size, 1);
  line[size] = 0;
  using Rows = Eigen::Matrix<double, -1, -1, Eigen::RowMajor>;
  using Stride = Eigen::OuterStride<>;
  const auto found =
      must(match(Eigen::Map<const Rows, 0, Stride>(&line[size], size, size, Stride(-1))));
  CHECK(found.cost == 0);
  CHECK(found.column_of.back() == size - 1);

  const auto never_asked = [](std::size_t /*row*/, std::size_t /*column*/) { return 0.0; };
  CHECK(test::fails_with(match(throng::cost_function(throng::max_match_size + 1, 1, never_asked)),
                         "each side may be at most"));
}

TEST_CASE("a warm solve may find that all the candidates are gone") {
  Lists lists(Eigen::MatrixXd::Ones(3, 3));
  throng::MatchSolver solver;
  must(solver.solve(lists.over(3)));
  lists = Lists(Eigen::MatrixXd::Constant(3, 3, test::forbidden));
  must(solver.solve(lists.over(3), {.warm = true}));
  CHECK(solver.matching().pairs == 0);
}
