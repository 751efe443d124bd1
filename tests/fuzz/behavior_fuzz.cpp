#include <array>
#include <cstddef>
#include <cstdint>
#include <throng/behavior.hpp>
#include "engine/scenes/plans.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

/// Two trees that have every kind of node between them.
struct Sentries {
  throng::Behavior<std::uint8_t, bool> model;
  std::array<throng::MindId, 4> minds;

  explicit Sentries(const throng::Context& context) : model({}, context) {
    using namespace throng::bt;
    const auto walk = [](auto& turn) {
      return ++turn.state() % 3 == 0 ? throng::Outcome::success : turn.sleep(turn.argument());
    };
    model.add_condition("c", [](const auto& turn) { return turn.perception(); }).value();
    model.add_action("a", walk).value();
    const std::array trees{
        *model.define("x", repeat(sequence({retry(timeout(2, action("a", 3)), 2),
                                            fallback({cooldown(3, action("a")), wait(1)})}))),
        *model.define("y", reactive_fallback(
                               {reactive_sequence({condition("c").on("e"), wait_for_event("f")}),
                                parallel({subtree("x"), invert(repeat(wait(1), 3))}, 1)}))};
    for (std::size_t index = 0; index < minds.size(); ++index) {
      minds[index] = *model.add(trees[index % 2], 0, index);
    }
  }

  throng::Result<> step(int number) {
    THRONG_TRY(model.tick(1, throng::Budget::units(number % 2 == 0 ? 1000 : 20)));
    throng::MindId& mind = minds[static_cast<std::size_t>(number) % minds.size()];
    attempt(model.perceive(mind, number % 3 == 1), model.outcome(mind));
    if (number % 5 == 1 && model.remove(mind)) {
      mind = *model.add(*model.tree("y"));
    }
    return model.broadcast(model.event(number % 3 == 0 ? "e" : "f"));
  }
};

const Listed behavior("behavior", snapshots_of({engine::scene_of<engine::Errands>("plans"),
                                                engine::scene_of<Sentries>("trees")}));

}  // namespace
}  // namespace fuzz
