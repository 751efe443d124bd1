#pragma once

// Reynolds's boids on a torus.

#include <throng/interaction.hpp>

namespace flocking {

using namespace throng;

struct Bird {
  Vec2f velocity = Vec2f::Zero();
  float sight = 0;
  [[nodiscard]] RadiusHalo halo() const { return {sight}; }
  void serialize(auto& archive) { archive(velocity, sight); }
};

struct Flock {
  static constexpr bool source_only = true;
  template <std::derived_from<Bird> B>
  void perform(Agent<B> bird, auto& step) const {
    const auto flock = step.neighbors(of<B>);
    Vec2f ways = Vec2f::Zero();
    Vec2f headings = Vec2f::Zero();
    for (const auto other : flock) {
      const Vec2f way = step.offset_to(other);
      ways += squared_length(way) < 1 ? Vec2f(way / 2) : way;  // separation undoes half of cohesion
      headings += other->velocity;
    }
    const auto company = static_cast<float>(std::max<std::size_t>(flock.size(), 1));
    bird->velocity = normalized(bird->velocity + (0.03F * ways + 0.05F * headings) / company);
    step.move_by(bird->velocity);
  }
};

struct Size {
  std::size_t birds;
  float side;
  float sight;
};
inline constexpr Size small{200, 100, 5};
inline constexpr Size large{400, 150, 15};
inline constexpr int steps = 100;

template <class B = Bird, class... Policies>
auto create(const Size& size, std::uint64_t seed, const Context& context = {}) {
  const auto torus = *Domain<2>::periodic({0, 0}, {size.side, size.side});
  World<Families<B>, Interactions<Flock>, Policies...> world({seed, torus}, context);
  world.matrix().template add<B, Flock>().value();
  const auto hatch = [&](Random& random) {
    return Bird{random.in_box(Vec2f(-1, -1), Vec2f(1, 1)), size.sight};
  };
  world.template scatter<B>(size.birds, hatch).value();
  return world;
}

}  // namespace flocking
