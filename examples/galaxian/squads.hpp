#pragma once

// How white fighters band together against frigates, and how frigates answer.

#include "ships.hpp"

namespace galaxian {

inline bool would_rally(const WFighter& fighter, const auto& view) {
  return !fighter.squad && now(view) >= fighter.rallies_at;
}

inline void enroll(Agent<WFighter> fighter, Agent<WSquad> squad) {
  fighter->squad = {};
  fighter->target = {};
  if (squad->room() > 0) {  // a matrix can merge many squads at once
    *std::ranges::find(squad->members, EntityId{}) = fighter;
    fighter->squad = squad;
  }
}

struct CreateSquad {
  static constexpr std::string_view name = "CreateSquad";

  static bool trigger(const WFighter& self, const auto& view) { return would_rally(self, view); }
  static bool condition(const WFighter& /*self*/, const WFighter& other, const auto& view) {
    return would_rally(other, view) && view.nearest(of<BFrigate>);
  }
  static void perform(Agent<WFighter> self, Agent<WFighter> other, auto& step) {
    const Flier flier{.heading = self->heading, .target = step.nearest(of<BFrigate>)};
    const auto squad = step.spawn(step.position(), WSquad{flier, {}, now(step) + 300});
    enroll(self, squad);
    enroll(other, squad);
  }
};

struct Join {
  static constexpr std::string_view name = "Join";

  static bool trigger(const WFighter& self, const auto& view) { return would_rally(self, view); }
  static bool condition(const WFighter& /*self*/, const WSquad& squad) { return squad.room() > 0; }
  static void perform(Agent<WFighter> self, Agent<WSquad> squad, auto& /*step*/) {
    enroll(self, squad);
  }
};

/// Keeps a place in the squad's V.
struct Follow {
  static constexpr std::string_view name = "Follow";
  static constexpr bool source_only = true;

  static EntityId focus(const WFighter& self) { return self.squad; }
  static void perform(Agent<WFighter> self, Agent<const WSquad> squad, auto& step) {
    const auto place = std::ranges::find(squad->members, self.id()) - squad->members.begin();
    const auto rank = static_cast<float>((place + 1) >> 1U);
    const Vec3f wing = cross(squad->heading, Vec3f(0, 0, place % 2 == 0 ? 1 : -1));
    const Vec3f way = step.offset_to(squad) + 22 * rank * (wing - squad->heading);
    self->heading = squad->heading;
    step.move_by(std::min(length(way), 16.0F) * normalized(way));
  }
};

struct Merge {
  static constexpr std::string_view name = "Merge";

  static bool condition(const WSquad& self, const WSquad& other) {
    return other.size() <= self.room();
  }
  static void perform(Agent<WSquad> self, Agent<WSquad> other, auto& step) {
    for (const EntityId member : other->members) {
      if (const auto fighter = step.find(of<WFighter>, member)) {
        enroll(fighter, self);
      }
    }
    step.kill(other);
  }
};

struct Disband {
  static constexpr std::string_view name = "Disband";

  static void perform(Agent<WSquad> self, auto& step) {
    for (const EntityId member : self->members) {
      if (const auto fighter = step.find(of<WFighter>, member)) {
        fighter->squad = {};
        fighter->rallies_at = now(step) + 200;
      }
    }
    step.kill(self);
  }
};

/// The frigate's turrets fire at every member of the squad at once.
struct FightBack {
  static constexpr std::string_view name = "FightBack";

  static bool trigger(const BFrigate& self, const auto& view) {
    return now(view) >= self.reloaded_at;
  }
  static void perform(BFrigate& self, const WSquad& squad, auto& step) {
    self.reloaded_at = now(step) + 4;
    for (const EntityId member : squad.members) {
      if (const auto fighter = step.find(of<WFighter>, member)) {
        fighter->hull -= step.random().chance(0.1) ? 1 : 0;
      }
    }
  }
};

}  // namespace galaxian
