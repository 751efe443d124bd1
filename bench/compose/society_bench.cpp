// A society's steps, at two sizes: the time for each citizen should not grow.

#include <cstdint>
#include <string>
#include <vector>
#include <throng/compose/society.hpp>
#include <throng/core/random.hpp>
#include "common/bench.hpp"

namespace {

using namespace throng;

struct Chore {
  std::int32_t kind = 0;
};

/// Each citizen works while it perceives 1, at a POI of ten, and is otherwise idle.
struct Borough : Society<std::int32_t, std::int32_t, Chore> {
  std::vector<AgentId> citizens;
  std::vector<Ticket> tickets;

  explicit Borough(int count) {
    using namespace throng::bt;
    Random random(1);
    const auto somewhere = [&] { return random.in_box(Vec2f(0, 0), Vec2f(100, 100)); };
    const ActivityId work = targeting().add_activity("work").value();
    for (int poi = 0; poi < count / 8; ++poi) {
      targeting()
          .add_poi({.activity = work, .position = somewhere(), .spaces = {{.max = 10}}})
          .value();
    }
    decisions().add_condition("day", [](auto& turn) { return turn.perception() > 0; }).value();
    const auto feed = [this](auto& turn) {
      for (const AgentId agent : crew(turn)) {
        if (plans().length(plan(agent)) == 0) {
          push(agent, {}).value();
        }
      }
    };
    activities().add_action("feed", feed).value();
    define_activity("work", action("feed")).value();
    const Node rule =
        fallback({sequence({condition("day"), action("prefer work")}), action("drop work")});
    const TreeId tree = define_decision("citizen", rule).value();
    for (int citizen = 0; citizen < count; ++citizen) {
      citizens.push_back(add_agent({.position = somewhere()}, tree).value());
      perceive(citizens.back(), 1).value();
    }
    step(1).value();
  }
};

/// Every running action ends in every step.
void time_busy(benchmark::State& state, int count) {
  Borough borough(count);
  for (auto _ : state) {
    borough.tickets.clear();
    for (const auto& started : borough.plans().started()) {
      borough.tickets.push_back(started.ticket);
    }
    for (const Ticket ticket : borough.tickets) {
      borough.complete(ticket).value();
    }
    borough.step(1).value();
  }
}

/// In every step, 50 stop work and the last 50 go back to it.
void time_shifts(benchmark::State& state, int count) {
  Borough borough(count);
  std::size_t next = 50;
  for (auto _ : state) {
    for (const std::size_t end = next + 50; next < end; ++next) {
      borough.perceive(borough.citizens[next % borough.citizens.size()], 0).value();
      borough.perceive(borough.citizens[(next - 50) % borough.citizens.size()], 1).value();
    }
    borough.step(1).value();
  }
}

const bench::Cases society_cases([] {
  for (const int count : {1000, 10'000}) {
    const std::string name = "compose/society of " + std::to_string(count);
    bench::add(name + ", all end an action", "throng",
               [=](auto& state) { time_busy(state, count); });
    bench::add(name + ", 100 change shift", "throng",
               [=](auto& state) { time_shifts(state, count); });
  }
});

}  // namespace
