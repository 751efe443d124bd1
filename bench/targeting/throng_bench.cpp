#include <algorithm>
#include <array>
#include <chrono>
#include <memory_resource>
#include <optional>
#include <vector>
#include <throng/core/thread_pool.hpp>
#include <throng/targeting.hpp>
#include "common/bench.hpp"
#include "common/metered_memory.hpp"
#include "targeting/cities.hpp"

namespace {
using bench::CityPlan;
using throng::AgentId;

/// Distance again, but as a user would write it, so that the library cannot see into it.
struct OwnDistance {
  static constexpr bool rebalances = false;
  static double cost(const throng::AgentView& agent, const throng::SpaceView& space) {
    return agent.distance_to(space);
  }
};

struct City {
  explicit City(const CityPlan& plan, const throng::Context& context = {}) : town(context) {
    for (int poi = 0; poi < plan.poi_count; ++poi) {
      add_poi(plan, poi, work);
    }
    for (const auto& [position, labels] : plan.agents()) {
      agents.push_back(*town.add_agent({position, labels_of(labels), {work}}));
    }
  }

  void add_poi(const CityPlan& plan, int poi, throng::ActivityId activity) {
    throng::PoiOptions options{activity, plan.position(poi), {}};
    for (const auto& [max, required, prohibited] : plan.spaces(poi)) {
      options.spaces.push_back({0, max, labels_of(required), labels_of(prohibited)});
    }
    pois.push_back(*town.add_poi(options));
  }

  std::vector<throng::Label> labels_of(unsigned bits) {
    std::vector<throng::Label> labels;
    for (const char* name : {"Engineer", "Child", "Sick"}) {
      if ((bits & 1U) != 0) {
        labels.push_back(town.label(name));
      }
      bits >>= 1U;
    }
    return labels;
  }

  [[nodiscard]] double total_distance() const {
    double total = 0;
    for (const AgentId id : agents) {
      const throng::AgentView agent = *town.view(id);
      total += agent.target.poi ? agent.distance_to(*town.view(agent.target.poi)) : 0;
    }
    return total;
  }

  throng::Targeting town;
  throng::ActivityId work = *town.add_activity("work");
  std::vector<throng::PoiId> pois;
  std::vector<AgentId> agents;
};

/// In each update a hundredth of the agents are dirty: half are kicked, and the kicks of half end.
void time_dirty(benchmark::State& state, const CityPlan& plan) {
  City city(plan);
  city.town.update().value();
  throng::Random random(3);
  for (auto _ : state) {
    city.town.advance(1).value();
    for (std::size_t kicked = 0; kicked < city.agents.size() / 200; ++kicked) {
      city.town.kick(city.agents[random.below(city.agents.size())], 1).value();
    }
    city.town.update().value();
  }
}

/// Stands for a navmesh: a path is up to a fifth longer than the straight line.
struct Detours : OwnDistance {
  static void exact_costs(std::span<const throng::Pairing> pairs, std::span<double> costs) {
    std::ranges::transform(pairs, costs.begin(), [](const throng::Pairing& pair) {
      throng::Random random(pair.agent.id.index, pair.space.poi.index);
      return cost(pair.agent, pair.space) * random.uniform(1.0, 1.2);
    });
  }
};

/// The first update of a new city, with all its allocations, after `prepare` has changed it.
void time_cold(benchmark::State& state, const CityPlan& plan, void (*prepare)(City&),
               std::size_t threads = 1) {
  throng::ThreadPool pool(threads);
  std::optional<City> city;
  for (auto _ : state) {
    state.PauseTiming();
    prepare(city.emplace(plan, throng::Context{.executor = pool}));
    state.ResumeTiming();
    city->town.update().value();
  }
  state.counters["answer"] = city->total_distance();
}

void as_it_is(City& /*city*/) {}

void use_own_selector(City& city) { city.town.add_activity("work", OwnDistance{}).value(); }

void use_detours(City& city) { city.town.add_activity("work", Detours{}).value(); }

void use_minima(City& city) {
  const std::vector<throng::Space> spaces{{2, 6, {city.town.label("Engineer")}}, {16, 24}};
  for (const throng::PoiId poi : city.pois) {
    city.town.set_spaces(poi, spaces).value();
  }
}

void use_households(City& city) {
  city.town.add_activity("work", throng::Households{}).value();
  throng::HouseholdId household;
  for (const AgentId agent : city.agents) {
    household = agent.index % 7 % 4 == 0 ? city.town.add_household() : household;
    city.town.set_household(agent, household).value();
  }
}

void use_medicine(City& city) {
  city.town.add_activity("work", throng::MedicalTreatment{}).value();
  throng::Random random(5);
  for (const AgentId agent : city.agents) {
    city.town.set_severity(agent, random.uniform<float>()).value();
  }
}

void time_clean(benchmark::State& state, const CityPlan& plan) {
  City city(plan);
  city.town.update().value();
  for (auto _ : state) {
    city.town.advance(1.0 / 60).value();
    benchmark::DoNotOptimize(city.town.update()->done);
  }
}

/// Frames of 2 ms: from cold until settled, and then 3,000 of play. In play all agents move at
/// every frame, 100 change their minds about eating, and every 500 frames a shift starts or ends.
void time_frames(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  const CityPlan plan{"", 100'000, 4'500};
  for (auto _ : state) {
    bench::MeteredMemory memory;
    City city(plan, {.memory = &memory});
    throng::Targeting& town = city.town;
    town.add_activity("work", throng::PersistentAssignment{}).value();
    const auto eat = *town.add_activity("eat");
    town.set_order(std::array{eat, city.work}).value();
    for (int poi = plan.poi_count; poi < 5'000; ++poi) {
      city.add_poi(plan, poi, eat);
    }
    std::vector<double> frames;
    const auto frame = [&] {
      const auto start = Clock::now();
      const bool done = town.update(throng::Budget::time(std::chrono::milliseconds(2)))->done;
      frames.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
      return done;
    };
    const auto report = [&](const std::string& phase) {
      std::ranges::sort(frames);
      state.counters[phase + "_frames"] = static_cast<double>(frames.size());
      state.counters[phase + "_p99_ms"] = frames[frames.size() * 99 / 100];
      state.counters[phase + "_worst_ms"] = frames.back();
      frames.clear();
    };
    while (!frame()) {
    }
    report("cold");

    throng::Random random(4);
    const std::vector positions(town.positions().begin(), town.positions().end());
    std::vector<AgentId> eating(2'000, city.agents.front());
    for (std::size_t step = 1; step <= 3'000; ++step) {
      town.set_positions(positions).value();
      for (AgentId& eater : std::span(eating).subspan(step % 40 * 50, 50)) {
        town.prefer(eater, eat, false).value();
        eater = city.agents[random.below(city.agents.size())];
        town.prefer(eater, eat).value();
      }
      for (std::size_t at = 0; step % 500 == 0 && at < city.agents.size(); ++at) {
        town.prefer(city.agents[at], city.work, step % 1000 == 0).value();
      }
      frame();
    }
    report("play");
    state.counters["peak_MB"] = static_cast<double>(memory.peak) / 1e6;
  }
}

const bench::Cases throng_cases([] {
  for (const CityPlan& plan : CityPlan::compared()) {
    const auto cold = [=](auto& state) { time_cold(state, plan, as_it_is); };
    bench::add("targeting/cold " + plan.title, "throng", cold);
    bench::add("targeting/cold " + plan.title, "throng, a user's selector",
               [=](auto& state) { time_cold(state, plan, use_own_selector); });
    bench::add("targeting/cold " + plan.title, "throng, 2 threads",
               [=](auto& state) { time_cold(state, plan, as_it_is, 2); });
    bench::add("targeting/1% dirty " + plan.title, "throng",
               [=](auto& state) { time_dirty(state, plan); });
    bench::add("targeting/1% dirty " + plan.title, "our cold update", cold);
  }
  const auto feature = [](const std::string& name, int seats, void (*prepare)(City&)) {
    bench::add("targeting/10,000 x 500 with " + name, "throng",
               [=](auto& state) { time_cold(state, {"", 10'000, 500, seats}, prepare); });
  };
  feature("minima", 30, use_minima);
  feature("households", 24, use_households);
  feature("medical treatment", 10, use_medicine);
  feature("lazy exact costs", 30, use_detours);
  bench::add("targeting/clean 20,000, 13,000 waiting", "throng",
             [](auto& state) { time_clean(state, {"", 20'000, 500, 14}); });
  bench::add("targeting/clean 20,000, 13,000 waiting", "a city of 100",
             [](auto& state) { time_clean(state, {"", 100, 5}); });
  bench::add("targeting/frames 100,000 x 5,000", "throng", time_frames)->Iterations(1);
});

}  // namespace
