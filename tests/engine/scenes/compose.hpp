#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>
#include <throng/compose/ensemble_crew.hpp>
#include <throng/compose/scent_routes.hpp>
#include <throng/compose/society.hpp>
#include "together.hpp"

namespace engine {

struct Chore {
  std::int32_t worth = 0;

  void complete(std::int32_t& earnings) const { earnings = earnings % 1000 + worth % 1000; }
  void serialize(auto& archive) { archive(worth); }
};

/// Villagers eat when the engine says that they are hungry, and it acts out their plans.
struct Village {
  throng::Society<std::int32_t, float, Chore> model;

  Village(const throng::Context& context, int villagers) : model({.seed = 2}, context) {
    using namespace throng::bt;
    auto& town = model.targeting();
    const auto eat = *town.add_activity("eat");
    const auto work = *town.add_activity("work", throng::Nearest{}, {.fallback = true});
    for (const auto activity : {eat, work, work}) {
      town.add_poi({.activity = activity, .spaces = {{.max = villagers / 4}}}).value();
    }
    const auto is_hungry = [](const auto& turn) { return turn.perception() < 0.3F; };
    const auto hand_out = [this](auto& turn) {
      for (const throng::AgentId agent : model.crew(turn)) {
        if (model.plans().length(model.plan(agent)) < 2) {
          static_cast<void>(model.push(agent, {static_cast<std::int32_t>(turn.argument())}));
        }
      }
    };
    model.decisions().add_condition("hungry", is_hungry).value();
    model.activities().add_action("chore", hand_out).value();
    model.define_activity("work", repeat(sequence({action("chore", 3), wait(2)}))).value();
    model.define_activity("idle", action("chore", 1).on("plan_ended")).value();
    const auto tree = *model.define_decision(
        "villager",
        fallback({sequence({condition("hungry"), action("prefer eat")}), action("drop eat")}));
    for (int villager = 0; villager < villagers; ++villager) {
      model.add_agent({.position = {static_cast<float>(villager), 1}}, tree).value();
    }
  }

  throng::Result<> step(int number) {
    throng::Random random(10, static_cast<std::uint64_t>(number % 5));
    for (std::size_t index = 0; index < model.targeting().agent_extent(); ++index) {
      const throng::AgentId agent = model.targeting().agent_at(index);
      THRONG_TRY(model.perceive(agent, random.uniform<float>()));
      if (const auto chore = model.plans().running(model.plan(agent));
          random.chance(0.5) && chore) {
        THRONG_TRY(model.complete(chore->ticket));
      }
    }
    const auto slice = throng::Budget::units(number % 2 == 0 ? 200 : 100'000);
    THRONG_TRY(model.step(1, {.decisions = slice, .targeting = slice, .activities = slice}));
    return {};
  }
};

/// Couriers cross a wall whose one gate opens and shuts. The engine walks them by their strides.
struct Couriers {
  static constexpr int gate_x = 3;

  throng::ScentRoutes routes;
  throng::Targeting town;
  Together<throng::ScentRoutes, throng::Targeting> model{routes, town};

  static throng::GridMap walled(int side) {
    auto map = *throng::GridMap::create({side, side});
    for (int y = 0; y < side; ++y) {
      map.walls()[map.index({gate_x, y})] = 1;
    }
    return map;
  }

  Couriers(const throng::Context& context, int side)
      : routes(*throng::ScentRoutes::create(walled(side), {}, context)), town(context) {
    const auto deliver = *town.add_activity("deliver", throng::WalkingDistance(routes));
    const auto edge = static_cast<float>(side - 1);
    for (const throng::Vec2f& depot : {throng::Vec2f{edge, edge}, throng::Vec2f{0, 0}}) {
      const throng::PoiOptions poi{
          .activity = deliver, .position = depot, .spaces = {{.max = side / 2}}};
      routes.add(town, *town.add_poi(poi)).value();
    }
    for (int y = 0; y < side; ++y) {
      town.add_agent({.position = {1, static_cast<float>(y)}, .preferences = {deliver}}).value();
    }
  }

  throng::Result<> step(int number) {
    THRONG_TRY(routes.set_wall({gate_x, 2}, number % 5 > 2));
    THRONG_TRY(routes.update(town, throng::Budget::units(1)));
    THRONG_TRY(town.update());
    for (std::size_t index = 0; index < town.agent_extent(); ++index) {
      const throng::AgentId agent = town.agent_at(index);
      if (const auto stride =
              routes.stride(town.target(agent)->poi, town.positions()[index], 0.3)) {
        THRONG_TRY(town.set_position(agent, stride->to));
      }
    }
    return {};
  }
};

/// A swarm builds a row of bricks at a site that closes twice.
struct Builders {
  throng::Targeting town;
  throng::Ensemble<> swarm;
  throng::Ports row;
  throng::ActivityId build = *town.add_activity("build");
  throng::Variable open = town.variable("open");
  throng::EnsembleCrew crew{*town.add_agent({.preferences = {build}}), town.variable("built")};
  Together<throng::EnsembleCrew, throng::Targeting, throng::Ensemble<>> model{crew, town, swarm};

  Builders(const throng::Context& context, int bricks)
      : town(context), swarm(*throng::Ensemble<>::create({.agents = bricks, .speed = 3}, context)) {
    std::vector<throng::Vec3f> places;
    places.reserve(static_cast<std::size_t>(bricks));
    for (int brick = 0; brick < bricks; ++brick) {
      places.emplace_back(static_cast<float>(brick) / 8, 0, 0);
    }
    row = *throng::Ports::create({.positions = places, .spacing = 0.125F});
    town.add_poi({.activity = build, .position = {1, 2}, .conditions = {{open}}}).value();
  }

  throng::Result<> step(int number) {
    THRONG_TRY(town.set(open, number == 7 || number == 17 ? 0 : 1));
    THRONG_TRY(town.update());
    THRONG_TRY(crew.serve(town, swarm, throng::SameShape{&row}));
    THRONG_TRY(swarm.step(1));
    return {};
  }
};

}  // namespace engine
