#pragma once

#include <cmath>
#include <cstdint>
#include <vector>
#include "dogfight.hpp"
#include "squads.hpp"

namespace galaxian {

using Fleet = Families<BFighter, WFighter, BFrigate, BCruiser, WCruiser, WSquad>;
using Tactics = Interactions<SeekTarget, Fire, Explode, Confront, Intercept, Engage, Escape,
                             CreateSquad, Join, Follow, FightBack, LaunchFighter, Disband, Merge>;

template <class... Policies>
using Battle = World<Fleet, Tactics, Continuous<3>, Policies...>;

inline constexpr int usual_ships = 500;

/// Its area grows with the fleet.
inline Domain<3> arena_for(int ships) {
  const float scale = std::sqrt(static_cast<float>(ships) / usual_ships);
  return *Domain<3>::bounded({0, 0, 0}, {4200 * scale, 3000 * scale, 400});
}

/// Cruisers face each other across lanes. Their fighters start scattered between them.
template <class C>
void deploy_side(auto& battle, int cruisers, int fighters) {
  using F = typename C::Launches;
  const Vec3f size = battle.domain().high();
  const int lanes = std::clamp(static_cast<int>(size.x() / 4000), 1, cruisers);
  const float lane_width = size.x() / static_cast<float>(lanes);
  battle.template reserve<F>(static_cast<std::size_t>(fighters));
  Random& random = battle.random();
  for (int cruiser = 0; cruiser < cruisers; ++cruiser) {
    const int lane = cruiser % lanes;
    const int row = cruiser / lanes;
    const int rows = (cruisers - lane + lanes - 1) / lanes;
    const Vec3f sector(lane_width, size.y() / static_cast<float>(rows), size.z());
    const Vec3f corner(sector.x() * static_cast<float>(lane), sector.y() * static_cast<float>(row),
                       0);
    const Vec3f berth(0.5F - 0.44F * C::facing, 0.5F, 0.5F);
    F fighter;
    fighter.cruiser = *battle.spawn(corner + berth.cwiseProduct(sector), C{});
    for (int next = cruiser; next < fighters; next += cruisers) {
      fighter.heading = random.direction<float, 3>();
      battle.spawn(random.in_box(corner, Vec3f(corner + sector)), fighter).value();
    }
  }
}

/// Brings that many ships, at least 20, into the arena.
void muster(auto& battle, int ships) {
  const int cruisers = std::max(ships / 160, 1);
  const int frigates = std::max(ships / 80, 1);
  const int fighters = ships - 2 * cruisers - frigates;
  deploy_side<WCruiser>(battle, cruisers, fighters - fighters / 2);
  deploy_side<BCruiser>(battle, cruisers, fighters / 2);
  for (int frigate = 0; frigate < frigates; ++frigate) {
    const Vec3f position = battle.random().in_box(battle.domain().low(), battle.domain().high());
    battle.spawn(position, BFrigate{}).value();
  }
}

/// A battle with its ships, and an empty matrix.
template <class... Policies>
Battle<Policies...> deploy(int ships, std::uint64_t seed, const Context& context = {}) {
  Battle<Policies...> battle({.seed = seed, .domain = arena_for(ships)}, context);
  muster(battle, ships);
  return battle;
}

}  // namespace galaxian
