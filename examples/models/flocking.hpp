#pragma once

// Reynolds's boids on a torus.

#include <throng/interaction.hpp>

namespace flocking {

using namespace throng;

struct Bird {
  static constexpr std::string_view name = "Bird";
  Vec2f velocity = Vec2f::Zero();
  float sight = 0;
  [[nodiscard]] RadiusHalo halo() const { return {sight}; }
  void serialize(auto& archive) { archive(velocity, sight); }
};

struct Flock {
  static constexpr std::string_view name = "Flock";
  static constexpr bool source_only = true;
  static constexpr std::array cohesion{0.03F, 0.03F - 0.015F};  ///< Less separation, if close.
  template <std::derived_from<Bird> B>
  void perform(Agent<B> bird, auto& step) const {
    const auto flock = step.neighbors(of<B>);
    Vec2f pull = Vec2f::Zero();
    for (const auto other : flock) {
      const Vec2f way = step.offset_to(other);
      pull += cohesion[squared_length(way) < 1 ? 1 : 0] * way + 0.05F * other->velocity;
    }
    const auto company = static_cast<float>(std::max<std::size_t>(flock.size(), 1));
    bird->velocity = normalized(bird->velocity + pull / company);
    step.move_by(bird->velocity);
  }
};

struct Size {
  int birds;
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
  for (int bird = 0; bird < size.birds; ++bird) {
    const Vec2f velocity = world.random().in_box(Vec2f(-1, -1), Vec2f(1, 1));
    world.spawn(world.random().in_box(torus.low(), torus.high()), B{Bird{velocity, size.sight}})
        .value();
  }
  return world;
}

}  // namespace flocking
