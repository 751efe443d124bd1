#pragma once

// Who fights whom, and how. Blows raise dust, which hides raiders from the workers' bows.

#include <cstdint>
#include <string_view>
#include <throng/compose/field_emission.hpp>
#include <throng/compose/field_senses.hpp>
#include <throng/diffusion/scent.hpp>
#include <throng/interaction.hpp>

namespace outpost {

using namespace throng;

inline constexpr std::string_view matrix = R"(
  Raider  Strike  2  Worker  1.5  NEAREST
  Raider  Strike  1  Brick   1.5  NEAREST
  Raider  March   0
  Worker  Shoot   0  Raider  11   BEST:Dust
)";

struct Dust : FieldScore<> {};

struct Body {
  std::int32_t health = 0;
  void serialize(auto& archive) { archive(health); }
};

struct Worker : Body {
  static FogHalo<Dust> halo() { return {.radius = 11, .depth = 8}; }
};

struct Raider : Body {};

struct Brick : Body {};

struct Strike {
  template <class Foe>
    requires(!std::same_as<Foe, Raider>)
  static void perform(const Raider& /*raider*/, Agent<Foe> foe, auto& step) {
    if (--foe->health == 0) {
      step.kill(foe);
    }
  }
};

struct Shoot {
  /// A bow takes eight steps to draw.
  static bool trigger(Agent<const Worker> worker, const auto& view) {
    return (view.number() + worker.id().slot()) % 8 == 0;
  }
  static void perform(const Worker& /*worker*/, Agent<Raider> raider, auto& step) {
    if (--raider->health == 0) {
      step.kill(raider);
    }
  }
};

/// Up the scent of the keep, to which a brick is only a delay.
struct March {
  const Scent* loot = nullptr;

  void perform(const Raider& /*raider*/, auto& step) const {
    const Vec2f at = step.position();
    const Vec2i next = loot->uphill(at.array().round().cast<int>())->to;
    const Vec2f sway = step.random().in_box(Vec2f(-0.4F, -0.4F), Vec2f(0.4F, 0.4F));
    step.move_by(0.25F * normalized(next.cast<float>() + sway - at));
  }
};

using Sides = Families<Worker, Raider, Brick>;
using Battle =
    World<Sides, Interactions<Emitting<Strike>, Shoot, March>, Scores<Dust>, PerformanceLog>;

}  // namespace outpost
