#pragma once

// The four modules, and what passes between them in a tick.

#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>
#include <throng/compose/ensemble_crew.hpp>
#include <throng/compose/scent_routes.hpp>
#include "outpost/fight.hpp"
#include "outpost/land.hpp"

namespace outpost {

struct Post {
  PoiId poi;
  ActivityId activity;
  int seats;
};

struct Tally {
  int workers_lost = 0;
  int raiders_slain = 0;
  int bricks_broken = 0;
  int bricks_laid = 0;
};

/// Its parts point to each other, so it stays where it is made.
struct Outpost {
  ScentRoutes routes;  ///< The workers' ways, around crags and bricks.
  Scent loot;          ///< The raiders' way.
  Field<> dust;
  Targeting town;
  Battle battle;  ///< A worker's or brick's `host` is its id in the town or the swarm.
  Ports wall = rampart();
  Ensemble<> swarm;
  EnsembleCrew masons;

  ActivityId guard, quarry, watch;
  std::vector<Post> posts;
  std::deque<EnsembleAgentId> rubble;
  std::vector<std::pair<EntityId, EntityId>> shots;  ///< Of the last tick, between the living.
  int stone = 0;
  Tally tally;

  Outpost(int workers, std::uint64_t seed, const Context& context)
      : routes(*ScentRoutes::create(crags(), {}, context)),
        loot(*Scent::create(crags(), {}, context)),
        dust(*Field<>::create({.size = extent, .each = {.decay = 0.97}}, context)),
        town(context),
        battle({.seed = seed,
                .domain = *Domain<2>::bounded({0, 0}, (extent.array() - 1).cast<float>())},
               context),
        swarm(*Ensemble<>::create({.agents = 0, .size = 1, .speed = 0.4F, .seed = seed}, context)),
        masons(found_masons()) {
    // In order of precedence: the towers take whoever is left, while half the wall stands.
    guard = *town.add_activity("guard", WalkingDistance(routes));
    quarry = *town.add_activity("quarry", WalkingDistance(routes));
    watch = *town.add_activity("watch", WalkingDistance(routes));
    add_posts(guard, gates, 4);
    add_posts(quarry, quarries, 4);
    add_posts(watch, towers, std::max(1, (workers - 17) / 4),
              {{town.variable("built"), Comparison::at_least, 0.5}});

    loot.add_goal({.cell = keep.cast<int>()}).value();
    dust.assign_walls(routes.map().walls()).value();
    battle.get<March>().loot = &loot;
    battle.get<Dust>().field = &dust;
    battle.get<Emitting<Strike>>().emission = {
        .into = {&dust}, .amount = 0.4F, .at = EmitAt::target};
    battle.matrix().load(matrix).value();
    for (int count = 0; count < workers; ++count) {
      recruit();
    }
  }

  Outpost(const Outpost&) = delete;
  Outpost& operator=(const Outpost&) = delete;

  void recruit() {
    const Vec2f at = somewhere(keep, 4);
    const AgentId agent = *town.add_agent({.position = at, .preferences = {guard, quarry, watch}});
    battle.spawn(at, Worker{{40}}, agent.bits()).value();
  }

  void raid(const Vec2f& pass, int raiders) {
    for (int count = 0; count < raiders; ++count) {
      battle.spawn(somewhere(pass, 10), Raider{{4}}).value();
    }
  }

  void tick() {
    work();
    build();
    fight();
  }

  [[nodiscard]] AgentId agent_of(EntityId worker) const {
    return AgentId::from_bits(*battle.host(worker));
  }

  [[nodiscard]] std::uint64_t state_hash() const {
    Hasher hasher;
    Writer{hasher, 1}(routes.state_hash(), loot.state_hash(), dust.state_hash(), town.state_hash(),
                      battle.state_hash(), swarm.state_hash(), masons.state_hash());
    return hasher.digest();
  }

 private:
  /// The swarm is one agent of the town, and the wall is its POI.
  EnsembleCrew found_masons() {
    for (std::size_t brick = 0; brick < wall.size(); ++brick) {
      swarm.add_agent(on_ground(somewhere(keep, 24))).value();
    }
    const ActivityId build = *town.add_activity("build");
    town.add_poi({.activity = build, .position = keep}).value();
    return {*town.add_agent({.position = keep, .preferences = {build}}), town.variable("built")};
  }

  static Vec3f on_ground(const Vec2f& at) { return {at.x(), at.y(), 0}; }

  /// On open ground.
  Vec2f somewhere(const Vec2f& center, float radius) {
    for (;;) {
      Vec2f at = center + radius * battle.random().in_ball<float, 2>();
      if (const auto cell = routes.cell_of(at); cell && routes.map().open(*cell)) {
        return at;
      }
    }
  }

  void add_posts(ActivityId activity, std::span<const Vec2f> places, int seats,
                 const std::vector<Condition>& conditions = {}) {
    for (const Vec2f& place : places) {
      const PoiId poi = *town.add_poi({.activity = activity,
                                       .position = place,
                                       .spaces = {{.max = seats}},
                                       .conditions = conditions});
      routes.add(town, poi).value();
      posts.push_back({poi, activity, seats});
    }
  }

  /// Workers take posts by walking distance, and walk there. Those at a quarry cut stone.
  void work() {
    routes.update(town).value();
    town.update().value();
    routes.walk(town, 0.3).value();
    for (const auto worker : battle.agents<Worker>()) {
      const AgentId agent = agent_of(worker);
      battle.move_to(worker, town.positions()[agent.index]).value();
      stone += town.target(agent)->activity == quarry && has_arrived(town, agent) ? 1 : 0;
    }
  }

  /// Stone makes rubble into bricks again. Each that docks becomes a wall, and a target.
  void build() {
    if (constexpr int price = 60; stone >= price && !rubble.empty()) {
      stone -= price;
      swarm.set_position(rubble.front(), on_ground(somewhere(keep, 2))).value();
      swarm.revive(rubble.front()).value();
      rubble.pop_front();
    }
    masons.serve(town, swarm, SameShape{&wall}).value();
    swarm.step(1).value();
    for (const AssemblyEvent& event : swarm.events()) {
      if (event.kind > AssemblyEvent::Kind::undocked) {
        continue;
      }
      const bool laid = event.kind == AssemblyEvent::Kind::docked;
      const Vec2f at = keep + wall.positions()[event.port].head<2>();
      routes.set_wall(at.cast<int>(), laid).value();
      loot.set_cost(at.cast<int>(), laid ? 4 : 1).value();
      if (laid) {
        battle.spawn(at, Brick{{50}}, event.agent.bits()).value();
        ++tally.bricks_laid;
      }
    }
  }

  void fight() {
    loot.update();
    battle.step().value();
    dust.step();
    shots.clear();
    for (const Performance& deed : battle.observer().performances()) {
      if (deed.interaction == type_name<Shoot> && battle.alive(deed.source) &&
          battle.alive(deed.target)) {
        shots.emplace_back(deed.source, deed.target);
      }
    }
    for (const auto [id, host] : battle.deaths()) {
      if (id.family() == Sides::index<Worker>) {
        town.remove_agent(AgentId::from_bits(host)).value();
        ++tally.workers_lost;
      } else if (id.family() == Sides::index<Brick>) {
        swarm.knock_out(rubble.emplace_back(EnsembleAgentId::from_bits(host))).value();
        ++tally.bricks_broken;
      } else {
        ++tally.raiders_slain;
      }
    }
  }
};

}  // namespace outpost
