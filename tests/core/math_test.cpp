#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <throng/core/math.hpp>
#include <throng/core/random.hpp>
#include "support/support.hpp"

namespace {
namespace math = throng::math;

double ulps_apart(double value, long double exact) {
  const double size = std::abs(static_cast<double>(exact));
  const double ulp = std::nextafter(size, HUGE_VAL) - size;
  return static_cast<double>(std::abs(value - exact) / ulp);
}

double any_positive_double(throng::Random& random) {
  return std::bit_cast<double>(random.between<std::uint64_t>(1, 0x7FEFFFFFFFFFFFFF));
}

TEST_CASE("sine and cosine are within 2 ulps of libm's long double, at any size") {
  throng::Random random(2);
  double worst = 0;
  const auto measure = [&](double x) {
    worst = std::max({worst, ulps_apart(math::sin(x), sinl(x)), ulps_apart(math::cos(x), cosl(x))});
  };
  for (int i = 0; i < 50'000; ++i) {
    measure(random.uniform(-7.0, 7.0));
    measure(random.uniform(-2e6, 2e6));
    measure(-any_positive_double(random));
    measure(i * 13 * (std::numbers::pi / 2));
  }
  measure(std::ldexp(6381956970095103.0, 797));  // the double closest to a multiple of pi / 2
  measure(std::numeric_limits<double>::max());
  CHECK(worst <= 2);
}

TEST_CASE("exp and log are within 2 ulps of libm's long double, subnormals too") {
  throng::Random random(3);
  double worst = 0;
  for (int i = 0; i < 50'000; ++i) {
    for (const double x : {random.uniform(-745.0, 709.7), random.uniform(-1.0, 1.0)}) {
      worst = std::max(worst, ulps_apart(math::exp(x), expl(x)));
    }
    for (const double x :
         {any_positive_double(random), random.uniform(0.5, 2.0), 5e-324 * (i + 1)}) {
      worst = std::max(worst, ulps_apart(math::log(x), logl(x)));
    }
  }
  CHECK(worst <= 2);
}

TEST_CASE("special arguments give IEEE's results") {
  CHECK(math::exp(0) == 1);
  CHECK(math::exp(709.9) == HUGE_VAL);
  CHECK(math::exp(-HUGE_VAL) == 0);
  CHECK(math::log(1) == 0);
  CHECK(math::log(0) == -HUGE_VAL);
  CHECK(math::log(HUGE_VAL) == HUGE_VAL);
  CHECK(std::signbit(math::sin(-0.0)));
  const double nan = std::nan("");
  for (const double value :
       {math::log(-1), math::log(nan), math::exp(nan), math::sin(HUGE_VAL), math::cos(nan)}) {
    CHECK(std::isnan(value));
  }
}

TEST_CASE("vector helpers agree with Eigen") {
  const throng::Vec3d a{1, -2, 2};
  const throng::Vec3d b{4, 0.5, 3};
  CHECK(throng::dot(a, b) == a.dot(b));
  CHECK(throng::length(a - b) == (a - b).norm());
  CHECK(throng::cross(a, b) == throng::Vec3d{-7, 5, 8.5});
  CHECK(throng::squared_length(a.head<2>()) == 5);
  CHECK(throng::normalized(a) == a / 3);
  CHECK(throng::normalized(a - a) == throng::Vec3d::Zero());
  CHECK_FALSE(throng::is_finite(a / 0.0));
}

}  // namespace
