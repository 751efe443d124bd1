#pragma once

// The figures by which the three models are compared.

#include <algorithm>
#include "models/flocking.hpp"
#include "models/schelling.hpp"
#include "models/wolf_sheep.hpp"

namespace flocking {

/// Sees the birds in 13 squares of side sight / 1.5, as the Ark.jl entry of the comparison does.
struct SquaresHalo {
  double radius;
  float squares_per_unit;
  int squares;  ///< Round the torus.
  Vec2i own_square;

  [[nodiscard]] THRONG_KERNEL auto covers(const auto& at) const {
    const auto gap = [&](std::size_t axis) THRONG_KERNEL {
      const auto square = (at[axis] * squares_per_unit).template to<int>();
      const auto apart = abs(square - own_square.data()[axis]);
      return minimum(apart, squares - apart);
    };
    return gap(0) + gap(1) <= 2;
  }
};

struct SquaresBird : Bird {
  float side = 0;
  [[nodiscard]] SquaresHalo halo(const Vec2f& position) const {
    const float scale = 1.5F / sight;
    const auto squares = static_cast<int>(1.5F * side / sight);
    return {2.11 * sight, scale, squares, (position * scale).cast<int>()};
  }
};

inline auto create_with_squares(const Size& size, std::uint64_t seed) {
  auto sky = create<SquaresBird>(size, seed);
  for (SquaresBird& bird : sky.agents<SquaresBird>()) {
    bird.side = size.side;
  }
  return sky;
}

/// The length of the mean velocity.
template <class B = Bird>
double alignment(const auto& sky) {
  Vec2f sum = Vec2f::Zero();
  for (const Bird& bird : sky.template agents<B>()) {
    sum += bird.velocity;
  }
  return length(sum) / static_cast<float>(sky.template population<B>());
}

}  // namespace flocking

namespace schelling {

/// The share of agents who would stay put.
inline double happy_share(City& city) {
  double happy = 0;
  const auto poll = [&](const auto& group) {
    for (const EntityId id : group) {
      happy += city.explain(id)->verdicts[0].outcome == LineVerdict::Outcome::realizable ? 0 : 1;
    }
  };
  poll(city.agents<Red>());
  poll(city.agents<Blue>());
  return happy / static_cast<double>(city.population<Red>() + city.population<Blue>());
}

}  // namespace schelling

namespace wolf_sheep {

inline std::ptrdiff_t grown_grass(const Meadow& meadow) {
  return std::ranges::count_if(meadow.agents<Grass>(),
                               [](const Grass& grass) { return grass.wait == 0; });
}

}  // namespace wolf_sheep
