#include <cmath>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/matching.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

/// Warm solves, which start from whatever was restored.
template <int Rows, int Columns, int Capacity>
struct Rank {
  throng::MatchSolver model;
  Eigen::MatrixXd costs{Rows, Columns};
  std::vector<int> capacities = std::vector<int>(Capacity > 1 ? Columns : 0, Capacity);
  std::vector<int> minimums = std::vector<int>(capacities.size(), 1);

  explicit Rank(const throng::Context& context) : model(context) {
    throng::Random random(1);
    for (double& cost : costs.reshaped()) {
      cost = random.chance(0.1) ? HUGE_VAL : std::floor(9 * random.uniform());
    }
  }

  throng::Result<> step(int number) {
    const int row = number % Rows;
    costs(row, 0) = number;
    throng::MatchOptions options{.capacities = capacities, .minimums = minimums, .warm = true};
    if (number % 3 == 0) {
      options.changes = {.rows = {&row, 1}};
    }
    return model.solve(costs, options);
  }
};

const Listed matching("matching", snapshots_of({engine::scene_of<Rank<4, 6, 1>>("wide"),
                                                engine::scene_of<Rank<7, 3, 1>>("tall"),
                                                engine::scene_of<Rank<9, 4, 2>>("shared")}));

}  // namespace
}  // namespace fuzz
