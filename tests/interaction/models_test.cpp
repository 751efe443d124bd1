// The published figures are means and standard deviations over 200 runs of the Ark.jl entries in
// JuliaDynamics' ABM Frameworks Comparison.

#include <cmath>
#include <vector>
#include "galaxian/battle.hpp"
#include "models/outcomes.hpp"
#include "support/support.hpp"

namespace {

using test::must;

struct Published {
  double mean;
  double deviation;
};

/// `run(seed)` gives one value for each figure. Means must agree to four standard errors.
void check_outcomes(int runs, const std::vector<Published>& figures, const auto& run) {
  std::vector<double> means(figures.size());
  for (int seed = 0; seed < runs; ++seed) {
    const std::vector<double> values = run(static_cast<std::uint64_t>(seed));
    for (std::size_t figure = 0; figure < means.size(); ++figure) {
      means[figure] += values[figure] / runs;
    }
  }
  for (std::size_t figure = 0; figure < means.size(); ++figure) {
    const auto [mean, deviation] = figures[figure];
    CHECK_MESSAGE(
        std::abs(means[figure] - mean) < 4 * deviation * std::sqrt(1.0 / runs + 1.0 / 200),
        means[figure], " against ", mean);
  }
}

TEST_CASE("flocks align as much as published") {
  using flocking::SquaresBird;
  const auto of_size = [](const flocking::Size& size) {
    return [size](std::uint64_t seed) {
      auto sky = flocking::create_with_squares(size, seed);
      for (int step = 0; step < flocking::steps; ++step) {
        must(sky.step());
      }
      return std::vector{flocking::alignment<SquaresBird>(sky)};
    };
  };
  check_outcomes(60, {{0.257, 0.127}}, of_size(flocking::small));
  check_outcomes(16, {{0.151, 0.082}}, of_size(flocking::large));
}

TEST_CASE("Schelling's agents are as happy as published") {
  const auto of_size = [](const schelling::Size& size) {
    return [size](std::uint64_t seed) {
      auto city = schelling::create(size, seed);
      std::vector<double> happy;
      for (int step = 1; step <= schelling::steps; ++step) {
        must(city.step());
        if (step == 1 || step == schelling::steps) {
          happy.push_back(schelling::happy_share(city));
        }
      }
      return happy;
    };
  };
  check_outcomes(100, {{0.6968, 0.0175}, {0.9985, 0.0014}}, of_size(schelling::small));
  check_outcomes(20, {{0.8652, 0.0042}, {0.9996, 0.0005}}, of_size(schelling::large));
}

TEST_CASE("wolves, sheep and grass are as many as published") {
  const auto of_size = [](const wolf_sheep::Size& size) {
    return [size](std::uint64_t seed) {
      auto meadow = wolf_sheep::create(size, seed);
      std::vector<double> counts;
      for (int step = 1; step <= wolf_sheep::steps; ++step) {
        must(wolf_sheep::step(meadow));
        if (step == 20 || step == wolf_sheep::steps) {
          counts.push_back(static_cast<double>(meadow.population<wolf_sheep::Sheep>()));
          counts.push_back(static_cast<double>(meadow.population<wolf_sheep::Wolf>()));
          counts.push_back(static_cast<double>(wolf_sheep::grown_grass(meadow)));
        }
      }
      return counts;
    };
  };
  check_outcomes(200, {{71.8, 14.2}, {56.3, 9.2}, {211, 32}, {88.3, 19.3}, {34.9, 11.5}, {242, 45}},
                 of_size(wolf_sheep::small));
  check_outcomes(20, {{1913, 105}, {3515, 138}, {4410, 138}, {1402, 154}, {2529, 261}, {6276, 277}},
                 of_size(wolf_sheep::large));
}

std::string own_battle_matrix() {
  return test::read_file(THRONG_SOURCE_DIR "/examples/galaxian/battle.matrix");
}

struct Tender {};

struct Repair {
  static bool condition(const Tender& /*self*/, const galaxian::Fighter& patient) {
    return patient.hull == 1;
  }
  static void perform(Tender& /*self*/, galaxian::Fighter& patient) { ++patient.hull; }
};

using Extended = throng::World<galaxian::Fleet::With<Tender>, galaxian::Tactics::With<Repair>,
                               throng::Continuous<3>>;

TEST_CASE("a long battle goes on with both sides alive and memory flat") {
  using namespace galaxian;
  test::CountingResource memory;
  Extended battle({.domain = arena_for(60)}, {.memory = &memory});
  muster(battle, 60);
  must(battle.matrix().load(own_battle_matrix()));
  std::size_t settled = 0;
  for (int era = 0; era < 10; ++era) {
    const auto losses = battle.performed<Explode>();
    for (int step = 0; step < 3000; ++step) {
      must(battle.step());
    }
    CHECK(battle.performed<Explode>() > losses + 50);
    CHECK(std::min(battle.population<BFighter>(), battle.population<WFighter>()) > 15);
    settled = era == 2 ? memory.bytes_in_use : settled;
  }
  CHECK(memory.bytes_in_use < settled + settled / 100);
}

TEST_CASE("a family and an interaction join the battle without a change to the others") {
  Extended battle({.domain = galaxian::arena_for(500)});
  galaxian::muster(battle, 500);
  must(battle.spawn<Tender>({2100, 1500, 200}));
  must(battle.matrix().load(own_battle_matrix()));
  must(battle.matrix().load(
      "Tender Repair 1 WFighter 400 NEAREST\nTender Repair 1 BFighter 400 NEAREST"));
  for (int step = 0; step < 500; ++step) {
    must(battle.step());
  }
  CHECK(battle.performed<Repair>() > 0);
}

TEST_CASE("the example's matrix is the paper's Table 1" * doctest::test_suite("data")) {
  if (const auto path = test::data_path("galaxian.matrix")) {
    Extended battle;
    must(battle.matrix().load(own_battle_matrix()));
    Extended paper;
    must(paper.matrix().load(test::read_file(*path)));
    CHECK(std::ranges::is_permutation(battle.matrix().lines(), paper.matrix().lines()));
  }
}

}  // namespace
