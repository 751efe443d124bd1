#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <string_view>
#include <vector>
#include <throng/compose/scent_routes.hpp>
#include <throng/core/random.hpp>
#include "support/support.hpp"

namespace {

using namespace throng;
using test::fails_with;
using test::must;

constexpr double no_way = std::numeric_limits<double>::infinity();

GridMap drawn(std::initializer_list<std::string_view> rows) {
  return must(GridMap::from_rows(rows));
}

GridMap littered(Random& random, double walls = 0.3) {
  GridMap map = must(GridMap::create({30, 20}));
  for (std::uint8_t& wall : map.walls()) {
    wall = random.chance(walls) ? 1 : 0;
  }
  return map;
}

Vec2i open_cell(const GridMap& map, Random& random) {
  for (;;) {
    const int x = random.below(map.size().x());
    if (Vec2i cell(x, random.below(map.size().y())); map.open(cell)) {
      return cell;
    }
  }
}

/// Dijkstra's shortest ways in eight directions, cutting no corner.
std::vector<double> shortest_ways(const GridMap& map, const Vec2i& goal) {
  std::vector<double> best(map.walls().size(), no_way);
  using Entry = std::tuple<double, int, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (open.emplace(0, goal.x(), goal.y()); !open.empty();) {
    const auto [cost, x, y] = open.top();
    open.pop();
    if (cost >= best[map.index({x, y})]) {
      continue;
    }
    best[map.index({x, y})] = cost;
    for (int move = 0; move < 9; ++move) {
      const int dx = move % 3 - 1;
      const int dy = move / 3 - 1;
      if (map.open({x + dx, y + dy}) && map.open({x + dx, y}) && map.open({x, y + dy})) {
        open.emplace(cost + std::hypot(dx, dy), x + dx, y + dy);
      }
    }
  }
  return best;
}

/// A town with one activity, priced by its routes.
template <class Selector = WalkingDistance>
struct Hamlet {
  ScentRoutes routes;
  Targeting town;
  ActivityId work;

  explicit Hamlet(const GridMap& map, const RouteOptions& options = {}, const Context& context = {})
      : routes(must(ScentRoutes::create(map, options, context))),
        town(context),
        work(must(town.add_activity("work", Selector(routes)))) {}

  PoiId post(const Vec2f& position) {
    return must(routes.add_poi(town, {.activity = work, .position = position}));
  }
  AgentId worker(const Vec2f& position) {
    return must(town.add_agent({.position = position, .preferences = {work}}));
  }
  void tick(double reach = 0) {
    routes.update(town).value();
    town.update().value();
    routes.walk(town, reach).value();
  }
  PoiId poi_of(AgentId agent) const { return must(town.target(agent)).poi; }
};

TEST_CASE("a worker takes the post that is nearest on foot, not through the wall") {
  Hamlet hamlet(drawn({"....#.",  //
                       "....#.",  //
                       "....#.",  //
                       "......"}));
  const PoiId behind = hamlet.post({5, 0});
  const PoiId open = hamlet.post({0, 0});
  const AgentId ada = hamlet.worker({3, 0});
  hamlet.tick();
  CHECK(hamlet.poi_of(ada) == open);
  CHECK(hamlet.routes.distance(open, {3, 0}) == doctest::Approx(3));
  CHECK(hamlet.routes.distance(behind, {3, 0}) == doctest::Approx(8));
}

TEST_CASE("distances and walks are close to Dijkstra's, in any frame, and touch no wall") {
  const GridFrame<2> frame{.origin = {-40, 7}, .cell = 2.5};
  double walked = 0;
  double optimal = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const GridMap map = littered(random);
    const auto somewhere_in = [&](const Vec2i& cell) -> Vec2f {
      const Vec2d aside = random.in_box(Vec2d(-0.49, -0.49), Vec2d(0.49, 0.49));
      return frame.to_world(cell.cast<double>() + aside).cast<float>();
    };
    Hamlet hamlet(map, {.frame = frame});
    const Vec2i goal = open_cell(map, random);
    const Vec2f end = somewhere_in(goal);
    const PoiId poi = hamlet.post(end);
    const std::vector<double> best = shortest_ways(map, goal);
    for (int trial = 0; trial < 30; ++trial) {
      const Vec2i start = open_cell(map, random);
      const double truth = frame.cell * best[map.index(start)];
      Stride way{somewhere_in(start), Climb::moving};
      const double priced = hamlet.routes.distance(poi, way.to);
      if (truth == no_way) {
        CHECK(priced == no_way);
        CHECK(must(hamlet.routes.stride(poi, way.to, 1)).outcome == Climb::unreachable);
        continue;
      }
      CHECK(priced >= 0.9 * truth);
      CHECK(priced <= 1.25 * truth);
      const double reach = random.uniform(0.1, 4.0);
      bool legal = true;
      for (int strides = 0; way.outcome == Climb::moving && strides < 10'000; ++strides) {
        const Vec2f from = way.to;
        way = must(hamlet.routes.stride(poi, from, reach));
        legal &= length(way.to - from) <= reach + 1e-4 && map.open(*hamlet.routes.cell_of(way.to));
        walked += length(way.to - from);
      }
      CHECK(legal);
      CHECK(way.outcome == Climb::arrived);
      CHECK(way.to == end);
      optimal += truth;
    }
  }
  MESSAGE("walked / optimal: " << walked / optimal);
  CHECK(walked / optimal == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("the placement is within 3% of the best of all permutations by Dijkstra's distances") {
  double chosen = 0;
  double least = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed, 1);
    const GridMap map = littered(random);
    const std::vector<double> hub = shortest_ways(map, open_cell(map, random));
    const auto connected_cell = [&] {
      for (;;) {
        if (Vec2i cell = open_cell(map, random); hub[map.index(cell)] != no_way) {
          return cell;
        }
      }
    };
    Hamlet hamlet(map);
    std::vector<std::vector<double>> ways;
    std::vector<std::pair<AgentId, std::size_t>> workers;
    for (int pair = 0; pair < 5; ++pair) {
      const Vec2i post = connected_cell();
      const Vec2i start = connected_cell();
      hamlet.post(post.cast<float>());
      ways.push_back(shortest_ways(map, post));
      workers.emplace_back(hamlet.worker(start.cast<float>()), map.index(start));
    }
    hamlet.tick();
    std::vector<std::size_t> order{0, 1, 2, 3, 4};
    double best = no_way;
    do {
      double total = 0;
      for (std::size_t at = 0; at < order.size(); ++at) {
        total += ways[order[at]][workers[at].second];
      }
      best = std::min(best, total);
    } while (std::next_permutation(order.begin(), order.end()));
    least += best;
    for (const auto& [agent, start] : workers) {
      REQUIRE(hamlet.poi_of(agent));
      chosen += ways[hamlet.poi_of(agent).index][start];
    }
  }
  MESSAGE("chosen / least: " << chosen / least);
  CHECK(chosen <= 1.03 * least);
}

TEST_CASE_TEMPLATE("a door that shuts frees the worker, and one that opens calls it back", Selector,
                   WalkingDistance, WalkingAssignment) {
  Hamlet<Selector> hamlet(drawn({"......."}));
  const PoiId poi = hamlet.post({6, 0});
  const AgentId ada = hamlet.worker({0, 0});
  hamlet.tick(1);
  CHECK(hamlet.town.assigned(poi).size() == (std::same_as<Selector, WalkingAssignment> ? 1 : 0));

  must(hamlet.routes.set_wall({4, 0}));
  const Stride early = must(hamlet.routes.stride(poi, {1, 0}, 100));
  CHECK(early.outcome == Climb::stuck);
  CHECK(early.to == Vec2f(3, 0));
  hamlet.tick(1);
  CHECK(!hamlet.poi_of(ada));
  CHECK(must(hamlet.town.explain(ada, poi)).reason == Reason::unreachable);

  must(hamlet.routes.set_wall({4, 0}, false));
  hamlet.tick(4.5);
  CHECK(hamlet.poi_of(ada) == poi);
  CHECK(!has_arrived(hamlet.town, ada));
  hamlet.tick(4.5);
  CHECK(has_arrived(hamlet.town, ada));
}

TEST_CASE("one who never had a way is placed when a door opens, and one in a wall steps out") {
  Hamlet hamlet(drawn({"..#.."}));
  const PoiId poi = hamlet.post({4, 0});
  const AgentId ada = hamlet.worker({0, 0});
  hamlet.tick();
  CHECK(!hamlet.poi_of(ada));
  CHECK(hamlet.routes.distance(poi, {2, 0}) == doctest::Approx(2));
  CHECK(must(hamlet.routes.stride(poi, {2, 0}, no_way)).outcome == Climb::arrived);
  must(hamlet.routes.set_wall({2, 0}, false));
  hamlet.tick();
  CHECK(hamlet.poi_of(ada) == poi);
}

TEST_CASE("a route follows its POI, counts terrain, and goes when the POI does") {
  Hamlet hamlet(drawn({"......."}));
  const PoiId poi = hamlet.post({6, 0});
  must(hamlet.town.set_position(poi, {3, 0}));
  must(hamlet.routes.set_cost({1, 0}, 5));
  hamlet.tick();
  CHECK(hamlet.routes.distance(poi, {0, 0}) == doctest::Approx(7).epsilon(0.01));
  must(hamlet.routes.set_wall({3, 0}));
  hamlet.tick();
  CHECK(hamlet.routes.distance(poi, {2, 0}) == no_way);
  must(hamlet.town.remove_poi(poi));
  hamlet.tick();
  CHECK(fails_with(hamlet.routes.stride(poi, {0, 0}, 1), "has no route"));
}

TEST_CASE("a route gives the distances and moves of a scent flooded from its POI") {
  Random random(12);
  const GridMap map = littered(random, 0.2);
  const ScentOptions options{.diffusion = 0.2, .decay = 0.7};
  Hamlet hamlet(map, {.scent = options});
  Scent scent = must(Scent::create(map, options));
  const Vec2i goal = open_cell(map, random);
  for (int patch = 0; patch < 200; ++patch) {
    const Vec2i cell = open_cell(map, random);
    const double cost = random.uniform(1.0, 6.0);
    must(scent.set_cost(cell, cost));
    must(hamlet.routes.set_cost(cell, cost));
  }
  const PoiId poi = hamlet.post(goal.cast<float>());
  must(scent.add_goal({.cell = goal}));
  scent.flood();
  int reached = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Vec2i cell = open_cell(map, random);
    const Vec2f from = cell.cast<float>();
    const Vec2f next = must(scent.uphill(cell)).to.cast<float>();
    CHECK(hamlet.routes.distance(poi, from) == scent.distance(cell));
    CHECK(length(must(hamlet.routes.stride(poi, from, length(next - from))).to - next) < 1e-5);
    reached += next != from ? 1 : 0;
  }
  CHECK(reached > 100);
}

TEST_CASE_TEMPLATE("smoke turns a holder to another exit only if its selector rebalances", Selector,
                   WalkingDistance, WalkingRebalanced) {
  Hamlet<Selector> hamlet(drawn({"......."}));
  const PoiId west = hamlet.post({0, 0});
  const PoiId east = hamlet.post({6, 0});
  const AgentId ada = hamlet.worker({2, 0});
  hamlet.tick();
  CHECK(hamlet.poi_of(ada) == west);

  Eigen::ArrayXXf smoke = Eigen::ArrayXXf::Zero(1, 7);
  smoke(0, 1) = std::numeric_limits<float>::infinity();
  must(hamlet.routes.assign_costs(1 + smoke));
  hamlet.tick();
  CHECK(hamlet.routes.distance(west, {2, 0}) == doctest::Approx(267 + 1));
  CHECK(hamlet.poi_of(ada) == (Selector::rebalances ? east : west));
}

TEST_CASE("an edit that changes nothing lays no route again") {
  Hamlet hamlet(drawn({"....", "...#"}));
  hamlet.post({0, 0});
  const auto work_due = [&] { return must(hamlet.routes.update(hamlet.town)).units > 0; };
  for (const bool first : {true, false}) {
    must(hamlet.routes.set_cost({1, 0}, 3));
    CHECK(work_due() == first);
  }
  for (const bool first : {true, false}) {
    must(hamlet.routes.assign_costs(Eigen::ArrayXXd::Constant(2, 4, 2)));
    CHECK(work_due() == first);
  }
  must(hamlet.routes.set_wall({3, 1}));
  CHECK(!work_due());
}

TEST_CASE("routes name bad input, and keep what they had") {
  const GridMap map = drawn({"...."});
  CHECK(fails_with(ScentRoutes::create(map, {.frame = {.cell = 0}}), "frame"));
  Hamlet hamlet(map);
  const PoiId poi = hamlet.post({3, 0});
  const std::uint64_t before = hamlet.routes.state_hash();
  CHECK(fails_with(hamlet.routes.stride(poi, {0, 0}, -1), "reach"));
  CHECK(fails_with(hamlet.routes.walk(hamlet.town, std::nan("")), "reach"));
  CHECK(!hamlet.routes.set_wall({9, 0}));
  CHECK(!hamlet.routes.add(hamlet.town, {}));
  const std::uint64_t town_before = hamlet.town.state_hash();
  CHECK(
      fails_with(hamlet.routes.add_poi(hamlet.town, {.activity = hamlet.work, .position = {4, 0}}),
                 "the new POI is off the map, at 4, 0"));
  CHECK(hamlet.town.state_hash() == town_before);
  CHECK(fails_with(hamlet.routes.assign_costs(Eigen::ArrayXXf::Ones(4, 1)), "1 rows of 4"));
  for (const double bad : {-1.0, std::nan("")}) {
    CHECK(fails_with(hamlet.routes.assign_costs(Eigen::Array<double, 1, 4>(2, 2, 2, bad)),
                     "at least 0"));
  }
  CHECK(hamlet.routes.distance(poi, {-0.6F, 0}) == no_way);
  CHECK(hamlet.routes.distance(poi, {std::nanf(""), 0}) == no_way);
  must(hamlet.town.set_position(poi, {9, 0}));
  CHECK(fails_with(hamlet.routes.update(hamlet.town), "POI 0 is off the map"));
  CHECK(hamlet.routes.state_hash() == before);

  must(hamlet.town.add_poi({.activity = hamlet.work}));
  hamlet.worker({0, 0});
  CHECK(fails_with(hamlet.town.update(), "POI 1"));
}

TEST_CASE("routes are kept for a few POIs among many, as those come and go") {
  Hamlet hamlet(drawn({"....."}));
  const ActivityId other = must(hamlet.town.add_activity("other"));
  const PoiId early = must(hamlet.town.add_poi({.activity = other}));
  must(hamlet.town.add_poi({.activity = other}));
  const PoiId late = hamlet.post({4, 0});
  must(hamlet.routes.add(hamlet.town, early));
  must(hamlet.town.remove_poi(early));
  const PoiId reused = hamlet.post({3, 0});
  CHECK(reused.index == early.index);
  const AgentId ada = hamlet.worker({0, 0});
  hamlet.tick(1);
  CHECK(must(hamlet.town.position(ada)) == Vec2f(1, 0));
  must(hamlet.routes.set_wall({2, 0}));
  hamlet.tick();
  CHECK(hamlet.routes.distance(late, {0, 0}) == no_way);
  CHECK(hamlet.routes.distance(reused, {0, 0}) == no_way);
}

TEST_CASE("a snapshot whose route leads off the map is refused") {
  Hamlet hamlet(drawn({"..."}));
  hamlet.post({2, 0});
  Snapshot forged = hamlet.routes.save();
  forged[forged.size() - 9] = std::byte{0xEF};  // the last cell of the border, before the checksum
  test::reseal(forged);
  CHECK(fails_with(hamlet.routes.restore(forged), "a route does not fit its map"));
}

TEST_CASE("a budget lays routes in turn, though walls change in every tick") {
  Hamlet hamlet(drawn({".....", "....."}));
  const std::array pois{hamlet.post({2, 0}), hamlet.post({3, 0}), hamlet.post({4, 0})};
  must(hamlet.routes.set_wall({1, 0}));
  must(hamlet.routes.set_wall({1, 1}));
  for (int tick = 0; tick < 3; ++tick) {
    must(hamlet.routes.set_wall({4, 1}, tick % 2 == 0));
    CHECK(!must(hamlet.routes.update(hamlet.town, Budget::units(1))).done);
    CHECK(std::count_if(pois.begin(), pois.end(), [&](PoiId poi) {
            return hamlet.routes.distance(poi, {0, 0}) == no_way;
          }) == tick + 1);
  }
}

TEST_CASE("routes replay in every context and after a restore, and walking allocates nothing") {
  const auto run = [](const Context& context, bool restored) {
    Random random(5);
    const GridMap map = littered(random);
    Hamlet hamlet(map, {}, context);
    for (int pair = 0; pair < 8; ++pair) {
      hamlet.post(open_cell(map, random).cast<float>());
      hamlet.worker(open_cell(map, random).cast<float>());
    }
    for (int tick = 0; tick < 40; ++tick) {
      must(hamlet.routes.set_wall(open_cell(map, random)));
      must(hamlet.routes.update(hamlet.town, Budget::units(10'000)));
      must(hamlet.town.update());
      must(hamlet.routes.walk(hamlet.town, 0.4));
      if (restored && tick % 7 == 0) {
        const Snapshot saved = hamlet.routes.save();
        CHECK(!hamlet.routes.restore(std::span(saved).first(saved.size() - 1)));
        hamlet.routes = must(ScentRoutes::create(drawn({"."}), {}, context));
        must(hamlet.routes.restore(saved));
      }
    }
    return std::pair(hamlet.routes.state_hash(), hamlet.town.state_hash());
  };
  const auto expected = run({}, false);
  for (const Context& context : test::contexts()) {
    CHECK(run(context, true) == expected);
  }

  test::CountingResource memory;
  Hamlet hamlet(drawn({".........", "........."}), {}, {.memory = &memory});
  hamlet.post({8, 0});
  hamlet.worker({0, 0});
  std::size_t warm = 0;
  for (int tick = 0; tick < 20; ++tick) {
    warm = tick == 8 ? memory.allocations + test::heap_allocations() : warm;
    hamlet.routes.set_wall({4, 0}, tick % 2 == 0).value();
    hamlet.tick(0.2);
  }
  CHECK(memory.allocations + test::heap_allocations() == warm);
}

}  // namespace
