#include <cmath>
#include <throng/core/fixed_step.hpp>
#include "support/support.hpp"

namespace {
using throng::FixedStep;
static_assert(throng::Restorable<FixedStep>);

TEST_CASE("a minute at any frame rate makes 3600 steps") {
  for (const int rate : {24, 30, 60, 144, 600}) {
    FixedStep clock;
    int steps = 0;
    for (int frame = 0; frame < 60 * rate; ++frame) {
      steps += *clock.advance(1.0 / rate);
    }
    CHECK(steps == 3600);
    CHECK(clock.time() == doctest::Approx(60));
  }
}

TEST_CASE("a long frame is capped, and the rest is reported as dropped") {
  auto clock = test::must(FixedStep::create({.step = 0.5, .max_steps = 3}));
  CHECK(*clock.advance(10.125) == 3);
  CHECK(clock.dropped() == 8.5);
  CHECK(clock.alpha() == 0.25);
  CHECK(*clock.advance(1e308) == 3);
  CHECK(clock.alpha() == 0);
}

TEST_CASE("bad times and bad snapshots change nothing, and a good one continues") {
  CHECK(test::fails_with(FixedStep::create({.step = 0}), "step must be positive"));
  CHECK(test::fails_with(FixedStep::create({.max_steps = 0}), "max_steps"));
  auto clock = test::must(FixedStep::create({.step = 1}));
  CHECK(*clock.advance(1.75) == 1);
  const auto hash = clock.state_hash();
  CHECK(test::fails_with(clock.advance(std::nan("")), "nan"));
  CHECK_FALSE(clock.advance(-1).ok());
  CHECK_FALSE(clock.restore({}).ok());
  CHECK(clock.state_hash() == hash);

  FixedStep copy;
  test::must(copy.restore(clock.save()));
  CHECK(*copy.advance(0.25) == 1);
  CHECK(copy.steps() == 2);
}

TEST_CASE("a restored clock that is just short of a step never owes a negative number") {
  const auto bytes = throng::save_snapshot(
      {"fixed step"}, std::pair{std::pair{1.0, std::int32_t{8}}, std::array{-1e-7, 0.0, 0.0}});
  throng::FixedStep clock;
  test::must(clock.restore(bytes));
  CHECK(test::must(clock.advance(0)) == 0);
  CHECK(clock.steps() == 0);
}

}  // namespace
