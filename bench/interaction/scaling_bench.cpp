// How a step's cost grows with the number of agents, of threads, and of targets in range.

#include <fstream>
#include <sstream>
#include <string>
#include <throng/core/thread_pool.hpp>
#include "common/bench.hpp"
#include "common/metered_memory.hpp"
#include "galaxian/battle.hpp"
#include "models/flocking.hpp"

namespace {

using namespace throng;

void time_steps(benchmark::State& state, auto& world, int warm_up, int agents) {
  for (int step = 0; step < warm_up; ++step) {
    world.step().value();
  }
  for (auto _ : state) {
    world.step().value();
  }
  using benchmark::Counter;
  state.counters["each"] = Counter(agents, Counter::kIsIterationInvariantRate | Counter::kInvert);
}

/// Times the same stretch of the battle at every size. `overhead` is bytes a ship, less its state.
template <class Schedule>
void add_battle(const std::string& schedule, int ships, std::size_t threads) {
  const auto body = [=](benchmark::State& state) {
    bench::MeteredMemory memory;
    ThreadPool pool(threads);
    auto battle = galaxian::deploy<Schedule>(ships, 1, {.memory = &memory, .executor = pool});
    std::ostringstream matrix;
    matrix << std::ifstream(THRONG_SOURCE_DIR "/examples/galaxian/battle.matrix").rdbuf();
    battle.matrix().load(matrix.str()).value();
    time_steps(state, battle, 10, ships);
    std::size_t states = 0;
    galaxian::Fleet::for_each(
        [&]<class F>(Of<F>) { states += sizeof(F) * battle.template population<F>(); });
    state.counters["overhead"] = static_cast<double>(memory.in_use - states) / ships;
  };
  bench::add("interaction/galaxian " + schedule + " " + std::to_string(ships),
             threads == 1 ? "throng" : "two threads", body)
      ->Iterations(15);
}

void add_murmuration(std::size_t threads) {
  bench::add("interaction/simultaneous flocking 100000", threads == 1 ? "throng" : "two threads",
             [=](benchmark::State& state) {
               ThreadPool pool(threads);
               auto sky = flocking::create<flocking::Bird, Simultaneous>({100'000, 2370, 15}, 1,
                                                                         {.executor = pool});
               time_steps(state, sky, 2, 100'000);
             })
      ->Iterations(20);
}

struct Mote {
  static constexpr std::string_view name = "Mote";
  std::uint32_t met = 0;
};

struct Meet {
  static constexpr std::string_view name = "Meet";
  static bool condition(const Mote& self, const Mote& other) { return other.met <= self.met + 1; }
  static void perform(Mote& self, Targets<Mote> /*others*/, auto& /*step*/) { ++self.met; }
};

/// Everyone has about 1,000 others in range.
void add_laziness(const std::string& contender, const std::string& lines) {
  bench::add("interaction/1000 in range", contender, [=](benchmark::State& state) {
    const auto box = *Domain<3>::periodic({0, 0, 0}, {4400, 4400, 4400});
    World<Families<Mote>, Interactions<Meet>, Continuous<3>> world({.domain = box});
    world.matrix().load(lines).value();
    for (int mote = 0; mote < 20'000; ++mote) {
      world.spawn<Mote>(world.random().in_box(box.low(), box.high())).value();
    }
    time_steps(state, world, 1, 20'000);
  });
}

const bench::Cases scaling_cases([] {
  for (const int ships : {10'000, 100'000, 1'000'000}) {
    add_battle<Sequential>("sequential", ships, 1);
    add_battle<Simultaneous>("simultaneous", ships, 1);
  }
  add_battle<Simultaneous>("simultaneous", 100'000, 2);
  add_murmuration(1);
  add_murmuration(2);
  add_laziness("throng", "Mote Meet 0 Mote 1000");
  add_laziness("NEAREST", "Mote Meet 0 Mote 1000 NEAREST");
  add_laziness("ALL", "Mote Meet 0 Mote 1000 ALL");
});

}  // namespace
