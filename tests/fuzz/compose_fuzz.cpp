// Routes and a crew are restored alone, beside a town that they may not agree with.

#include "engine/scenes/compose.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

struct Routes {
  engine::Couriers couriers;
  throng::ScentRoutes& model = couriers.routes;

  explicit Routes(const throng::Context& context) : couriers(context, 5) {}

  throng::Result<> step(int number) {
    attempt(model.walk(couriers.town, 9));
    return couriers.step(number);
  }
};

struct Crew {
  engine::Builders builders;
  throng::EnsembleCrew& model = builders.crew;

  explicit Crew(const throng::Context& context) : builders(context, 2) {}

  throng::Result<> step(int number) { return builders.step(number); }
};

const Listed compose("compose", snapshots_of({engine::scene_of<Crew>("crew"),
                                              engine::scene_of<Routes>("routes"),
                                              engine::scene_of<engine::Village, 4>("society")}));

}  // namespace
}  // namespace fuzz
