#include <cmath>
#include <limits>
#include <vector>
#include <throng/core/random.hpp>
#include "targeting/lemon_optimum.hpp"
#include "targeting/town.hpp"

namespace {

/// A wall along x = 50, with a gate at y = 0. Nothing is reached from farther than 90.
double path_length(const throng::Vec2f& from, const throng::Vec2f& to) {
  const auto straight = [](const throng::Vec2f& a, const throng::Vec2f& b) {
    return throng::length(throng::Vec2d(a.cast<double>() - b.cast<double>()));
  };
  const throng::Vec2f gate(50, 0);
  const double length = (from.x() < 50) == (to.x() < 50)
                            ? straight(from, to)
                            : straight(from, gate) + straight(gate, to);
  return length > 90 ? std::numeric_limits<double>::infinity() : length;
}

struct Navmesh {
  static constexpr bool rebalances = false;
  std::size_t* queries;

  static double cost(const throng::AgentView& agent, const throng::SpaceView& space) {
    return agent.distance_to(space);
  }
  void exact_costs(std::span<const throng::Pairing> pairs, std::span<double> costs) const {
    for (std::size_t at = 0; at < pairs.size(); ++at, ++*queries) {
      costs[at] = path_length(pairs[at].agent.position, pairs[at].space.position);
    }
  }
};

/// Random agents and POIs of one activity, and the same as a bare table.
struct Layout {
  struct Column {
    throng::PoiId poi;
    std::size_t number;
    throng::Space space;
  };

  Layout(test::Town& into, throng::ActivityId activity, throng::Random& random, int agent_count,
         int poi_count, int most_min)
      : town(&into) {
    const auto spot = [&] { return random.in_box(throng::Vec2f(0, 0), throng::Vec2f(100, 100)); };
    const auto some = [&](double chance) {
      std::vector<throng::Label> labels;
      for (const char* name : {"a", "b", "c"}) {
        if (random.chance(chance)) {
          labels.push_back(into.label(name));
        }
      }
      return labels;
    };
    for (int made = 0; made < agent_count; ++made) {
      agents.push_back(*into.add_agent({spot(), some(0.5), {activity}}));
    }
    for (std::size_t number = 0; number < std::size_t(poi_count); ++number) {
      std::vector<throng::Space> spaces(random.between<std::size_t>(1, 2));
      for (throng::Space& space : spaces) {
        const int min = random.between(0, most_min);
        space = {min, std::max(min + random.below(most_min == 0 ? 8 : 3), 1), some(0.15),
                 some(0.1)};
      }
      const throng::PoiId poi = *into.add_poi({activity, spot(), spaces});
      for (const throng::Space& space : spaces) {
        columns.push_back({poi, number, space});
      }
    }
  }

  [[nodiscard]] bool admits(std::size_t agent, std::size_t column) const {
    const auto has = [&](throng::Label label) { return town->has(agents[agent], label); };
    return std::ranges::all_of(columns[column].space.required, has) &&
           std::ranges::none_of(columns[column].space.prohibited, has);
  }

  using Cost = throng::FunctionRef<double(throng::AgentId, throng::PoiId)>;

  [[nodiscard]] test::Optimum found(Cost cost) const {
    test::Optimum total;
    for (const throng::AgentId agent : agents) {
      if (const throng::PoiId poi = town->place(agent)) {
        ++total.placed;
        total.cost += cost(agent, poi);
      }
    }
    return total;
  }

  void compare_with_lemon(Cost cost) const {
    std::vector<int> capacities;
    capacities.reserve(columns.size());
    for (const Column& column : columns) {
      capacities.push_back(column.space.max);
    }
    const auto best =
        test::LemonProblem(int(agents.size()), capacities, [&](int row, int at) {
          const auto agent = std::size_t(row);
          const auto column = std::size_t(at);
          return admits(agent, column) ? cost(agents[agent], columns[column].poi) : INFINITY;
        }).solve();
    REQUIRE(found(cost).placed == best.placed);
    REQUIRE(found(cost).cost == doctest::Approx(best.cost).epsilon(1e-6));
  }

  /// The most agents that any set of open POIs can hold. Seats within a minimum are made cheap, so
  /// the optimum fills them all if that is possible.
  [[nodiscard]] int most_placeable(int poi_count) const {
    int most = 0;
    for (unsigned open = 0; open < 1U << unsigned(poi_count); ++open) {
      std::vector<int> capacities;
      int needed = 0;
      for (const Column& column : columns) {
        const int is_open = int((open >> column.number) & 1U);
        capacities.push_back(is_open * column.space.min);
        capacities.push_back(is_open * (column.space.max - column.space.min));
        needed += is_open * column.space.min;
      }
      const auto best =
          test::LemonProblem(int(agents.size()), capacities, [&](int row, int at) {
            return admits(std::size_t(row), std::size_t(at / 2)) ? at % 2 - 1.0 : INFINITY;
          }).solve();
      most = best.cost == -needed ? std::max(most, best.placed) : most;
    }
    return most;
  }

  test::Town* town;
  std::vector<throng::AgentId> agents;
  std::vector<Column> columns;
};

TEST_CASE("without minima the count and cost are LEMON's optimum") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed);
    test::Town town;
    const int agents = random.between(1, 400);
    const Layout layout(town, *town.add_activity("work"), random, agents, random.between(1, 70), 0);
    town.settle();
    layout.compare_with_lemon([&](throng::AgentId agent, throng::PoiId poi) {
      return town.view(agent)->distance_to(*town.view(poi));
    });
  }
}

TEST_CASE("a lazy selector reaches the optimum of its exact costs, and prices few pairs") {
  std::size_t queries = 0;
  std::size_t pairs = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    throng::Random random(seed);
    test::Town town;
    const Layout layout(town, *town.add_activity("work", Navmesh{&queries}), random, 150, 40, 0);
    while (!test::must(town.update(throng::Budget::units(5000))).done) {
    }
    layout.compare_with_lemon([&](throng::AgentId agent, throng::PoiId poi) {
      return path_length(town.view(agent)->position, town.view(poi)->position);
    });
    pairs += layout.agents.size() * layout.columns.size();
  }
  MESSAGE("exact costs asked for: ", queries, " of ", pairs, " pairs");
  CHECK(queries * 10 < pairs);
}

TEST_CASE("with minima, brute force places under 1% more agents") {
  constexpr int cases = 600;
  int worse = 0;
  int best_total = 0;
  int lost = 0;
  int worst = 0;
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    throng::Random random(seed);
    test::Town town;
    const int pois = random.between(2, 7);
    const Layout layout(town, *town.add_activity("work"), random, random.between(3, 24), pois, 4);
    town.settle();
    const int best = layout.most_placeable(pois);
    const int gap = best - layout.found([](throng::AgentId, throng::PoiId) { return 0.0; }).placed;
    REQUIRE(gap >= 0);
    worse += gap > 0 ? 1 : 0;
    best_total += best;
    lost += gap;
    worst = std::max(worst, gap);
  }
  MESSAGE("brute force is better in ", worse, " of ", cases, " cases, by ", lost, " of ",
          best_total, " agents, and by at most ", worst);
  CHECK(lost * 100 < best_total);
}

}  // namespace
