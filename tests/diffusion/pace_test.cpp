// A replay from a checkpoint gives each call the budget that the first run had. So a restored model
// must spend as much in each call, and finish in the same one, as one that was never saved.

#include <throng/core/random.hpp>
#include <throng/diffusion.hpp>
#include "support/support.hpp"

namespace {

using namespace throng;
using test::must;

/// Plays two alike, and restores one of them from its own snapshot at random frames.
void check_pace(const auto& make, const auto& play) {
  auto straight = make();
  auto restored = make();
  int unfinished = 0;
  for (std::uint64_t frame = 0; frame < 300; ++frame) {
    CAPTURE(frame);
    Random random(1, frame);
    const Budget budget = random.chance(0.1) ? Budget() : Budget::units(random.below(3000U));
    for (int saves = random.below(3); saves > 0; --saves) {
      must(restored.restore(restored.save()));
    }
    const Progress expected = play(straight, random, budget);
    const Progress found = play(restored, random, budget);
    REQUIRE(found.done == expected.done);
    REQUIRE(found.units == expected.units);
    REQUIRE(restored.state_hash() == straight.state_hash());
    unfinished += expected.done ? 0 : 1;
  }
  CHECK(unfinished > 20);
  CHECK(unfinished < 280);
}

TEST_CASE("a restored field keeps its pace") {
  check_pace(
      [] {
        return must(Field<>::create({.size = {200, 330},
                                     .edges = {Edge::wrap, Edge::absorb},
                                     .layers = 2,
                                     .each = {.decay = 0.5, .negligible = 1e-3}}));
      },
      [](Field<>& field, Random random, Budget budget) {
        if (random.chance(0.3)) {
          const Vec2i cell{random.below(200), random.below(330)};
          must(field.add(cell, 100, random.below(2)));
        }
        return field.step(random.between(1, 12), budget);
      });
}

TEST_CASE("a restored scent keeps its pace, in floods and in steps") {
  check_pace(
      [] {
        Scent scent = must(Scent::create(must(GridMap::create({130, 260}))));
        must(scent.add_goal({.cell = {3, 3}}));
        return scent;
      },
      [](Scent& scent, Random random, Budget budget) {
        const Vec2i cell{random.between(10, 129), random.below(260)};
        if (random.chance(0.05)) {
          must(random.chance(0.5) ? scent.set_wall(cell) : scent.set_cost(cell, 3));
        }
        return random.chance(0.05) ? scent.flood(budget)
                                   : scent.step(random.between(1, 40), budget);
      });
}

}  // namespace
