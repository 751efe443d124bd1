#pragma once

// The battle in 3D, with the paper's two gizmos: perception links, and for each interaction a ring
// around its source and a line to its target.

#include <algorithm>
#include <array>
#include "battle.hpp"
#include "common/replay.hpp"

namespace galaxian {

/// The interactions that most ships perform in most steps start faint or hidden.
inline constexpr std::array<Look, 14> interaction_looks{{
    {.name = "Fire", .color = 0xFFE860},
    {.name = "Explode", .color = 0xFF8A30},
    {.name = "FightBack", .color = 0xFF70D0},
    {.name = "Engage", .color = 0x60E080, .opacity = 0.6F},
    {.name = "Escape", .color = 0xF0A050, .opacity = 0.6F},
    {.name = "Intercept", .color = 0x5A96F5, .opacity = 0.5F},
    {.name = "Confront", .color = 0x8C94A4, .opacity = 0.4F, .hidden = true},
    {.name = "SeekTarget", .color = 0x6A7288, .opacity = 0.4F, .hidden = true},
    {.name = "CreateSquad", .color = 0xA0FFFF},
    {.name = "Join", .color = 0x70D0FF},
    {.name = "Follow", .color = 0x48C8C8, .opacity = 0.7F},
    {.name = "Merge", .color = 0xC0A0FF},
    {.name = "Disband", .color = 0xFFB0B0},
    {.name = "LaunchFighter", .color = 0xFFFFFF},
}};

/// In the order of `Fleet`.
inline constexpr std::array<Look, 6> family_looks{{
    {BFighter::name, 0xFF5A54, Glyph::arrow, 48, 1, 5},
    {WFighter::name, 0xDCEBFF, Glyph::arrow, 48, 1, 5},
    {BFrigate::name, 0xB27CF0, Glyph::diamond, 110},
    {BCruiser::name, 0xE0403C, Glyph::arrow, 280},
    {WCruiser::name, 0xC8DCFA, Glyph::arrow, 280},
    {WSquad::name, 0x48E0E0, Glyph::ring, 90},
}};

template <class F>
void sketch_family(Sketch& sketch, const auto& battle) {
  for (const auto ship : battle.template agents<F>()) {
    auto mark = sketch.agent(family_looks[ship.id().family()], ship.id(), battle.position(ship));
    if constexpr (std::derived_from<F, Cruiser>) {
      mark.heading({F::facing, 0, 0}).state("hangar", ship->hangar);
    } else if constexpr (std::same_as<F, WSquad>) {
      mark.state("members", ship->size());
    } else {
      mark.state("hull", ship->hull);
    }
  }
}

/// The enemies within the halo of a few fighters of a side. Every ship's would hide the battle.
template <AnyFighter F>
void sketch_perception(Sketch& sketch, const auto& battle) {
  int scouts = 5;
  for (const auto scout : battle.template agents<F>()) {
    for (const auto enemy : battle.template agents<typename F::Enemy>()) {
      if (length(battle.position(enemy) - battle.position(scout)) <= F::halo().radius) {
        sketch.link({.name = "perceives", .color = 0xD8C890, .opacity = 0.5F}, scout.id(),
                    enemy.id());
      }
    }
    if (--scouts == 0) {
      return;
    }
  }
}

void sketch_battle(Sketch& sketch, auto& battle) {
  Fleet::for_each([&]<class F>(Of<F>) { sketch_family<F>(sketch, battle); });
  sketch_perception<WFighter>(sketch, battle);
  sketch_perception<BFighter>(sketch, battle);
  for (const Performance& act : battle.observer().performances()) {
    const auto* look = std::ranges::find(interaction_looks, act.interaction, &Look::name);
    sketch.interaction(look == interaction_looks.end() ? Look{act.interaction} : *look, act.source,
                       act.target);
  }
  sketch.plot({"squads", 0x48E0E0}, battle.template population<WSquad>());
}

}  // namespace galaxian
