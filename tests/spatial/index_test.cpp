#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/spatial.hpp>
#include "support/support.hpp"

namespace {
using throng::Boundary;
using throng::Random;
using throng::Vec2f;
using Indices = std::vector<std::uint32_t>;

enum class Cloud { uniform, clusters, lattice, one_place, outlier, diagonal, seams, count };

/// A seeded world with points in it, and brute-force answers.
template <int Dim, class T, class M>
struct Scene {
  using Point = throng::Vec<T, Dim>;
  using Grid = throng::PointGrid<Dim, T, M>;
  using Tree = throng::PointTree<Dim, T, M>;

  Random random;
  Point low;
  Point high;
  throng::Domain<Dim, T> domain;
  std::vector<Point> points;

  explicit Scene(std::uint64_t seed) : random(seed) {
    typename throng::Domain<Dim, T>::Boundaries boundaries{};
    for (int axis = 0; axis < Dim; ++axis) {
      low[axis] = random.chance(0.5) ? 0 : static_cast<T>(random.between(-20, 20));
      high[axis] = low[axis] + static_cast<T>(random.between(1, 40));
      const auto kind = seed % 4 == 3 ? random.below(3U) : seed % 4;
      boundaries.at(static_cast<std::size_t>(axis)) = static_cast<Boundary>(kind);
    }
    domain = test::must(throng::Domain<Dim, T>::create(boundaries, low, high));
    const auto cloud = static_cast<Cloud>(seed % static_cast<unsigned>(Cloud::count));
    for (int left = random.below(seed % 5 == 0 ? 20 : 400); left > 0; --left) {
      points.push_back(draw(cloud));
    }
    if (cloud == Cloud::outlier) {
      points.push_back(Point::Constant(T{1e9}));
    }
  }

  Point draw(Cloud cloud) {
    Point point = random.in_box(low, high);
    switch (cloud) {
      case Cloud::clusters:
        return Random(random.below(4U)).in_box(low, high) + point / 500;
      case Cloud::lattice:
        return point.array().round();
      case Cloud::one_place:
        return high;
      case Cloud::diagonal:
        return Point::Constant(point[0] * 30);
      case Cloud::seams: {
        const int axis = random.below(Dim);
        const std::array edge{low[axis], high[axis], static_cast<T>(-1e-17),
                              std::nextafter(high[axis], low[axis])};
        point[axis] = edge.at(random.below(edge.size()));
        return point;
      }
      default:
        return point;
    }
  }

  Point center() {
    return points.empty() || random.chance(0.3) ? Point(random.in_box(low, high) * 3)
                                                : points[random.below(points.size())];
  }

  T radius() {
    const std::array<T, 8> radii{0,  1,     std::sqrt(T{2}), 3,
                                 25, 1e10F, INFINITY,        random.uniform<T>()};
    return radii.at(random.below(radii.size()));
  }

  [[nodiscard]] T distance(const Point& from, std::uint32_t index) const {
    return domain.template distance<M>(from, points[index]);
  }

  [[nodiscard]] Indices within(const Point& from, T limit) const {
    Indices found;
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      if (distance(from, index) <= limit) {
        found.push_back(index);
      }
    }
    return found;
  }

  /// The indices in rising order, or nothing valid if any distance is wrong.
  [[nodiscard]] Indices audited(const Point& from, const typename Grid::Neighbors& found) const {
    Indices sorted(found.begin(), found.end());
    for (std::size_t k = 0; k < found.size(); ++k) {
      sorted[k] = found.distance(k) == distance(from, sorted[k]) ? sorted[k] : UINT32_MAX;
    }
    std::ranges::sort(sorted);
    return sorted;
  }
};

using Plane = Scene<2, float, throng::Euclidean>;
using Space = Scene<3, double, throng::Euclidean>;
using Kings = Scene<2, double, throng::Chebyshev>;
using Blocks = Scene<3, float, throng::Manhattan>;

TEST_CASE_TEMPLATE("radius queries match brute force", S, Plane, Space, Kings, Blocks) {
  const auto contexts = test::contexts();
  for (std::uint64_t seed = 0; seed < 280; ++seed) {
    CAPTURE(seed);
    S scene(seed);
    typename S::Grid grid(scene.domain, contexts[seed % 9 % contexts.size()]);
    const auto usual = scene.radius();
    test::must(grid.build(scene.points, usual));
    throng::NeighborBuffer<typename S::Point::Scalar> buffer;
    for (int query = 0; query < 30; ++query) {
      const auto center = scene.center();
      const auto radius = scene.radius();
      const auto found = test::must(grid.within(center, radius, buffer));
      REQUIRE((scene.audited(center, found) == scene.within(center, radius)));
    }

    const auto radius = seed % 3 == 0 ? scene.radius() : usual;
    std::vector<Indices> lists(scene.points.size(), {UINT32_MAX});
    test::must(grid.for_each_neighborhood(radius, [&](auto index, const auto& found) {
      lists[index] = scene.audited(scene.points[index], found);
    }));
    for (std::uint32_t index = 0; index < lists.size(); ++index) {
      auto others = scene.within(scene.points[index], radius);
      std::erase(others, index);
      REQUIRE((lists[index] == others));
    }
  }
}

TEST_CASE_TEMPLATE("nearest queries match brute force while points come and go", S, Plane, Space,
                   Kings) {
  const auto levels = test::simd_levels();
  for (std::uint64_t seed = 0; seed < 280; ++seed) {
    CAPTURE(seed);
    S scene(seed);
    typename S::Tree tree(scene.domain, {.simd = levels[seed % levels.size()]});
    test::must(tree.build(scene.points));
    std::vector<bool> erased(scene.points.size());
    const auto accept = [](std::uint32_t index) { return index % 5 != 0; };
    for (int query = 0; query < 20; ++query) {
      for (std::size_t edits = erased.size() / 8; edits > 0; --edits) {
        const auto index = static_cast<std::uint32_t>(scene.random.below(erased.size()));
        REQUIRE((erased[index] ? tree.reinstate(index) : tree.erase(index)));
        erased[index] = !erased[index];
      }
      const auto center = scene.center();
      const auto limit = scene.radius();
      Indices expected = scene.within(center, limit);
      std::erase_if(expected, [&](auto index) { return erased[index] || !accept(index); });
      std::ranges::sort(expected, {}, [&](auto index) { return scene.distance(center, index); });

      std::vector<throng::Neighbor<typename S::Point::Scalar>> room(
          std::array{1U, 5U, 37U, 130U}.at(scene.random.below(4U)));
      const auto found = test::must(tree.k_nearest(center, room, {limit, accept}));
      REQUIRE(found.size() == std::min(room.size(), expected.size()));
      for (std::size_t k = 0; k < found.size(); ++k) {
        REQUIRE(found[k].distance == scene.distance(center, expected[k]));
        REQUIRE(found[k].distance == scene.distance(center, found[k].index));
        REQUIRE((accept(found[k].index) && !erased[found[k].index]));
      }
      const auto nearest = test::must(tree.nearest(center, {limit, accept}));
      REQUIRE((nearest ? nearest->index == found[0].index : found.empty()));
    }
  }
}

std::vector<Vec2f> scatter(std::size_t count, std::uint64_t seed) {
  std::vector<Vec2f> points(count);
  Random random(seed);
  std::ranges::generate(points, [&] { return random.in_box(Vec2f{0, 0}, Vec2f{100, 100}); });
  return points;
}

TEST_CASE_TEMPLATE("deep trees over many ties find the lowest of the nearest", T, float, double) {
  using Point = throng::Vec<T, 3>;
  Random random(5);
  const auto whole_point = [&] {
    return Point(random.in_box(Point(0, 0, 0), Point(90, 30, 4)).array().floor());
  };
  for (const auto& context : test::contexts()) {
    std::vector<Point> points(std::array{4097U, 9000U, 70'001U}.at(random.below(3U)));
    std::ranges::generate(points, whole_point);
    throng::PointTree<3, T> tree({}, context);
    test::must(tree.build(points));
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      REQUIRE(tree.contains(index));
      REQUIRE((points[index].x() < 40 ? tree.erase(index) : !tree.reinstate(index)));
    }
    for (int query = 0; query < 40; ++query) {
      const Point center = whole_point() * T{1.5};
      const auto nearest = std::ranges::min_element(points, {}, [&](const Point& point) {
        return point.x() < 40 ? T{1e9} : throng::squared_length(Point(point - center));
      });
      REQUIRE(tree.nearest(center).value()->index == nearest - points.begin());
    }
  }
}

TEST_CASE("a budgeted build answers from the earlier points until it is done") {
  const auto points = scatter(30'001, 4);
  throng::PointTree<2> tree;
  test::must(tree.build(std::vector<Vec2f>{{0, 0}, {1, 0}}));
  test::must(tree.begin_build(points));
  CHECK(test::fails_with(tree.begin_build(std::vector<Vec2f>{{0, NAN}}), "point 0"));
  CHECK(tree.erase(1));
  int calls = 1;
  for (; !tree.advance(throng::Budget::units(1)).done; ++calls) {
    REQUIRE((tree.building() && tree.size() == 1 && tree.nearest({9, 9}).value()->index == 0));
  }
  CHECK(calls > 10);
  CHECK(tree.size() == points.size());
  for (std::uint32_t index = 0; index < points.size(); ++index) {
    REQUIRE(tree.nearest(points[index]).value()->index == index);
  }
  test::must(tree.begin_build({}));
  CHECK((tree.advance().done && !tree.nearest({0, 0})->has_value()));
  test::must(tree.begin_build(points));
  test::must(tree.build(std::span(points).first(3)));
  CHECK((tree.advance().done && tree.size() == 3));
}

TEST_CASE("of points in one place the lowest index is nearest") {
  throng::PointTree<2> tree;
  test::must(tree.build(std::vector(5000, Vec2f{1, 2})));
  for (std::uint32_t index = 0; index < 5000; ++index) {
    REQUIRE(tree.nearest({0, 0}).value()->index == index);
    tree.erase(index);
  }
  CHECK_FALSE(tree.nearest({0, 0})->has_value());
  CHECK_FALSE(tree.erase(0));
}

TEST_CASE("neighbors come in one order at every level and thread count") {
  const auto points = scatter(40'000, 1);
  std::vector<Indices> first;
  for (const auto& context : test::contexts()) {
    throng::PointGrid<2> grid({}, context);
    throng::PointTree<2> tree({}, context);
    test::must(grid.build(points, 1));
    test::must(tree.build(points));
    std::vector<Indices> lists(points.size());
    test::must(grid.for_each_neighborhood(1, [&](auto index, const auto& found) {
      lists[index].assign(found.begin(), found.end());
    }));
    for (std::uint32_t index = 0; index < points.size(); index += 7) {
      REQUIRE(tree.nearest(points[index]).value()->index == index);
    }
    CHECK((first.empty() || lists == first));
    first = lists;
  }
}

TEST_CASE("rebuilding and querying allocate nothing, and never from the heap") {
  const auto points = scatter(3000, 2);
  const auto moved = scatter(3000, 3);
  test::CountingResource memory;
  const auto heap = test::heap_allocations();
  throng::PointGrid<2> grid({}, {.memory = &memory});
  throng::PointTree<2> tree({}, {.memory = &memory});
  std::size_t pairs = 0;
  const auto step = [&](const auto& positions) {
    grid.build(positions, 3).value();
    tree.build(positions).value();
    grid.for_each_neighborhood(3, [&](auto, const auto& found) { pairs += found.size(); }).value();
    return memory.allocations;
  };
  const auto warm = step(points);
  const auto steady = step(moved);
  CHECK(test::heap_allocations() == heap);
  CHECK(steady == warm);
  CHECK(pairs > 0);
}

TEST_CASE("bad points and queries are named errors that change nothing") {
  const std::vector<Vec2f> good{{0, 0}, {1, 0}};
  throng::PointGrid<2> grid;
  throng::PointTree<2> tree;
  throng::NeighborBuffer buffer;
  CHECK(grid.within({0, 0}, 5, buffer)->empty());
  test::must(grid.build(good, 1));
  test::must(tree.build(good));
  CHECK(test::fails_with(grid.build(std::vector<Vec2f>{{0, 0}, {1, NAN}}, 1), "point 1: y is nan"));
  CHECK(test::fails_with(tree.build(std::vector<Vec2f>{{1e30F, 0}}), "point 0: x is 1e+30"));
  CHECK(test::fails_with(grid.within({0, 0}, -1, buffer), "radius"));
  CHECK(test::fails_with(tree.nearest({INFINITY, 0}), "center: x is inf"));
  CHECK(grid.within({0, 0}, 1, buffer)->size() == 2);
  CHECK(tree.nearest({5, 0}).value()->index == 1);
}

}  // namespace
