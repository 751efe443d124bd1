// One citizen's decision, as a tree and as a hand-written switch over the same state.

#include <cstdint>
#include <vector>
#include <throng/behavior.hpp>
#include "common/bench.hpp"

namespace {

constexpr std::size_t population = 100'000;

struct Citizen {
  std::int32_t hunger = 0;
  std::int32_t fatigue = 0;
  std::int32_t appetite = 1;
  std::int32_t goods = 0;

  [[nodiscard]] bool hungry() const { return hunger > 40; }
  [[nodiscard]] bool tired() const { return fatigue > 30; }
  /// True when done.
  bool eat() { return (hunger -= 12) <= 0; }
  bool sleep() { return (fatigue -= 4) <= 0; }
  void work() {
    hunger += appetite;
    fatigue += 2;
    ++goods;
  }
};

std::vector<Citizen> citizens() {
  throng::Random random(1);
  std::vector<Citizen> made(population);
  for (Citizen& citizen : made) {
    citizen = {random.below(45), random.below(35), random.between(2, 9)};
  }
  return made;
}

/// Both contenders report the goods made in this many ticks.
constexpr int checked_ticks = 50;

void time_switch(benchmark::State& state) {
  enum class Doing : std::uint8_t { deciding, eating, sleeping };
  auto all = citizens();
  std::vector<Doing> doing(population);
  const auto tick = [&] {
    for (std::size_t index = 0; index < population; ++index) {
      Citizen& citizen = all[index];
      Doing& now = doing[index];
      if (now == Doing::deciding) {
        now = citizen.hungry() ? Doing::eating : citizen.tired() ? Doing::sleeping : now;
      }
      switch (now) {
        case Doing::deciding:
          citizen.work();
          break;
        case Doing::eating:
          now = citizen.eat() ? Doing::deciding : now;
          break;
        case Doing::sleeping:
          now = citizen.sleep() ? Doing::deciding : now;
          break;
      }
    }
  };
  for (int step = 0; step < checked_ticks; ++step) {
    tick();
  }
  for (const Citizen& citizen : all) {
    state.counters["answer"].value += citizen.goods;
  }
  for (auto _ : state) {
    tick();
    benchmark::ClobberMemory();
  }
}

struct Crowd {
  using Turn = throng::Turn<Citizen>;

  Crowd() {
    using namespace throng::bt;
    using throng::Outcome;
    const auto until = [](bool done) { return done ? Outcome::success : Outcome::running; };
    trees.add_condition("hungry", [](const Turn& turn) { return turn.state().hungry(); }).value();
    trees.add_condition("tired", [](const Turn& turn) { return turn.state().tired(); }).value();
    trees.add_action("eat", [=](Turn& turn) { return until(turn.state().eat()); }).value();
    trees.add_action("sleep", [=](Turn& turn) { return until(turn.state().sleep()); }).value();
    trees.add_action("work", [](Turn& turn) { turn.state().work(); }).value();
    const Node decide = fallback({sequence({condition("hungry"), action("eat")}),
                                  sequence({condition("tired"), action("sleep")}), action("work")});
    const auto tree = *trees.define("citizen", decide);
    for (const Citizen& citizen : citizens()) {
      minds.push_back(*trees.add(tree, citizen));
    }
  }

  throng::Behavior<Citizen> trees;
  std::vector<throng::MindId> minds;
};

void time_all_awake(benchmark::State& state) {
  Crowd crowd;
  const auto tick = [&] {
    crowd.trees.wake_all();
    crowd.trees.tick(1).value();
  };
  for (int step = 0; step < checked_ticks; ++step) {
    tick();
  }
  for (const auto mind : crowd.minds) {
    state.counters["answer"].value += crowd.trees.state(mind)->goods;
  }
  for (auto _ : state) {
    tick();
  }
}

/// The host wakes another random hundredth at each tick.
void time_few_awake(benchmark::State& state) {
  Crowd crowd;
  throng::Random(2).shuffle(crowd.minds);
  crowd.trees.tick(1).value();
  std::size_t next = 0;
  for (auto _ : state) {
    for (std::size_t woken = 0; woken < population / 100; ++woken) {
      crowd.trees.wake(crowd.minds[next++]).value();
    }
    next %= population;
    crowd.trees.tick(1).value();
  }
}

/// Each citizen decides, and waits `period` ticks. They start at random ticks of one period.
void time_timers(benchmark::State& state, std::size_t period) {
  using namespace throng::bt;
  Crowd crowd;
  crowd.trees.add_action("snack", [](Crowd::Turn& turn) { turn.state().eat(); }).value();
  crowd.trees.add_action("nap", [](Crowd::Turn& turn) { turn.state().sleep(); }).value();
  const Node decide = fallback({sequence({condition("hungry"), action("snack")}),
                                sequence({condition("tired"), action("nap")}), action("work")});
  const auto seconds = static_cast<double>(period);
  const auto paced = *crowd.trees.define("paced", repeat(sequence({decide, wait(seconds)})));
  throng::Random(2).shuffle(crowd.minds);
  for (std::size_t index = 0; index < population; ++index) {
    crowd.trees.restart(crowd.minds[index], paced).value();
    if ((index + 1) % (population / period) == 0) {
      crowd.trees.tick(1).value();
    }
  }
  for (auto _ : state) {
    crowd.trees.tick(1).value();
  }
}

const bench::Cases tree_cases([] {
  bench::add("behavior/100,000 all awake", "throng", time_all_awake);
  bench::add("behavior/100,000 all awake", "hand-written switch", time_switch);
  bench::add("behavior/100,000 with 1% woken by the host", "throng", time_few_awake);
  bench::add("behavior/100,000 with 1% woken by the host", "all awake", time_all_awake);
  bench::add("behavior/100,000 with 1% woken by timers", "throng",
             [](auto& state) { time_timers(state, 100); });
  bench::add("behavior/100,000 with 1% woken by timers", "all awake",
             [](auto& state) { time_timers(state, 1); });
});

}  // namespace
