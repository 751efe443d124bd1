// Whole runs of the three standard models, set-up included, over a cycle of seeds. Contenders draw
// different random numbers, so their mean `outcome` agrees only within sampling error.

#include <string>
#include "common/bench.hpp"
#include "interaction/by_hand.hpp"
#include "models/outcomes.hpp"

namespace {

void add_run(const std::string& name, const std::string& contender,
             const std::function<double(std::uint64_t)>& run) {
  bench::add("interaction/" + name, contender, [=](benchmark::State& state) {
    std::uint64_t seed = 0;
    double total = 0;
    for (auto _ : state) {
      total += run(++seed);
    }
    state.counters["outcome"] = total / static_cast<double>(seed);
  });
}

template <class Bird>
void add_flocking(const std::string& name, const flocking::Size& size) {
  constexpr bool squares = !std::same_as<Bird, flocking::Bird>;
  add_run(name, "throng", [=](std::uint64_t seed) {
    auto sky = [&] {
      if constexpr (squares) {
        return flocking::create_with_squares(size, seed);
      } else {
        return flocking::create(size, seed);
      }
    }();
    for (int step = 0; step < flocking::steps; ++step) {
      sky.step().value();
    }
    return flocking::alignment<Bird>(sky);
  });
  add_run(name, "by hand", [=](std::uint64_t seed) {
    return by_hand::flocking(static_cast<int>(size.birds), size.side, size.sight, squares, seed);
  });
}

void add_schelling(const std::string& name, const schelling::Size& size) {
  add_run(name, "throng", [=](std::uint64_t seed) {
    auto city = schelling::create(size, seed);
    for (int step = 0; step < schelling::steps; ++step) {
      city.step().value();
    }
    return static_cast<double>(city.performed<schelling::Relocate>());
  });
  add_run(name, "by hand", [=](std::uint64_t seed) {
    return by_hand::schelling(size.side, static_cast<int>(size.agents),
                              static_cast<int>(size.rule.radius),
                              static_cast<int>(size.rule.wanted), seed);
  });
}

/// Wolves move as an update, and eat by a line of the matrix, so that each takes two turns.
struct Prowl {
  static void perform(wolf_sheep::Wolf& /*wolf*/, auto& step) { step.wander(); }
};
struct Eat {
  static void perform(throng::Agent<wolf_sheep::Wolf> wolf, throng::Agent<wolf_sheep::Sheep> prey,
                      auto& step) {
    step.kill(prey);
    wolf_sheep::live(wolf, 13, step.get(throng::of<wolf_sheep::Hunt>).fertility, step);
  }
};
struct Fast {
  static void perform(throng::Agent<wolf_sheep::Wolf> wolf, auto& step) {
    wolf_sheep::live(wolf, 0, step.get(throng::of<wolf_sheep::Hunt>).fertility, step);
  }
};

double run_with_lines(const wolf_sheep::Size& size, std::uint64_t seed) {
  using namespace wolf_sheep;
  World<Families<Grass, Sheep, Wolf>, Interactions<Graze, Hunt, Grow, Prowl, Eat, Fast>, Lattice<2>>
      meadow;
  meadow.restore(create(size, seed).save()).value();
  meadow.get<Graze>() = {size.fertility, size.regrowth};
  meadow.get<Hunt>() = {size.fertility / 2};
  meadow.matrix()
      .load("-Wolf Hunt 0\nWolf Prowl 0 UPDATE\nWolf Eat 1 Sheep 0\nWolf Fast 0")
      .value();
  for (int done = 0; done < steps; ++done) {
    step(meadow).value();
  }
  return static_cast<double>(meadow.population<Sheep>());
}

void add_wolf_sheep(const std::string& name, const wolf_sheep::Size& size) {
  add_run(name, "throng", [=](std::uint64_t seed) {
    auto meadow = wolf_sheep::create(size, seed);
    for (int step = 0; step < wolf_sheep::steps; ++step) {
      wolf_sheep::step(meadow).value();
    }
    return static_cast<double>(meadow.population<wolf_sheep::Sheep>());
  });
  add_run(name, "with an Eat line", [=](std::uint64_t seed) { return run_with_lines(size, seed); });
  add_run(name, "by hand", [=](std::uint64_t seed) {
    return by_hand::wolf_sheep(size.side, static_cast<int>(size.sheep),
                               static_cast<int>(size.wolves), size.regrowth,
                               static_cast<float>(size.fertility), seed);
  });
}

const bench::Cases model_cases([] {
  add_flocking<flocking::Bird>("flocking small", flocking::small);
  add_flocking<flocking::Bird>("flocking large", flocking::large);
  add_flocking<flocking::SquaresBird>("flocking small, 13 squares", flocking::small);
  add_flocking<flocking::SquaresBird>("flocking large, 13 squares", flocking::large);
  add_schelling("schelling small", schelling::small);
  add_schelling("schelling large", schelling::large);
  add_wolf_sheep("wolf-sheep small", wolf_sheep::small);
  add_wolf_sheep("wolf-sheep large", wolf_sheep::large);
});

}  // namespace
