#pragma once

#include <vector>
#include <throng/core/random.hpp>
#include <throng/matching.hpp>

namespace engine {

/// Taxis to stands, warm, with many ties.
struct Dispatch {
  throng::MatchSolver model;
  std::vector<throng::Vec2f> taxis{400};
  std::vector<throng::Vec2f> stands{90};
  std::vector<int> capacities = std::vector(90, 5);

  explicit Dispatch(const throng::Context& context) : model(context) {}

  static void scatter(std::vector<throng::Vec2f>& points, throng::Random random) {
    for (auto& point : points) {
      point = random.in_box(throng::Vec2f{0, 0}, throng::Vec2f{30, 30}).array().floor();
    }
  }

  throng::Result<> step(int number) {
    scatter(taxis, throng::Random(1));
    scatter(stands, throng::Random(2));
    for (int taxi = 0; taxi < number % 10; ++taxi) {
      taxis[static_cast<std::size_t>(taxi)].x() += 11;
    }
    return model.solve(throng::squared_distances(taxis, stands),
                       {.capacities = capacities, .warm = true});
  }
};

}  // namespace engine
