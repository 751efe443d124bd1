#pragma once

// What ships of either side do in a fight, and the cruisers that replace their losses.

#include "ships.hpp"

namespace galaxian {

template <class F>
using EnemyOf = Agent<const typename F::Enemy>;

/// Locks on the nearest enemy in sight, and meanwhile makes for the front.
struct SeekTarget {
  static constexpr std::string_view name = "SeekTarget";
  static constexpr bool source_only = true;

  template <AnyFighter F>
  void perform(Agent<F> self, auto& step) const {
    self->target = step.nearest(of<typename F::Enemy>);
    const Vec3f front = step.offset_to(self->cruiser) + Vec3f(1850 * F::Cruiser::facing, 0, 0);
    fly(self, step, front + 3000 * step.random().template in_ball<float, 3>());
  }
};

/// A maneuver is about the one ship that the source has locked on, so it needs no search.
struct Maneuver {
  static constexpr bool source_only = true;
  static EntityId focus(const Flier& self) { return self.target; }
};

/// Flies straight at the target.
struct Confront : Maneuver {
  static constexpr std::string_view name = "Confront";

  template <AnyFighter F>
  void perform(Agent<F> self, EnemyOf<F> enemy, auto& step) const {
    fly(self, step, step.offset_to(enemy));
  }
};

/// Heads for where a target that is not coming this way will be.
struct Intercept : Maneuver {
  static constexpr std::string_view name = "Intercept";

  template <AnyFighter F>
  static bool condition(Agent<const F> /*self*/, EnemyOf<F> enemy, const auto& view) {
    return dot(enemy->heading, view.offset_to(enemy)) > -0.5F * view.distance_to(enemy);
  }
  template <AnyFighter F>
  void perform(Agent<F> self, EnemyOf<F> enemy, auto& step) const {
    fly(self, step, step.offset_to(enemy) + step.distance_to(enemy) / 2 * enemy->heading, 14);
  }
};

/// A fighter stays on its target's tail. A squad makes passes at its frigate.
struct Engage : Maneuver {
  static constexpr std::string_view name = "Engage";

  template <AnyFighter F>
  static bool condition(Agent<const F> self, EnemyOf<F> enemy, const auto& view) {
    return view.distance_to(enemy) < 250 && dot(self->heading, enemy->heading) > 0.3F;
  }
  template <AnyFighter F>
  void perform(Agent<F> self, EnemyOf<F> enemy, auto& step) const {
    fly(self, step, step.offset_to(enemy), step.distance_to(enemy) > 80 ? 14 : 10);
  }

  static bool condition(const WSquad& squad, const BFrigate& /*frigate*/, const auto& view) {
    return squad.size() > 1 && now(view) < squad.gives_up_at;
  }
  static void perform(WSquad& squad, Agent<const BFrigate> frigate, auto& step) {
    fly(squad, step, step.offset_to(frigate), 9);
  }
};

/// Breaks away from whoever has just scored a hit.
struct Escape : Maneuver {
  static constexpr std::string_view name = "Escape";

  static bool trigger(const Fighter& self, const auto& view) {
    return now(view) < self.shaken_until;
  }
  static EntityId focus(const Fighter& self) { return self.attacker; }
  template <AnyFighter F>
  void perform(Agent<F> self, EnemyOf<F> enemy, auto& step) const {
    fly(self, step, -step.offset_to(enemy), 16);
  }
};

struct Fire {
  static constexpr std::string_view name = "Fire";
  float range = 160;
  std::uint32_t reload = 12;

  [[nodiscard]] bool trigger(const Flier& self, const auto& view) const {
    if (now(view) < self.reloaded_at || !view.alive(self.target)) {
      return false;
    }
    const Vec3f way = view.offset_to(self.target);
    return squared_length(way) < range * range && dot(way, self.heading) > 0.7F * length(way);
  }

  template <AnyFighter F>
  void perform(Agent<F> self, auto& step) const {
    self->reloaded_at = now(step) + reload;
    if (const auto enemy = step.find(of<typename F::Enemy>, self->target);
        enemy && step.random().chance(0.5)) {
      --enemy->hull;
      enemy->attacker = self;
      enemy->shaken_until = now(step) + 20;
    }
    fly(self, step, self->heading);
  }

  /// A frigate that is destroyed is relieved by another, which jumps in some way off.
  void perform(WSquad& squad, auto& step) const {
    squad.reloaded_at = now(step) + reload / 2;
    const auto frigate = step.find(of<BFrigate>, squad.target);
    if (frigate) {
      frigate->hull -= static_cast<std::int32_t>(squad.size());
    }
    if (frigate && frigate->hull <= 0) {
      step.kill(frigate);
      const Vec3f jump = 900 * step.random().template direction<float, 3>();
      const Vec3f landing = step.domain().confine(step.position() + 2 * jump) - jump;
      step.spawn(landing, BFrigate{});
    }
    fly(squad, step, squad.heading, 9);
  }
};

struct Explode {
  static constexpr std::string_view name = "Explode";

  static bool trigger(const Fighter& self) { return self.hull <= 0; }
  template <AnyFighter F>
  void perform(Agent<F> self, auto& step) const {
    step.kill(self);
    ++step.find(of<typename F::Cruiser>, self->cruiser)->hangar;
    if constexpr (std::same_as<F, WFighter>) {
      if (const auto squad = step.find(of<WSquad>, self->squad)) {
        std::ranges::replace(squad->members, self.id(), EntityId{});
      }
    }
  }
};

/// Launches a wing of three.
struct LaunchFighter {
  static constexpr std::string_view name = "LaunchFighter";

  static bool trigger(const Cruiser& self) { return self.hangar >= 3; }
  template <std::derived_from<Cruiser> C>
  void perform(Agent<C> self, auto& step) const {
    typename C::Launches fighter;
    fighter.cruiser = self;
    fighter.heading = Vec3f(C::facing, step.random().uniform(-0.5F, 0.5F), 0);
    if constexpr (std::same_as<C, WCruiser>) {
      fighter.rallies_at = now(step) + step.random().below(300U);
    }
    for (const float side : {-20.0F, 0.0F, 20.0F}) {
      step.spawn(step.position() + Vec3f(0, side, 0), fighter);
      --self->hangar;
    }
  }
};

}  // namespace galaxian
