#include <deque>
#include <vector>
#include <throng/behavior.hpp>
#include "support/support.hpp"

namespace {
static_assert(throng::Restorable<throng::Plans<std::int32_t>>);

TEST_CASE("plans act as queues, through saves") {
  throng::Plans<std::int32_t> plans;
  std::vector<throng::PlanId> ids(5);
  std::vector<std::deque<int>> queues(5);
  for (throng::PlanId& id : ids) {
    id = plans.add();
  }
  throng::Random random(1);
  for (int step = 0; step < 2000; ++step) {
    const auto who = random.below(ids.size());
    const auto running = plans.running(ids[who]);
    test::must(plans.restore(plans.save()));
    if (!running || random.chance(0.5)) {
      test::must(plans.push(ids[who], step));
      queues[who].push_back(step);
    } else if (random.chance(0.1)) {
      test::must(plans.abort(ids[who]));
      queues[who].clear();
      REQUIRE(test::fails_with(plans.finish(running->ticket), "is void"));
    } else {
      REQUIRE(test::must(plans.finish(running->ticket)).action == queues[who].front());
      queues[who].pop_front();
      REQUIRE_FALSE(plans.is_running(running->ticket));
    }
    REQUIRE(plans.length(ids[who]) == queues[who].size());
  }
}

TEST_CASE("the host hears once of each start, and of the abort of what it knew") {
  throng::Plans<std::int32_t> plans;
  const auto plan = plans.add(42);
  test::must(plans.push(plan, 1));
  test::must(plans.abort(plan));
  test::must(plans.push(plan, 2));
  test::must(plans.push(plan, 3));
  plans.publish();
  REQUIRE(plans.started().size() == 1);
  CHECK(plans.started()[0].action == 2);
  CHECK(plans.started()[0].handle == 42);
  CHECK(plans.aborted().empty());
  test::must(plans.finish(plans.started()[0].ticket));
  plans.publish();
  CHECK(plans.started()[0].action == 3);
  test::must(plans.remove(plan));
  plans.publish();
  CHECK(plans.started().empty());
  CHECK(plans.aborted()[0].action == 3);
}

struct Nod {
  const char* caption = "";  // not saved
  static void serialize(auto& /*archive*/) {}
};

TEST_CASE("actions that save nothing are still counted") {
  throng::Plans<Nod> plans;
  const auto plan = plans.add();
  test::must(plans.push(plan, {}));
  test::must(plans.push(plan, {}));
  test::must(plans.restore(plans.save()));
  CHECK(plans.length(plan) == 2);

  std::vector<Nod> loaded;
  test::must(throng::load_snapshot({"nods"}, throng::save_snapshot({"nods"}, std::vector<Nod>(3)),
                                   loaded));
  CHECK(loaded.size() == 3);
}

}  // namespace
