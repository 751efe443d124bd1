#include <cmath>
#include <throng/core/random.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/spatial/domain.hpp>
#include "support/support.hpp"

namespace {
using throng::Vec2d;
using Flat = throng::Domain<2, double>;

TEST_CASE("the distance on a non-square torus is that to the nearest image") {
  const Flat torus = test::must(Flat::periodic({-1, 0}, {2, 10}));
  throng::Random random(1);
  for (int pair = 0; pair < 500; ++pair) {
    const Vec2d a = random.in_box(Vec2d{-9, -20}, Vec2d{9, 20});
    const Vec2d b = random.in_box(Vec2d{-9, -20}, Vec2d{9, 20});
    double nearest = INFINITY;
    for (int x = -7; x <= 7; ++x) {
      for (int y = -7; y <= 7; ++y) {
        nearest = std::min(nearest, std::hypot(b.x() + 3 * x - a.x(), b.y() + 10 * y - a.y()));
      }
    }
    REQUIRE(torus.distance(a, b) == doctest::Approx(nearest).epsilon(1e-12));
    REQUIRE(torus.distance(a + torus.offset(a, b), b) < 1e-12);
  }
}

TEST_CASE("a point at the seam, or a hair before it, wraps to the inside") {
  const Flat torus = test::must(Flat::periodic({0, 0}, {10, 5}));
  CHECK(torus.confine({-1e-17, 5}) == Vec2d{0, 0});
  CHECK(torus.confine({-31, 1e9 + 1}) == Vec2d{9, 1});
}

TEST_CASE("each axis has its own boundary, also after a snapshot") {
  using enum throng::Boundary;
  const Flat cylinder = test::must(Flat::create({periodic, bounded}, {0, 0}, {10, 5}));
  Flat loaded;
  test::must(
      throng::load_snapshot({"domain"}, throng::save_snapshot({"domain"}, cylinder), loaded));
  CHECK(loaded.confine({12, 7}) == Vec2d{2, 5});
  CHECK(loaded.distance<throng::Manhattan>({1, 0}, {9, 5}) == 7);
  CHECK(loaded.distance<throng::Chebyshev>({1, 0}, {9, 5}) == 5);
  CHECK(Flat{}.confine({12, 7}) == Vec2d{12, 7});
}

TEST_CASE("ends that are out of order, NaN or infinite are refused") {
  CHECK(test::fails_with(Flat::periodic({0, 0}, {1, 0}), "axis 1 cannot run from 0 to 0"));
  CHECK(test::fails_with(Flat::bounded({NAN, 0}, {1, 1}), "axis 0"));
  CHECK(test::fails_with(Flat::bounded({0, 0}, {1, INFINITY}), "axis 1"));
}

}  // namespace
