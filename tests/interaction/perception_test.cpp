#include <algorithm>
#include <functional>
#include <set>
#include <vector>
#include <throng/interaction.hpp>
#include "support/support.hpp"

namespace {

using namespace throng;
using test::must;

struct Dot {
  static constexpr std::string_view name = "Dot";
  double radius = 0;
  void serialize(auto& archive) { archive(radius); }
};

/// Searches, checks the answers against every pair, and then moves, dies or divides.
struct Survey {
  static constexpr std::string_view name = "Survey";
  std::function<std::multiset<EntityId>(EntityId, double)> truth;

  void perform(Agent<Dot> self, auto& step) const {
    using Point = decltype(step.position());
    if (step.random().chance(0.1)) {
      const std::multiset<EntityId> expected = truth(self, self->radius);
      std::multiset<EntityId> found;
      double least = 1e300;
      for (const EntityId other : step.neighbors(of<Dot>, self->radius)) {
        found.insert(other);
        least = std::min<double>(least, step.distance_to(other));
      }
      const auto nearest = step.nearest(of<Dot>, self->radius);
      REQUIRE((found == expected && step.count(of<Dot>, self->radius) == expected.size()));
      REQUIRE((nearest ? step.distance_to(nearest) : 1e300) == least);
    }
    const Point reach = Point::Constant(4);
    step.move_by(step.random()
                     .in_box(Vec<double, Point::RowsAtCompileTime>(-reach.template cast<double>()),
                             Vec<double, Point::RowsAtCompileTime>(reach.template cast<double>()))
                     .template cast<typename Point::Scalar>());
    if (const double fate = step.random().uniform(); fate < 0.1) {
      fate < 0.05 ? step.kill(self) : (void)step.spawn(step.position(), *self);
    }
  }
};

/// The distance by plain arithmetic, in the space's own precision.
template <class Space>
double plain_distance(const typename Space::Shape& domain, const typename Space::Point& a,
                      const typename Space::Point& b) {
  using M = typename Space::Distance;
  if constexpr (Space::has_cells) {
    double measure = 0;
    for (int axis = 0; axis < Space::dimensions; ++axis) {
      const double gap = std::abs(a[axis] - b[axis]);
      const bool wraps = domain.wraps(static_cast<std::size_t>(axis));
      measure =
          M::combine(measure, M::term(wraps ? std::min(gap, domain.size()[axis] - gap) : gap));
    }
    return M::distance(measure);
  } else {
    return domain.template distance<M>(a, b);
  }
}

template <class Space>
void check_searches(const typename Space::Shape& domain, const Context& context = {}) {
  using Point = typename Space::Point;
  for (const auto& [dots, spread] : {std::pair{40, 30}, {700, 30}, {600, 1}}) {
    World<Families<Dot>, Interactions<Survey>, Space> world({1, domain}, context);
    must(world.matrix().load("Dot Survey 0"));
    world.template get<Survey>().truth = [&](EntityId self, double radius) {
      std::multiset<EntityId> within;
      const Point center = must(world.position(self));
      for (const auto other : world.template agents<Dot>()) {
        if (other.id() != self &&
            plain_distance<Space>(domain, center, world.position(other)) <= radius) {
          within.insert(other);
        }
      }
      return within;
    };
    constexpr std::array radii{0.0, 1.0, 1.5, 2.0, 3.0, 7.0, 25.0, 1e12};
    for (int dot = 0; dot < dots; ++dot) {
      Point at = Point::Zero();
      for (auto& coordinate : at) {
        coordinate =
            static_cast<typename Point::Scalar>(dot == 0 ? 1e9 : world.random().below(spread));
      }
      must(world.spawn(at, Dot{radii[world.random().below(radii.size())]}));
    }
    for (int step = 0; step < 4; ++step) {
      must(world.step());
      const std::uint64_t hash = world.state_hash();
      must(world.restore(world.save()));
      REQUIRE(world.state_hash() == hash);
    }
  }
}

TEST_CASE("searches in continuous space match brute force while agents move, die and are born") {
  using enum Boundary;
  for (const SimdLevel level : test::simd_levels()) {
    check_searches<Continuous<2>>({}, {.simd = level});
    check_searches<Continuous<2>>(*Domain<2>::periodic({-3, 0}, {37, 11}), {.simd = level});
    check_searches<Continuous<3, double, Chebyshev>>(
        *Domain<3, double>::create({periodic, bounded, open}, {0, 0, 0}, {20, 25, 0}),
        {.simd = level});
  }
}

TEST_CASE("searches on a lattice match brute force") {
  using enum Boundary;
  check_searches<Lattice<2, Moore>>(*LatticeDomain<2>::bounded({30, 33}));
  check_searches<Lattice<2, Moore>>(*LatticeDomain<2>::periodic({31, 4}));
  check_searches<Lattice<2, Moore>>(*LatticeDomain<2>::bounded({1, 2}));
  check_searches<Lattice<3, VonNeumann>>(
      *LatticeDomain<3>::create({periodic, bounded, periodic}, {9, 30, 2}));
  CHECK(test::fails_with(LatticeDomain<2>::bounded({0, 5}), "at least 1"));
  CHECK(test::fails_with(LatticeDomain<2>::bounded({70'000, 70'000}), "at most"));
}

struct Mark {
  static constexpr std::string_view name = "Mark";
  int seen = 0;
};
struct Guard {
  static constexpr std::string_view name = "Guard";
  static auto halo() { return ConeHalo{10, Vec2f(2, 0), 0.7}; }
};
struct Gossip {
  static constexpr std::string_view name = "Gossip";
  std::vector<EntityId> friends;
  [[nodiscard]] LinkHalo halo() const { return {friends}; }
};
struct Notice {
  static constexpr std::string_view name = "Notice";
  static void perform(auto /*self*/, Mark& mark, auto& /*step*/) { ++mark.seen; }
};

TEST_CASE("a cone sees ahead, and links see only the linked") {
  World<Families<Mark, Guard, Gossip>, Interactions<Notice>> world;
  std::vector<EntityId> marks;
  for (const Vec2f& at :
       {Vec2f(5, 4), Vec2f(4, 5), Vec2f(-1, 0), Vec2f(11, 0), Vec2f(0, 0), Vec2f(1, 1)}) {
    marks.push_back(must(world.spawn<Mark>(at)));
  }
  must(world.kill(marks[5]));
  const EntityId guard = must(world.spawn<Guard>({0, 0}));
  must(world.spawn({0, 0}, Gossip{{marks[2], guard, marks[3], marks[5], marks[2], {}}}));
  const auto seen_under = [&](std::string_view line) {
    must(world.matrix().replace(line));
    must(world.step());
    std::vector<int> seen;
    for (Mark& mark : world.agents<Mark>()) {
      seen.push_back(std::exchange(mark.seen, 0));
    }
    return seen;
  };
  CHECK(seen_under("Guard Notice 0 Mark Infinity ALL") == std::vector{1, 0, 0, 0, 1});
  CHECK(seen_under("Gossip Notice 0 Mark Infinity ALL") == std::vector{0, 0, 1, 1, 0});
  CHECK(seen_under("Gossip Notice 0 Mark 5") == std::vector{0, 0, 1, 0, 0});
}

TEST_CASE("clusters that lie far apart are searched cell by cell") {
  detail::ioda::BucketIndex<2, float, Euclidean> index({}, false, {});
  Random random(1);
  std::vector<Vec2f> points;
  std::vector<detail::ioda::Place> places;
  for (std::uint32_t dot = 0; dot < 8000; ++dot) {
    const Vec2f corner(dot % 4 < 2 ? 0 : 1e5F, dot % 2 == 0 ? 0 : 1e5F);
    points.emplace_back(corner + random.in_box(Vec2f(0, 0), Vec2f(50, 50)));
    places.push_back(dot);
  }
  index.build(places, points);
  CHECK(index.close_range() < 5);
}

/// Sees those to its right.
struct EastHalo {
  double radius;
  float x;
  [[nodiscard]] THRONG_KERNEL auto covers(const auto& at) const { return at[0] > x; }
};
struct Lookout {
  static EastHalo halo(const Vec2f& position) { return {6, position.x()}; }
};
struct Scan {
  static void perform(Lookout& /*self*/, auto& step) {
    for (Mark& mark : step.neighbors(of<Mark>)) {
      ++mark.seen;
    }
  }
};

TEST_CASE("a halo that covers part of its radius sees that part, in searches and in lines") {
  for (const SimdLevel level : test::simd_levels()) {
    for (const std::string_view line : {"Lookout Scan 0", "Lookout Notice 0 Mark Infinity ALL"}) {
      World<Families<Mark, Lookout>, Interactions<Scan, Notice>> world(
          {.domain = *Domain<2>::bounded({0, 0}, {40, 30})}, {.simd = level});
      must(world.matrix().load(line));
      must(world.scatter<Mark>(900));
      must(world.scatter<Lookout>(30));
      must(world.step());
      for (const auto mark : world.agents<Mark>()) {
        REQUIRE(mark->seen == std::ranges::count_if(world.agents<Lookout>(), [&](auto lookout) {
                  const Vec2f way = world.position(mark) - world.position(lookout);
                  return way.x() > 0 && length(way) <= 6;
                }));
      }
    }
  }
}

TEST_CASE("the last empty cell is found, and then none") {
  World<Families<Dot>, Interactions<Survey>, Lattice<2, Moore>> world(
      {1, *LatticeDomain<2>::bounded({7, 5})});
  std::set<std::uint32_t> taken;
  while (const auto cell = world.empty_cell()) {
    REQUIRE(taken.insert(world.domain().number_of(*cell)).second);
    must(world.spawn<Dot>(*cell));
  }
  CHECK(taken.size() == 35);
}

}  // namespace
