#include <cmath>
#include <map>
#include "fixtures.hpp"

namespace test {
namespace {

using throng::Ensemble;
using Kind = throng::AssemblyEvent::Kind;

TEST_CASE_TEMPLATE("agents fill one shape, and then another that is triggered mid-flight", Matcher,
                   throng::NearestPort, throng::LeastSquares) {
  for (const auto flight : {throng::Flight::constant_speed, throng::Flight::together}) {
    auto swarm = must(Ensemble<Matcher>::create({.agents = 240, .speed = 5}));
    std::map<std::uint64_t, std::uint32_t> docked;
    std::ptrdiff_t completions = 0;
    const auto listen = [&] {
      completions += count_events(swarm, Kind::completed);
      for (const auto& event : swarm.events()) {
        if (event.kind == Kind::docked) {
          REQUIRE(docked.emplace(event.handle, event.port).second);
        } else if (event.kind == Kind::undocked) {
          REQUIRE(docked.extract(event.handle).mapped() == event.port);
        }
      }
      REQUIRE(docked.size() == filled_ports(swarm));
    };
    must(swarm.assemble(block(10, 12, 2), {}, {.flight = flight}));
    finish(swarm, listen);
    CHECK(docked.size() == 240);
    must(swarm.assemble(block(6, 20, 2), {{3, 0, 0}}, {.flight = flight}));
    for (int step = 0; step < 20; ++step) {
      must(swarm.step(frame));
      listen();
    }
    REQUIRE(swarm.count(AgentActivity::flying) > 0);
    must(swarm.assemble(block(2, 60, 2), {}, {.flight = flight}));
    finish(swarm, listen);
    CHECK(swarm.phase() == AssemblyPhase::complete);
    CHECK(docked.size() == 240);
    CHECK(completions == 2);
  }
}

TEST_CASE("each agent flies straight to its nearest port, at the common speed") {
  const auto shape = block(5, 5, 5);
  auto swarm = must(Ensemble<>::create({.agents = 150, .speed = 3}));
  const std::vector starts(swarm.positions().begin(), swarm.positions().end());
  must(swarm.assemble(shape));
  finish_planning(swarm);
  run_for(swarm, 10);
  for (std::size_t slot = 0; slot < starts.size(); ++slot) {
    if (const float way = distance_to_nearest(starts[slot], shape.positions()); way > 0.51F) {
      const Vec3f port = shape.positions()[swarm.port_at(slot).value()];
      CHECK(distance(swarm.positions()[slot], starts[slot]) == doctest::Approx(0.5));
      CHECK(distance(swarm.positions()[slot], port) == doctest::Approx(way - 0.5));
    }
  }
}

TEST_CASE("a crowd in one place does not move as one from port to port") {
  auto swarm = must(Ensemble<>::create({.agents = 8000, .box = {0, 0, 0}, .speed = 6}));
  must(swarm.assemble(block(20, 20, 20), {{3, 0, 0}}));
  run_for(swarm, 50);
  CHECK(filled_ports(swarm) == 8000);
}

TEST_CASE("agents that stop at a taken port rest beside it, apart from all others") {
  auto swarm = must(Ensemble<>::create({.agents = 400, .speed = 5}));
  must(swarm.assemble(block(7, 7, 7), {}, {.when_taken = throng::WhenTaken::stop}));
  std::ptrdiff_t halts = 0;
  finish(swarm, [&] { halts += count_events(swarm, Kind::halted); });
  CHECK(swarm.phase() == AssemblyPhase::stalled);
  CHECK(halts == 1);
  CHECK(filled_ports(swarm) + swarm.count(AgentActivity::stopped) == 400);
  CHECK(least_distance(swarm.positions()) > 0.099F);
  for (const Vec3f& place : places_of(swarm, AgentActivity::stopped)) {
    CHECK(throng::length(place) < 1.5F);
  }
}

TEST_CASE_TEMPLATE("surplus agents wait nearby, follow the anchor, and repair", Matcher,
                   throng::NearestPort, throng::LeastSquares) {
  auto swarm = must(Ensemble<Matcher>::create({.agents = 300, .speed = 8}));
  must(swarm.assemble(block(10, 10, 2)));
  finish(swarm);
  run_for(swarm, 100);
  must(swarm.set_anchor({{50, 0, 0}, throng::Rotation::about({1, 0, 0}, 1)}));
  run_for(swarm, 1);
  CHECK(filled_ports(swarm) == 200);
  CHECK(least_distance(swarm.positions()) > 0.099F);
  const auto waiting = places_of(swarm, AgentActivity::waiting);
  CHECK(waiting.size() == 100);
  CHECK(std::ranges::all_of(waiting, [](const Vec3f& at) { return distance(at, {50, 0, 0}) < 2; }));

  for (std::size_t slot = 0; swarm.count(AgentActivity::docked) > 80; ++slot) {
    if (swarm.activities()[slot] == AgentActivity::docked) {
      must(swarm.knock_out(swarm.ids()[slot]));
    }
  }
  const auto fallen = places_of(swarm, AgentActivity::knocked_out);
  run_for(swarm, 1);
  CHECK(count_events(swarm, Kind::undocked) == 120);
  finish(swarm);
  CHECK(swarm.phase() == AssemblyPhase::stalled);
  CHECK(filled_ports(swarm) == 180);
  CHECK(places_of(swarm, AgentActivity::knocked_out) == fallen);
  for (const auto agent : swarm.ids()) {
    must(swarm.revive(agent));
  }
  finish(swarm);
  CHECK(swarm.phase() == AssemblyPhase::complete);
  CHECK(filled_ports(swarm) == 200);
}

TEST_CASE("with too few agents a shape is evenly thinner, and added ones fill it in evenly") {
  auto swarm = must(Ensemble<>::create({.agents = 500, .box = {1, 1, 1}, .speed = 9}));
  must(swarm.assemble(block(40, 10, 10), {{0, 4, 0}}));
  for (const double agents : {500, 1700, 4000}) {
    while (static_cast<double>(swarm.size()) < agents) {
      must(swarm.add_agent({-3, 0, 0}));
    }
    finish(swarm);
    CHECK(swarm.phase() == AssemblyPhase::complete);
    CHECK(swarm.port_count() == swarm.size());
    std::map<std::array<int, 3>, int> parts;
    for (const Vec3f& place : places_of(swarm, AgentActivity::docked)) {
      ++parts[{static_cast<int>(place.x() + 2), place.y() > 4, place.z() > 0}];
    }
    REQUIRE(parts.size() == 16);
    for (const auto& [part, count] : parts) {
      CHECK(count == doctest::Approx(agents / 16).epsilon(0.12));
    }
  }
}

TEST_CASE("agents dock on an anchor that moves and turns, facing along their ports' normals") {
  const auto ports = must(throng::ports_from_surface(box_mesh(), {.count = 200}));
  auto swarm = must(Ensemble<>::create({.agents = 200, .speed = 6}));
  must(swarm.assemble(ports));
  for (int step = 0; step < 300; ++step) {
    const float time = static_cast<float>(step) * frame;
    must(swarm.set_anchor({{time, 0, 1}, throng::Rotation::about({0, 1, 1}, time)}));
    must(swarm.step(frame));
  }
  REQUIRE(filled_ports(swarm) == 200);
  const throng::PoseAxes turn({.rotation = swarm.anchor().rotation});
  for (std::size_t slot = 0; slot < 200; ++slot) {
    const throng::PoseAxes facing({.rotation = swarm.orientations()[slot]});
    CHECK(distance(facing.z_axis, turn.to_world(ports.normals()[*swarm.port_at(slot)])) < 1e-5F);
  }
}

TEST_CASE_TEMPLATE("agents that see no port wait, or widen their search", Matcher,
                   throng::NearestPort, throng::LeastSquares) {
  for (const float widening : {0.0F, 4.0F}) {
    auto swarm = must(Ensemble<Matcher>::create(
        {.agents = 27, .box = {1, 1, 1}, .speed = 5, .vicinity = 2, .widening = widening}));
    const std::vector starts(swarm.positions().begin(), swarm.positions().end());
    must(swarm.assemble(block(3, 3, 3), {{9, 0, 0}}));
    run_for(swarm, 60);
    CHECK(std::ranges::equal(swarm.positions(), starts));
    finish(swarm);
    CHECK(swarm.phase() == (widening > 0 ? AssemblyPhase::complete : AssemblyPhase::stalled));
    must(swarm.set_anchor({{1, 0, 0}}));
    finish(swarm);
    CHECK(filled_ports(swarm) == 27);
  }
}

TEST_CASE("short-sighted spare agents wait where they can see damage") {
  auto swarm = must(Ensemble<>::create({.agents = 1, .box = {0, 0, 0}, .vicinity = 0.5F}));
  const auto spare = must(swarm.add_agent({0, 0, 0}));
  const std::vector<Vec3f> ends{{0, 0, 0}, {30, 0, 0}};
  must(swarm.assemble(must(throng::ports_from_points(ends))));
  finish(swarm);
  must(swarm.knock_out(swarm.ids()[0]));
  finish(swarm);
  CHECK(swarm.port_at(must(swarm.slot_of(spare))) == 0U);
}

TEST_CASE_TEMPLATE("a shape that is built outward stays connected", Matcher, throng::NearestPort,
                   throng::LeastSquares) {
  throng::Mesh parts = box_mesh({0, 0, 0}, {2, 0.2F, 0.2F});
  add_box(parts, {1.8F, 0, 0}, {2, 1, 0.2F});
  add_box(parts, {0, 0.4F, 0}, {2, 0.6F, 0.2F});
  add_box(parts, {0, 1.5F, 0}, {0.2F, 1.7F, 0.2F});
  const auto shape = must(throng::ports_from_mesh(parts, {.cell = 0.1}));
  for (const std::size_t agents : {shape.size() + 30, shape.size() / 3}) {
    auto swarm = must(Ensemble<Matcher>::create({.agents = static_cast<int>(agents), .speed = 6}));
    must(swarm.assemble(shape, {}, {.order = throng::BuildOrder::outward}));
    const float touching = agents > shape.size() ? 0.101F : 0.35F;
    std::vector<Vec3f> built;
    int detached = 0;
    finish(swarm, [&] {
      for (const auto& event : swarm.events()) {
        if (event.kind == Kind::docked) {
          detached += distance_to_nearest(shape.positions()[event.port], built) > touching;
          built.push_back(shape.positions()[event.port]);
        }
      }
    });
    CHECK(built.size() == std::min(agents, shape.size()));
    CHECK(throng::length(built[0]) < touching);
    CHECK(detached == 2);  // the first port of each part
  }
}

TEST_CASE("agents can be removed and added at any moment, and ids keep naming them") {
  auto swarm = must(Ensemble<>::create({.agents = 130, .speed = 9, .planning_units = 1}));
  must(swarm.assemble(block(5, 5, 5), {}, {.flight = throng::Flight::together}));
  throng::Random random(1);
  std::map<throng::EnsembleAgentId, std::uint64_t> handles;
  for (std::uint64_t step = 0; step < 200; ++step) {
    const auto gone = swarm.ids()[random.below(swarm.size())];
    must(swarm.remove_agent(gone));
    handles.erase(gone);
    handles[must(swarm.add_agent(random.in_ball<float, 3>(), 1000 + step))] = 1000 + step;
    CHECK(fails_with(swarm.knock_out(gone), "was removed"));
    must(swarm.step(frame));
  }
  finish(swarm);
  CHECK(filled_ports(swarm) == 125);
  must(swarm.set_handle(swarm.ids()[0], 7));
  handles[swarm.ids()[0]] = 7;
  for (const auto& [agent, handle] : handles) {
    CHECK(swarm.handles()[must(swarm.slot_of(agent))] == handle);
  }
}

TEST_CASE("the host may move agents, and release them") {
  auto swarm = must(Ensemble<>::create({.agents = 8, .speed = 6}));
  must(swarm.assemble(block(2, 2, 2)));
  finish_planning(swarm);
  must(swarm.set_positions(std::vector<Vec3f>(8, {0, 0, 40})));
  run_for(swarm, 1);
  CHECK(swarm.positions()[5].z() == doctest::Approx(39.9));
  finish(swarm);
  must(swarm.set_position(swarm.ids()[2], {7, 7, 7}));
  run_for(swarm, 1);
  CHECK(filled_ports(swarm) == 8);
  swarm.release();
  run_for(swarm, 1);
  CHECK(count_events(swarm, Kind::undocked) == 8);
  CHECK(swarm.count(AgentActivity::idle) == 8);
}

TEST_CASE("a user's matcher decides, and agents that it fails look for themselves") {
  const auto in_order = [](const throng::PortMatching& task) {
    for (std::uint32_t agent = 0; agent < 20; ++agent) {
      task.port_of[agent] = agent;
    }
    task.port_of[20] = 3;
    task.port_of[21] = 999;
  };
  auto swarm = must(Ensemble<decltype(in_order)>::create({.agents = 27, .speed = 9}));
  must(swarm.assemble(block(3, 3, 3)));
  finish(swarm);
  CHECK(filled_ports(swarm) == 27);
  for (std::uint32_t agent = 0; agent < 20; ++agent) {
    CHECK(swarm.port_at(agent) == agent);
  }
}

TEST_CASE("bad input to an ensemble is a named error that changes nothing") {
  const float nan = std::nanf("");
  CHECK(fails_with(Ensemble<>::create({.agents = -1}), "agents must be"));
  CHECK(fails_with(Ensemble<>::create({.agents = 1 << 25}), "16777216"));
  CHECK(fails_with(Ensemble<>::create({.box = {1, nan, 1}}), "box"));
  CHECK(fails_with(Ensemble<>::create({.size = 0}), "size must be"));
  CHECK(fails_with(Ensemble<>::create({.speed = nan}), "speed must be"));
  CHECK(fails_with(Ensemble<>::create({.vicinity = -1}), "vicinity"));
  auto swarm = must(Ensemble<>::create({.agents = 2}));
  const auto before = swarm.state_hash();
  CHECK(fails_with(swarm.assemble(throng::Ports()), "at least one port"));
  CHECK(fails_with(swarm.assemble(block(1, 1, 1), {{nan, 0, 0}}), "the anchor: a coordinate"));
  CHECK(fails_with(swarm.set_anchor({.rotation = {0, 0, 0, 0}}), "length 1"));
  CHECK(fails_with(swarm.step(-1), "cannot last"));
  CHECK(fails_with(swarm.grow({.seed_chance = 2}), "seed_chance"));
  CHECK(fails_with(swarm.grow({}, {{1e7F, 0, 0}}), "2^20"));
  CHECK(fails_with(swarm.add_agent({1e20F, 0, 0}), "past the limit"));
  CHECK(fails_with(swarm.set_positions(std::vector<Vec3f>{{0, 0, 0}, {0, nan, 0}}), "position 1"));
  CHECK(swarm.state_hash() == before);
}

TEST_CASE("an agent can be added where another stands, read from the ensemble's own span") {
  auto swarm = must(throng::Ensemble<>::create({.agents = 1}));
  const Vec3f place = swarm.positions()[0];
  for (int added = 0; added < 1000; ++added) {
    must(swarm.add_agent(swarm.positions()[0]));
  }
  CHECK(std::ranges::count(swarm.positions(), place) == 1001);
}

TEST_CASE("a new speed changes the time left of a flight together") {
  const auto steps_at = [](float speed) {
    auto swarm = must(throng::Ensemble<>::create({.agents = 27}));
    must(swarm.assemble(block(3, 3, 3), {}, {.flight = throng::Flight::together}));
    must(swarm.step(0, {}));
    must(swarm.set_speed(speed));
    double steps = 0;
    for (; swarm.busy(); ++steps) {
      must(swarm.step(frame));
    }
    return steps;
  };
  CHECK(steps_at(4) == doctest::Approx(steps_at(1) / 4).epsilon(0.02));
}

}  // namespace
}  // namespace test
