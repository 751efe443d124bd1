#pragma once

// One small cast that most tests share, to keep down the time that they take to compile.

#include <string_view>
#include <throng/interaction.hpp>
#include "support/support.hpp"

namespace pond {

using namespace throng;

struct Fish {
  static constexpr std::string_view name = "Fish";
  double size = 1;
  std::int32_t acts = 0;
  std::int32_t hits = 0;
  void serialize(auto& archive) { archive(size, acts, hits); }
};

struct Pike : Fish {
  static constexpr std::string_view name = "Pike";
  float sight = 1e9F;
  [[nodiscard]] RadiusHalo halo() const { return {sight}; }
  void serialize(auto& archive) { archive(size, acts, hits, sight); }
};

/// Counts, with or without a target. Fish of negative size are not fit to be touched.
struct Touch {
  static constexpr std::string_view name = "Touch";
  static bool condition(const Fish& /*self*/, const Fish& other) { return !(other.size < 0); }
  static void perform(Fish& self) { ++self.acts; }
  static void perform(Fish& self, Fish& other, auto& /*step*/) {
    ++self.acts;
    ++other.hits;
  }
};

struct Hold {
  static constexpr std::string_view name = "Hold";
  static constexpr bool exclusive = true;
  static void perform(Fish& self, Targets<Fish> others, auto& /*step*/) {
    ++self.acts;
    for (Fish& other : others) {
      ++other.hits;
    }
  }
};

struct Eat {
  static constexpr std::string_view name = "Eat";
  static bool trigger(const Pike& self) { return self.size < 100; }
  static void perform(Pike& self, Agent<Fish> prey, auto& step) {
    ++self.acts;
    step.kill(prey);
  }
};

struct Swim {
  static constexpr std::string_view name = "Swim";
  static constexpr bool source_only = true;
  float stroke = 1;
  void perform(Fish& self, auto& step) const {
    ++self.acts;
    step.move_by(stroke * step.random().template direction<float, 2>());
  }
  void perform(Fish& self, Targets<const Fish> school, auto& step) const {
    for (const Fish& other : school) {
      self.size = 0.9 * self.size + 0.1 * other.size;
    }
    perform(self, step);
  }
};

struct Spawn {
  static constexpr std::string_view name = "Spawn";
  int brood = 1;
  double chance = 1;
  void perform(Pike& self, auto& step) const {
    for (int born = 0; born < brood && step.random().chance(chance); ++born) {
      step.spawn(step.position(), Fish{}, 77);
    }
    ++self.acts;
  }
};

/// Edits the matrix from inside a step.
struct Reform {
  static constexpr std::string_view name = "Reform";
  static void perform(Pike& /*self*/, auto& step) {
    step.matrix().load("-Pike Reform 0\n+Fish Touch 0").value();
  }
};

struct Size {
  static constexpr std::string_view name = "Size";
  double operator()(const Fish& /*self*/, const Fish& other) const { return other.size; }
};

template <class Schedule = Sequential>
using Pond = World<Families<Fish, Pike>, Interactions<Touch, Hold, Eat, Swim, Spawn, Reform>,
                   Scores<Size>, PerformanceLog, Schedule>;

/// Fish and pike of various sizes, all over a torus.
template <class Schedule = Sequential>
Pond<Schedule> stocked(int fish, int pike, float side, std::string_view lines,
                       const Context& context = {}) {
  const auto torus = *Domain<2>::periodic({0, 0}, {side, side});
  Pond<Schedule> world({.seed = 5, .domain = torus}, context);
  test::must(world.matrix().load(lines));
  for (int made = 0; made < fish + pike; ++made) {
    const Vec2f at = world.random().in_box(torus.low(), torus.high());
    const Fish state{.size = world.random().uniform()};
    test::must(made < fish ? world.spawn(at, state) : world.spawn(at, Pike{state}));
  }
  return world;
}

}  // namespace pond
