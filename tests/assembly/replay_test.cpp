#include "fixtures.hpp"

namespace test {
namespace {

using Replayed = throng::Ensemble<throng::LeastSquares, throng::MostRecent>;

constexpr float unlimited = std::numeric_limits<float>::infinity();

Replayed replayed(const throng::Context& context = {}, float vicinity = unlimited) {
  return must(Replayed::create({.agents = 300,
                                .box = {3, 3, 3},
                                .speed = 6,
                                .vicinity = vicinity,
                                .widening = 1,
                                .planning_units = 20'000,
                                .choices_per_step = 40},
                               {.exact_limit = 100}, {}, context));
}

/// One step of a script that uses every feature.
void play(Replayed& swarm, int step) {
  throng::Random random(7, static_cast<std::uint64_t>(step));
  if (step == 0) {
    must(swarm.assemble(block(8, 8, 4), {}, {.flight = throng::Flight::together}));
  } else if (step == 100) {
    must(swarm.assemble(must(throng::ports_from_surface(box_mesh(), {.count = 400})), {},
                        {.order = throng::BuildOrder::outward}));
  } else if (step == 220) {
    must(swarm.grow({.seed_chance = 0.03}));
  }
  const float time = static_cast<float>(step) * frame;
  must(swarm.set_anchor({{time / 4, 0, 0}, throng::Rotation::about({0, 1, 0}, time / 2)}));
  if (step % 5 == 0) {
    must(swarm.knock_out(swarm.ids()[random.below(swarm.size())]));
    must(swarm.revive(swarm.ids()[random.below(swarm.size())]));
    must(swarm.remove_agent(swarm.ids()[random.below(swarm.size())]));
    must(swarm.add_agent(random.in_ball<float, 3>()));
  }
  must(swarm.step(frame));
}

constexpr int script_length = 300;

TEST_CASE("a run is the same on any threads and at any SIMD level") {
  const auto hash = [](const throng::Context& context) {
    auto swarm = replayed(context);
    for (int step = 0; step < script_length; ++step) {
      play(swarm, step);
    }
    auto many = must(throng::Ensemble<>::create({.agents = 70'000}, context));
    must(many.assemble(block(3, 3, 3), {.rotation = throng::Rotation::about({1, 2, 3}, 1)}));
    finish_planning(many);
    run_for(many, 2);
    return std::pair(swarm.state_hash(), many.state_hash());
  };
  const auto first = hash({});
  for (const auto& context : contexts()) {
    CHECK(hash(context) == first);
  }
}

TEST_CASE("a restored run continues bit for bit, also from the middle of a plan") {
  static_assert(throng::Restorable<Replayed> && throng::Restorable<throng::Ports>);
  for (const float vicinity : {unlimited, 0.5F}) {
    auto straight = replayed({}, vicinity);
    auto restored = replayed({}, vicinity);
    std::set<AssemblyPhase> phases;
    for (int step = 0; step < script_length; ++step) {
      if (step % 3 == 0) {
        phases.insert(restored.phase());
        must(restored.restore(restored.save()));
      }
      play(straight, step);
      play(restored, step);
      REQUIRE(restored.state_hash() == straight.state_hash());
    }
    CHECK(phases.contains(AssemblyPhase::planning));
    CHECK(phases.contains(AssemblyPhase::assembling));
  }
}

TEST_CASE("a damaged snapshot with a good checksum is refused, or runs safely") {
  auto swarm = replayed();
  throng::Random random(3);
  int refusals = 0;
  for (int step = 0; step < script_length; ++step) {
    play(swarm, step);
    auto bytes = swarm.save();
    const auto body = std::span(bytes).first(bytes.size() - 8);
    body[36 + random.below(body.size() - 36)] = static_cast<std::byte>(random.bits());
    test::reseal(bytes);
    auto other = replayed();
    const auto before = other.state_hash();
    if (other.restore(bytes)) {
      run_for(other, 3);
    } else {
      CHECK(other.state_hash() == before);
      ++refusals;
    }
  }
  CHECK(refusals > 30);
}

TEST_CASE("a budget changes when a plan is done, and not what it says") {
  const auto plan = [](throng::Budget budget) {
    auto swarm = replayed();
    must(swarm.assemble(block(10, 10, 3)));
    const std::vector starts(swarm.positions().begin(), swarm.positions().end());
    int calls = 1;
    for (; !must(swarm.step(frame, budget)).done; ++calls) {
      REQUIRE(swarm.phase() == AssemblyPhase::planning);
    }
    CHECK(std::ranges::equal(swarm.positions(), starts));
    std::vector<std::uint32_t> ports(swarm.size());
    for (std::size_t slot = 0; slot < ports.size(); ++slot) {
      ports[slot] = swarm.port_at(slot).value();
    }
    return std::pair(calls, ports);
  };
  const auto [one, whole] = plan({});
  const auto [many, sliced] = plan(throng::Budget::units(1));
  CHECK(one == 1);
  CHECK(many > 20);
  CHECK(sliced == whole);
  CHECK(plan(throng::Budget::time(std::chrono::microseconds(20))).second == whole);
}

TEST_CASE("all memory comes from the context, and steady steps take none") {
  const auto shape = block(10, 10, 5);
  CountingResource memory;
  const std::size_t heap = heap_allocations();
  std::size_t warm = 0;
  std::size_t steady = 0;
  {
    auto swarm =
        Replayed::create({.agents = 600, .speed = 9}, {.exact_limit = 100}, {}, {.memory = &memory})
            .value();
    swarm.assemble(shape).value();
    for (std::size_t step = 0; step < 1500; ++step) {
      warm = step == 1000 ? memory.allocations : warm;
      swarm
          .set_anchor(
              {.rotation = throng::Rotation::about({0, 1, 0}, 0.01F * static_cast<float>(step))})
          .value();
      swarm.knock_out(swarm.ids()[step * 7 % 600]).value();
      swarm.revive(swarm.ids()[(step + 590) * 7 % 600]).value();
      swarm.step(frame).value();
    }
    steady = memory.allocations;
    swarm.grow().value();
    swarm.step(frame).value();
    swarm.restore(swarm.save(&memory)).value();
  }
  CHECK(heap_allocations() == heap);
  CHECK(steady == warm);
  CHECK(memory.bytes_in_use == 0);
}

TEST_CASE("an agent that stands still keeps the sign of a zero, at every SIMD level") {
  using enum throng::SimdLevel;
  for (const auto level : {baseline, avx2, avx512}) {
    auto swarm = must(throng::Ensemble<>::create({.agents = 2, .vicinity = 2}, {.simd = level}));
    must(swarm.set_positions(std::array{Vec3f(-1, 0, 0), Vec3f(-20, -0.0F, -0.0F)}));
    must(swarm.assemble(block(2, 2, 2)));
    for (int step = 0; step < 10; ++step) {
      must(swarm.step(frame));
    }
    CHECK(swarm.positions()[0].x() > -1);
    CHECK(std::signbit(swarm.positions()[1].y()));
  }
}

}  // namespace
}  // namespace test
