#pragma once

#include <vector>
#include <throng/assembly.hpp>

namespace engine {

inline const std::vector<throng::Vec3f> corners{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
inline const std::vector<std::uint32_t> faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

/// Evenly spread ports on a surface. They have nothing to step.
struct Shell {
  throng::Ports model;

  explicit Shell(const throng::Context& context)
      : model(*throng::ports_from_surface(
            {corners, faces}, {.count = 40, .spread = throng::SampleSpread::even}, context)) {}

  static throng::Result<> step(int /*number*/) { return {}; }
};

/// Plans over several steps, then follows a hand that the engine moves and turns.
struct Swarm {
  using Ensemble = throng::Ensemble<throng::LeastSquares>;
  Ensemble model;

  explicit Swarm(const throng::Context& context)
      : model(*Ensemble::create({.agents = 300, .speed = 9, .seed = 7}, context)) {
    model.assemble(*throng::ports_from_mesh({corners, faces}, {.count = 280})).value();
  }

  throng::Result<> step(int number) {
    THRONG_TRY(model.set_anchor({.position = {static_cast<float>(number % 10) / 16, 1, 0}}));
    THRONG_TRY(model.step(0.05, number < 8 ? throng::Budget::units(3000) : throng::Budget{}));
    return {};
  }
};

}  // namespace engine
