#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <vector>
#include <throng/core/random.hpp>

namespace bench {

enum class Spread { uniform, clustered, outlier, diagonal };

/// Every timing is, for each scene, one build plus one query for each point.
template <int Dim>
struct Workload {
  using Point = throng::Vec<float, Dim>;
  static constexpr float radius = 1;

  std::string name;
  Spread spread;
  std::size_t count;

  /// Uniform points have about 30 neighbors each. Clustered ones lie in 100 Gaussian blobs of
  /// several widths, spread over ten times the side.
  [[nodiscard]] std::vector<Point> points(std::uint64_t seed) const {
    const double ball = std::numbers::pi * (Dim == 2 ? 1 : 4.0 / 3);
    const auto side =
        static_cast<float>(std::pow(static_cast<double>(count) * ball / 30, 1.0 / Dim));
    const Point zero = Point::Zero();
    const Point corner = Point::Constant(side);
    throng::Random random(seed);
    std::vector<Point> made(count);
    for (Point& point : made) {
      point = random.in_box(zero, corner);
      if (spread == Spread::clustered) {
        throng::Random blob(0, random.below(100U));
        const double width = side * blob.uniform(0.005, 0.06);
        point = 10 * blob.in_box(zero, corner);
        for (float& coordinate : point) {
          coordinate += static_cast<float>(random.normal(0, width));
        }
      } else if (spread == Spread::diagonal) {
        point =
            Point::Constant(random.uniform(0.0F, static_cast<float>(count) / 30)) + point / side;
      }
    }
    if (spread == Spread::outlier) {
      made[0] = Point::Constant(1e9F);
    }
    return made;
  }

  /// 100,000 points in all. Small scenes come many in a row: on a single one, timed over and over,
  /// the processor would learn every branch by heart.
  [[nodiscard]] std::vector<std::vector<Point>> scenes(std::uint64_t first_seed = 0) const {
    std::vector<std::vector<Point>> made;
    while (made.size() * count < 100'000) {
      made.push_back(points(first_seed + made.size()));
    }
    return made;
  }

  [[nodiscard]] std::string title(const std::string& query) const {
    return "spatial/" + query + ", " + std::to_string(Dim) + "D " + name;
  }

  static std::vector<Workload> all() {
    return {{"uniform 100k", Spread::uniform, 100'000},
            {"clustered 100k", Spread::clustered, 100'000},
            {"outlier 100k", Spread::outlier, 100'000},
            {"diagonal 100k", Spread::diagonal, 100'000},
            {"uniform 200 x 500", Spread::uniform, 500}};
  }
};

}  // namespace bench
