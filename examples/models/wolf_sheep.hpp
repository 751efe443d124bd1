#pragma once

// Wilensky's wolves, sheep and grass.

#include <throng/interaction.hpp>

namespace wolf_sheep {

using namespace throng;

struct Grass {
  static constexpr bool cell = true;
  int wait = 0;  ///< Steps until it is grown.
  void serialize(auto& archive) { archive(wait); }
};

struct Animal {
  float energy = 0;
  void serialize(auto& archive) { archive(energy); }
};
struct Sheep : Animal {};
struct Wolf : Animal {};

template <class A>
void live(Agent<A> animal, float meal, double fertility, auto& step) {
  if (animal->energy += meal - 1; animal->energy < 0) {
    step.kill(animal);
  } else if (step.random().chance(fertility)) {
    animal->energy /= 2;
    step.spawn(step.position(), *animal);
  }
}

struct Graze {
  double fertility = 0;
  int regrowth = 0;
  void perform(Agent<Sheep> sheep, auto& step) const {
    step.wander();
    Grass& grass = step.cell(of<Grass>);
    const int eaten = grass.wait == 0 ? 1 : 0;
    grass.wait += eaten * (regrowth + 1);
    live(sheep, static_cast<float>(5 * eaten), fertility, step);
  }
};

struct Hunt {
  double fertility = 0;
  void perform(Agent<Wolf> wolf, auto& step) const {
    step.wander();
    const Agent<Sheep> prey = step.random_neighbor(of<Sheep>, 0);
    step.kill(prey);
    live(wolf, prey ? 13 : 0, fertility, step);
  }
};

struct Grow {
  static void perform(Grass& grass) { grass.wait -= grass.wait > 0 ? 1 : 0; }
};

struct Size {
  int side;
  std::size_t sheep;
  std::size_t wolves;
  int regrowth;
  double fertility;  ///< Of sheep; wolves have half of it.
};
inline constexpr Size small{25, 60, 40, 20, 0.2};
inline constexpr Size large{100, 1000, 500, 10, 0.4};
inline constexpr int steps = 100;

using Meadow = World<Families<Grass, Sheep, Wolf>, Interactions<Graze, Hunt, Grow>, Lattice<2>>;

inline Meadow create(const Size& size, std::uint64_t seed, const Context& context = {}) {
  Meadow meadow({seed, *LatticeDomain<2>::bounded({size.side, size.side})}, context);
  meadow.get<Graze>() = {size.fertility, size.regrowth};
  meadow.get<Hunt>() = {size.fertility / 2};
  meadow.matrix().load("Sheep Graze 0\nWolf Hunt 0\nGrass Grow 0").value();
  for (Grass& grass : meadow.agents<Grass>()) {
    grass.wait = std::max(meadow.random().between(1 - size.regrowth, size.regrowth), 0);
  }
  const auto fed = [](int most) {
    return [=](Random& random) { return Animal{static_cast<float>(random.between(0, most))}; };
  };
  meadow.scatter<Sheep>(size.sheep, fed(9)).value();
  meadow.scatter<Wolf>(size.wolves, fed(25)).value();
  return meadow;
}

/// A species drawn at random goes first, and the grass last.
Result<> step(auto& meadow) {
  return meadow.random().chance(0.5) ? meadow.template step_by_family<Sheep, Wolf>()
                                     : meadow.template step_by_family<Wolf, Sheep>();
}

}  // namespace wolf_sheep
