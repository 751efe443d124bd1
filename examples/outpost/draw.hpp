#pragma once

#include <algorithm>
#include <string>
#include "common/replay.hpp"
#include "outpost/outpost.hpp"

namespace outpost {

namespace colors = example::colors;

inline std::string caption(const Outpost& post) {
  return "wall " + std::to_string(static_cast<int>(100 * post.masons.built())) + "% whole, " +
         std::to_string(post.battle.population<Worker>()) + " workers, " +
         std::to_string(post.battle.population<Raider>()) + " raiders";
}

/// Those at one post stand on one spot, so each is drawn a little to its own side.
inline Vec2f shown_at(const Outpost& post, EntityId id) {
  const Vec2f aside = Random(id.bits()).direction<float, 2>();
  return *post.battle.position(id) + (post.battle.find<Worker>(id) ? 0.8F : 0.0F) * aside;
}

inline example::Color brick_color(AgentActivity activity) {
  return activity == AgentActivity::docked        ? colors::gray
         : activity == AgentActivity::knocked_out ? colors::purple.faded(0.5F)
                                                  : colors::teal;
}

/// One frame of the replay.
inline void sketch_frame(const Outpost& post, const GridMap& rocks, Sketch& sketch) {
  using example::look;
  const Vec2d corner(-0.5, -0.5);
  sketch.layer(look("crag", colors::slate), extent,
               [&](int x, int y) { return rocks.open({x, y}) ? 0.0 : 1.0; },
               {.corner = corner, .smooth = false, .constant = true});
  sketch.layer(look("dust", colors::orange), extent,
               [&](int x, int y) { return double{*post.dust.value({x, y})}; },
               {.corner = corner, .low = 0, .high = 2});
  for (std::size_t slot = 0; slot < post.swarm.size(); ++slot) {
    const AgentActivity activity = post.swarm.activities()[slot];
    const char* name = activity == AgentActivity::docked        ? "wall"
                       : activity == AgentActivity::knocked_out ? "rubble"
                                                                : "brick in flight";
    sketch.agent(look(name, brick_color(activity), Glyph::cube, 0.9F), slot,
                 Vec2f(post.swarm.positions()[slot].head<2>()));
  }
  for (const auto& [poi, activity, seats] : post.posts) {
    sketch
        .place(look("post", colors::green, Glyph::ring, 3), poi, post.town.view(poi)->position,
               static_cast<int>(post.town.occupants(poi).size()), seats)
        .state("name", post.town.name(activity));
  }
  for (const auto worker : post.battle.agents<Worker>()) {
    sketch
        .agent(look("worker", colors::blue, Glyph::disc, 0.8F, 12), worker.id(),
               shown_at(post, worker))
        .state("health", worker->health)
        .state("activity", post.town.name(post.town.target(post.agent_of(worker))->activity));
  }
  for (const auto raider : post.battle.agents<Raider>()) {
    sketch.agent(look("raider", colors::red, Glyph::arrow, 1), raider.id(), shown_at(post, raider))
        .state("health", raider->health);
  }
  for (const auto& [source, target] : post.shots) {
    sketch.link(look("shot", colors::yellow), source, target);
  }
  sketch.plot(look("bricks in the wall", colors::gray), post.swarm.count(AgentActivity::docked));
  sketch.plot(look("raiders", colors::red), post.battle.population<Raider>());
  sketch.caption(caption(post));
}

/// One moment, with the way that each worker has still to walk.
inline example::Picture panel(const Outpost& post, const GridMap& rocks, const std::string& title) {
  constexpr float scale = 9;
  const auto spot = [](const Vec2f& at, float aside = 0) {
    return example::Spot((at.x() + 0.5F + aside) * scale, (at.y() + 0.5F + aside) * scale + 30);
  };
  example::Picture picture(extent.x() * 9, extent.y() * 9 + 30);
  picture.text({0, 4}, title + ": " + caption(post));
  for (int y = 0; y < extent.y(); ++y) {
    for (int x = 0; x < extent.x(); ++x) {
      const float dust = *post.dust.value({x, y});
      const example::Color ground =
          example::Color{26, 32, 42}.toward(colors::orange, dust / (dust + 1.5F));
      const Vec2f at = Vec2i(x, y).cast<float>();
      picture.box(spot(at, -0.5F), spot(at, 0.5F), rocks.open({x, y}) ? ground : colors::slate);
    }
  }
  for (std::size_t slot = 0; slot < post.swarm.size(); ++slot) {
    const Vec2f at = post.swarm.positions()[slot].head<2>();
    picture.box(spot(at, -0.42F), spot(at, 0.42F), brick_color(post.swarm.activities()[slot]));
  }
  for (const auto& [poi, activity, seats] : post.posts) {
    const Vec2f place = post.town.view(poi)->position;
    picture.ring(spot(place), 1.6F * scale, colors::green, 2);
    picture.text(spot(place + Vec2f(-1.7F, 1.9F)), post.town.name(activity), colors::green, 1);
    for (const AgentId agent : post.town.occupants(poi)) {
      for (Stride way{post.town.positions()[agent.index], Climb::moving};
           way.outcome == Climb::moving;) {
        way = *post.routes.stride(poi, way.to, 0.7);
        picture.disc(spot(way.to), 1.2F, colors::blue.faded(0.6F));
      }
    }
  }
  for (const auto& [source, target] : post.shots) {
    picture.line(spot(shown_at(post, source)), spot(shown_at(post, target)), colors::yellow);
  }
  for (const auto worker : post.battle.agents<Worker>()) {
    picture.disc(spot(shown_at(post, worker)), 3.6F, colors::blue);
  }
  for (const auto raider : post.battle.agents<Raider>()) {
    picture.disc(spot(shown_at(post, raider)), 3.2F, colors::red);
  }
  return picture;
}

inline example::Picture poster() {
  example::Picture picture(1740, 1050);
  picture.text({20, 16}, "Outpost: targeting, diffusion, interaction and assembly", colors::white,
               3);
  picture.legend({1500, 96}, {{"worker, its way", colors::blue},
                              {"post", colors::green},
                              {"raider", colors::red},
                              {"shot", colors::yellow},
                              {"dust", colors::orange},
                              {"wall", colors::gray},
                              {"brick in flight", colors::teal},
                              {"rubble", brick_color(AgentActivity::knocked_out)},
                              {"crag", colors::slate}});
  return picture;
}

}  // namespace outpost
