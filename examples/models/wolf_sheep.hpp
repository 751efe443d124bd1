#pragma once

// Wilensky's wolves, sheep and grass.

#include <throng/interaction.hpp>

namespace wolf_sheep {

using namespace throng;

struct Grass {
  static constexpr std::string_view name = "Grass";
  static constexpr bool cell = true;
  int wait = 0;  ///< Steps until it is grown.
  void serialize(auto& archive) { archive(wait); }
};

struct Animal {
  float energy = 0;
  float fertility = 0;
  void serialize(auto& archive) { archive(energy, fertility); }
};
struct Sheep : Animal {
  static constexpr std::string_view name = "Sheep";
};
struct Wolf : Animal {
  static constexpr std::string_view name = "Wolf";
};

struct Roam {
  static constexpr std::string_view name = "Roam";
  template <std::derived_from<Animal> A>
  void perform(Agent<A> animal, auto& step) const {
    static constexpr std::array dx{-1, 0, 1, -1, 1, -1, 0, 1};
    static constexpr std::array dy{-1, -1, -1, 0, 0, 1, 1, 1};
    const std::size_t way = step.random().below(dx.size());
    step.move_by({dx[way], dy[way]});
    animal->energy -= 1;
  }
};

struct Live {
  static constexpr std::string_view name = "Live";
  template <std::derived_from<Animal> A>
  void perform(Agent<A> animal, auto& step) const {
    if (animal->energy < 0) {
      step.kill(animal);
    } else if (step.random().chance(animal->fertility)) {
      animal->energy /= 2;
      step.spawn(step.position(), *animal);
    }
  }
};

struct Graze {
  static constexpr std::string_view name = "Graze";
  int regrowth = 0;
  void perform(Agent<Sheep> sheep, auto& step) const {
    Roam{}.perform(sheep, step);
    Grass& grass = step.cell(of<Grass>);
    const int eaten = grass.wait == 0 ? 1 : 0;
    grass.wait += eaten * (regrowth + 1);
    sheep->energy += static_cast<float>(5 * eaten);
    Live{}.perform(sheep, step);
  }
};

struct Eat {
  static constexpr std::string_view name = "Eat";
  void perform(Agent<Wolf> wolf, Agent<Sheep> sheep, auto& step) const {
    step.kill(sheep);
    wolf->energy += 13;
    Live{}.perform(wolf, step);
  }
};

struct Grow {
  static constexpr std::string_view name = "Grow";
  static void perform(Grass& grass) { grass.wait -= grass.wait > 0 ? 1 : 0; }
};

struct Size {
  int side;
  int sheep;
  int wolves;
  int regrowth;
  float fertility;  ///< Of sheep; wolves have half of it.
};
inline constexpr Size small{25, 60, 40, 20, 0.2F};
inline constexpr Size large{100, 1000, 500, 10, 0.4F};
inline constexpr int steps = 100;

using Meadow =
    World<Families<Grass, Sheep, Wolf>, Interactions<Roam, Live, Graze, Eat, Grow>, Lattice<2>>;

inline Meadow create(const Size& size, std::uint64_t seed, const Context& context = {}) {
  Meadow meadow({seed, *LatticeDomain<2>::bounded({size.side, size.side})}, context);
  meadow.get<Graze>().regrowth = size.regrowth;
  meadow.matrix()
      .load(R"(Wolf   Roam   0  UPDATE
                          Wolf   Eat    1  Sheep 0
                          Wolf   Live   0
                          Sheep  Graze  0
                          Grass  Grow   0)")
      .value();
  Random& random = meadow.random();
  for (Grass& grass : meadow.agents<Grass>()) {
    grass.wait = random.chance(0.5) ? 0 : random.between(1, size.regrowth);
  }
  for (int born = 0; born < size.sheep + size.wolves; ++born) {
    const Vec2i cell = meadow.domain().cell_at(random.below(meadow.domain().cells()));
    const auto energy = static_cast<float>(random.below(born < size.sheep ? 10 : 26));
    (born < size.sheep ? meadow.spawn(cell, Sheep{{energy, size.fertility}})
                       : meadow.spawn(cell, Wolf{{energy, size.fertility / 2}}))
        .value();
  }
  return meadow;
}

/// A species drawn at random goes first, and the grass last.
inline Result<> step(Meadow& meadow) {
  return meadow.random().chance(0.5) ? meadow.step_by_family<Sheep, Wolf>()
                                     : meadow.step_by_family<Wolf, Sheep>();
}

}  // namespace wolf_sheep
