#include <cstdlib>
#include <sstream>
#include <string>
#include "matching/problems.hpp"

TEST_CASE("the published optima are found" * doctest::test_suite("data")) {
  const auto folder = test::data_path("assignment");
  if (!folder) {
    return;
  }
  std::istringstream optima(test::read_file(*folder / "OPTIMA"));
  int solved = 0;
  double optimum = 0;
  for (std::string name; optima >> name >> optimum; ++solved) {
    CAPTURE(name);
    std::istringstream text(test::read_file(*folder / name));
    int size = 0;
    text >> size;
    test::Problem problem{Eigen::MatrixXd(size, size)};
    for (std::string word; double& cost : problem.costs.reshaped<Eigen::RowMajor>()) {
      text >> word;
      cost = std::strtod(word.c_str(), nullptr);
    }
    const auto found = test::must(throng::match(problem.costs));
    CHECK(found.cost == doctest::Approx(optimum).epsilon(1e-13));
    CHECK(test::flaw_in(found, problem, 1e-13) == "");
    CHECK(test::must(throng::match(problem.costs.transpose())).cost ==
          doctest::Approx(optimum).epsilon(1e-13));
  }
  CHECK(solved > 0);
}
