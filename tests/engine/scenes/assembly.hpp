#pragma once

#include <vector>
#include <throng/assembly.hpp>
#include "../scene.hpp"
#include "entities.hpp"
#include "together.hpp"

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

  /// Above a scale of 1, it plans from coarse to fine.
  Swarm(const throng::Context& context, int scale)
      : model(*Ensemble::create({.agents = 300 * scale, .speed = 9, .seed = 7},
                                {.exact_limit = 300}, {}, context)) {
    const auto ports = 280 * static_cast<std::size_t>(scale);
    model.assemble(*throng::ports_from_mesh({corners, faces}, {.count = ports})).value();
  }

  throng::Result<> step(int number) {
    THRONG_TRY(model.set_anchor({.position = {static_cast<float>(number % 10) / 16, 1, 0}}));
    THRONG_TRY(model.step(0.05, number < 8 ? throng::Budget::units(3000) : throng::Budget{}));
    return {};
  }
};

/// The ensemble gives out ports, and the engine flies every drone to its own. They are too slow to
/// get there by themselves.
struct Drones {
  static constexpr std::size_t drones = 66'000;

  throng::Ensemble<> swarm;
  Entities<throng::EnsembleAgentId, throng::Vec3f> entities{drones};
  Together<throng::Ensemble<>, decltype(entities)> model{swarm, entities};

  explicit Drones(const throng::Context& context)
      : swarm(*throng::Ensemble<>::create({.agents = 0, .speed = 0.001F}, context)) {
    const auto hull = *throng::ports_from_surface({corners, faces}, {.count = drones}, context);
    throng::Random random(12);
    for (std::size_t entity = 0; entity < drones; ++entity) {
      entities.positions[entity] = hull.positions()[entity] + random.in_ball<float, 3>() / 4096;
      entities.ids[entity] = *swarm.add_agent(entities.positions[entity], entity);
    }
    swarm.assemble(hull).value();
  }

  throng::Result<> step(int number) {
    for (std::size_t entity = 0; entity < drones; ++entity) {
      if (const auto port = swarm.port_at(*swarm.slot_of(entities.ids[entity]))) {
        throng::Vec3f& position = entities.positions[entity];
        position += (swarm.port_positions()[*port] - position) / (number % 2 == 0 ? 1.0F : 2.0F);
      }
    }
    THRONG_TRY(swarm.set_positions(entities.positions));  // none leaves, so slots are entities
    THRONG_TRY(swarm.step(0.01, {}));
    if (number == steps - 1 && swarm.phase() != throng::AssemblyPhase::complete) {
      return throng::Error{throng::ErrorCode::invalid_state, "not every drone has docked"};
    }
    return {};
  }
};

}  // namespace engine
