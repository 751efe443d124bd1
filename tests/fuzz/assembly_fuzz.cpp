#include <array>
#include <throng/assembly/ensemble.hpp>
#include <throng/assembly/least_squares.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

throng::Ports elbow() {
  const std::array<throng::Vec3f, 4> places{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}}};
  const std::array<throng::Vec3f, 4> normals{{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}}};
  return *throng::Ports::create({places, normals, 1, true});
}

enum class Task : std::uint8_t { shape, outward, growth };

/// Plans over a few steps, assembles, and is damaged.
template <class Matcher>
struct Flock {
  throng::Ensemble<Matcher> model;

  Flock(const throng::Context& context, Task task, int agents)
      : model(*throng::Ensemble<Matcher>::create({.agents = agents, .size = 1, .speed = 3},
                                                 context)) {
    const throng::AssembleOptions outward{throng::Flight::together, throng::BuildOrder::outward,
                                          throng::WhenTaken::stop};
    (task == Task::growth
         ? model.grow({.seed_chance = 0.4})
         : model.assemble(elbow(), {}, task == Task::shape ? throng::AssembleOptions{} : outward))
        .value();
  }

  throng::Result<> step(int number) {
    THRONG_TRY(model.step(1, throng::Budget::units(number == 1 ? 1 : 100'000)));
    if (model.size() > 0 && number % 6 == 1) {
      attempt(model.knock_out(model.ids().front()), model.set_anchor({.position = {1, 0, 0}}));
    } else if (model.size() > 0 && number % 6 == 2) {
      attempt(model.revive(model.ids().front()));
      attempt(model.remove_agent(model.ids().back()));
      attempt(model.add_agent({1, 1, 1}), model.port_count(), model.is_open(0));
    }
    return {};
  }
};

/// Starts with its plan half done.
struct Planning : Flock<throng::LeastSquares> {
  explicit Planning(const throng::Context& context) : Flock(context, Task::shape, 5) {
    model.step(1, throng::Budget::units(60)).value();
  }
};

/// Ports that an ensemble then takes.
struct Mold {
  throng::Ports model = elbow();

  explicit Mold(const throng::Context& /*context*/) {}

  [[nodiscard]] throng::Result<> step(int number) const {
    auto swarm = *throng::Ensemble<>::create({.agents = 3 + number % 3 * 2});
    THRONG_TRY(swarm.assemble(model, {}, {.order = static_cast<throng::BuildOrder>(number % 2)}));
    attempt(swarm.step(9), swarm.step(9), swarm.step(9));
    return {};
  }
};

using NearestFlock = Flock<throng::NearestPort>;

const Listed assembly("assembly",
                      snapshots_of({engine::scene_of<Mold>("ports"),
                                    engine::scene_of<Planning>("least squares"),
                                    engine::scene_of<NearestFlock, Task::outward, 3>("outward"),
                                    engine::scene_of<NearestFlock, Task::growth, 5>("growth")}));

}  // namespace
}  // namespace fuzz
