#include "common/bench.hpp"
#include "matching/lemon_network.hpp"

namespace {

const bench::Cases lemon_cases([] {
  for (const auto& problem : bench::dense_assignments()) {
    bench::add(problem.title(), "LEMON", [=](benchmark::State& state) {
      const bench::LemonNetwork network(problem, problem.cells().data());
      for (auto _ : state) {
        state.counters["answer"] = network.solve();
      }
    });
  }
});

}  // namespace
