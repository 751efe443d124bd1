#include <chrono>
#include <throng/core/budget.hpp>
#include "support/support.hpp"

namespace {
using throng::Budget;

/// Does pieces of uneven cost until the budget or the pieces run out.
throng::Progress do_pieces(Budget budget, int& next, int last) {
  throng::Meter meter(budget);
  for (; next < last && meter.allow(static_cast<unsigned>(next % 3)); ++next) {
    meter.charge(static_cast<unsigned>(next % 5));
  }
  return meter.progress(next == last);
}

TEST_CASE("any budget allows one piece, so work always ends") {
  for (const Budget budget : {Budget::units(0), Budget::time(std::chrono::seconds(-1))}) {
    int next = 0;
    CHECK_FALSE(do_pieces(budget, next, 5).done);
    CHECK(next == 1);
  }
  int next = 0;
  CHECK(do_pieces({}, next, 100'000).done);
}

TEST_CASE("the units that a timed call reports replay it exactly") {
  int timed = 0;
  int replayed = 0;
  for (throng::Progress progress{.done = false}; !progress.done;) {
    progress = do_pieces(Budget::time(std::chrono::microseconds(5)), timed, 200'000);
    const auto again = do_pieces(Budget::units(progress.units), replayed, 200'000);
    REQUIRE(replayed == timed);
    REQUIRE(again.units == progress.units);
  }
}

}  // namespace
