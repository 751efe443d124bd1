#include <numbers>
#include "diffusion/plain_field.hpp"

namespace {

using namespace throng;

template <class F>
typename F::Array noise_for(const F& field, std::uint64_t seed) {
  Random random(seed);
  typename F::Array values(field.values()->rows(), field.values()->cols());
  std::generate_n(values.data(), values.size(),
                  [&] { return random.uniform<typename F::Scalar>(); });
  return values;
}

template <class F>
void scatter_walls(F& field, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::uint8_t> mask(static_cast<std::size_t>(field.size().prod()));
  std::ranges::generate(mask, [&] { return random.chance(0.25); });
  test::must(field.assign_walls(mask));
}

/// Calls `check(field)` with an empty field of each stencil.
void for_each_stencil(double diffusion, const auto& check) {
  const LayerOptions each{.diffusion = diffusion};
  check(test::must(Field<>::create({.size = {45, 31}, .each = each})));
  check(test::must(Field<double, Square8>::create({.size = {45, 31}, .each = each})));
  check(test::must(Field<float, Hex6>::create({.size = {45, 31}, .each = each})));
  check(test::must(Field<float, Cube6>::create({.size = {19, 9, 11}, .each = each})));
}

TEST_CASE("a point of heat spreads as the heat kernel") {
  constexpr double diffusion = 0.1;
  constexpr int steps = 600;
  auto field = test::must(Field<>::create({.size = {161, 161}, .each = {.diffusion = diffusion}}));
  test::must(field.set({80, 80}, 1));
  field.step(steps);
  const double spread = 4 * diffusion * steps;
  for (const Vec2i& away : {Vec2i(0, 0), Vec2i(7, 0), Vec2i(-9, 12), Vec2i(3, -25)}) {
    const double expected = std::exp(-away.squaredNorm() / spread) / (std::numbers::pi * spread);
    CHECK(*field.value(Vec2i(80, 80) + away) / expected == doctest::Approx(1).epsilon(0.003));
  }
}

TEST_CASE("sub-steps spread heat at the rate that D asks for, and decay once in a step") {
  auto field = test::must(Field<double, Square8>::create(
      {.size = {201, 201}, .each = {.diffusion = 0.5, .decay = 0.9}}));
  test::must(field.set({100, 100}, 1));
  field.step(20);
  const Eigen::ArrayXd columns = field.values()->colwise().sum();
  const double variance = (columns * Eigen::ArrayXd::LinSpaced(201, -100, 100).square()).sum();
  CHECK(columns.sum() == doctest::Approx(std::pow(0.9, 20)));
  CHECK(variance / columns.sum() == doctest::Approx(6 * 0.5 * 20));  // six neighbors move in x
}

TEST_CASE("mass is conserved among insulating walls") {
  for_each_stencil(0.12, [](auto field) {
    scatter_walls(field, 1);
    test::must(field.assign(noise_for(field, 2)));
    const double before = field.values()->template cast<double>().sum();
    field.step(100);
    CHECK(field.values()->template cast<double>().sum() == doctest::Approx(before).epsilon(1e-6));
  });
}

TEST_CASE("a constant field stays exactly constant among insulating walls") {
  for_each_stencil(0.11, [](auto field) {
    using F = decltype(field);
    scatter_walls(field, 3);
    for (const double level : {0.1, 1.0 / 3, 1.7, -123.456}) {
      test::must(field.assign(0 * *field.values() + static_cast<typename F::Scalar>(level)));
      const typename F::Array before = *field.values();
      field.step(9);
      CHECK((*field.values() == before).all());
    }
  });
}

TEST_CASE("mirrored input stays exactly mirrored") {
  for_each_stencil(0.12, [](auto field) {
    const auto noise = noise_for(field, 4);
    test::must(field.assign(noise + noise.colwise().reverse()));
    field.step(30);
    CHECK((*field.values() == field.values()->colwise().reverse()).all());
  });
  auto field = test::must(Field<double, Square8>::create({.size = {37, 37}}));
  const auto noise = noise_for(field, 5);
  test::must(field.assign(noise + noise.rowwise().reverse()));
  field.step(30);
  CHECK((*field.values() == field.values()->rowwise().reverse()).all());
}

TEST_CASE("D = 0.5 stays within the range that it started in") {
  for_each_stencil(0.5, [](auto field) {
    test::must(field.assign(noise_for(field, 6).round()));
    for (int round = 0; round < 20; ++round) {
      field.step(7);
      REQUIRE((*field.values() >= 0 && *field.values() <= 1).all());
    }
  });
}

TEST_CASE("a pinned end and an absorbing end settle to a straight line") {
  auto field = test::must(Field<>::create({.size = {11, 1}}));
  test::must(field.pin({0, 0}, 10));
  test::must(field.set_wall({10, 0}, Wall::absorb));
  field.step(3000);
  for (int x = 0; x <= 10; ++x) {
    CHECK(*field.value({x, 0}) == doctest::Approx(10 - x).epsilon(1e-4));
  }
}

TEST_CASE("an emitter adds its rate in each step until it is removed") {
  auto field = test::must(Field<>::create({.size = {9, 9}, .each = {.diffusion = 0.4}}));
  test::must(field.set_emission({4, 4}, 3));
  field.step(10);
  test::must(field.remove_source({4, 4}));
  field.step(10);
  CHECK(field.values()->sum() == doctest::Approx(30));
}

TEST_CASE("amplified values stop at the limit") {
  auto field = test::must(Field<>::create({.size = {5, 5}}));
  test::must(field.assign_lambda(Field<>::Array::Constant(5, 5, 3)));
  test::must(field.set({2, 2}, 1));
  field.step(200);
  CHECK((*field.values() == max_field_value<float>).all());
}

/// As NetLogo's dictionary says it: each patch gives equal shares away, and keeps what is left.
template <class T, class S>
void compare_with_giving(const FieldOptions<S>& options, double share) {
  auto field = test::must(Field<T, S>::create(options));
  const auto before = noise_for(field, 7);
  test::must(field.assign(before));
  auto expected = before;
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 6; ++x) {
      for (const StencilOffset offset : S::offsets(false)) {
        const int to_x = options.edges[0] == Edge::wrap ? (x + offset.x + 6) % 6 : x + offset.x;
        const int to_y = options.edges[1] == Edge::wrap ? (y + offset.y + 5) % 5 : y + offset.y;
        if (field.contains({to_x, to_y})) {
          expected(to_y, to_x) += before(y, x) * static_cast<T>(share / S::size);
          expected(y, x) -= before(y, x) * static_cast<T>(share / S::size);
        }
      }
    }
  }
  field.step();
  CHECK((*field.values() - expected).abs().maxCoeff() < 1e-6);
}

TEST_CASE("NetLogo's diffuse and diffuse4 share as NetLogo does, in every topology") {
  for (const Edge across : {Edge::wrap, Edge::reflect}) {
    for (const Edge down : {Edge::wrap, Edge::reflect}) {
      for (const double share : {0.3, 1.0}) {
        compare_with_giving<double>(netlogo_diffuse({6, 5}, share, {across, down}), share);
        compare_with_giving<float>(netlogo_diffuse4({6, 5}, share, {across, down}), share);
      }
    }
  }
}

using Reactor = Field<float, Square4, GrayScott<>>;

Reactor seeded_reactor(const Context& context) {
  auto field = test::must(Reactor::create(
      {.size = {70, 64}, .edges = {Edge::wrap, Edge::wrap}, .each = {.diffusion = 0.2}}, context));
  test::must(field.configure({.diffusion = 0.1}, 1));
  test::must(field.assign(Reactor::Array::Ones(64, 70), 0));
  test::must(stamp(field, {30, 30}, {.radius = 5, .amount = 0.5, .falloff = Falloff::flat}, 1));
  return field;
}

TEST_CASE("Gray-Scott follows its equations, and grows one pattern at every SIMD level") {
  Reactor field = seeded_reactor({});
  field.step(50);
  const Reactor::Array u = *field.values(0);
  const Reactor::Array v = *field.values(1);
  const auto laplacian = [](const Reactor::Array& a) {
    return a(29, 34) + a(31, 34) + a(30, 33) + a(30, 35) - 4 * a(30, 34);
  };
  const float reaction = u(30, 34) * v(30, 34) * v(30, 34);
  field.step();
  CHECK(*field.value({34, 30}, 0) ==
        doctest::Approx(u(30, 34) + 0.2 * laplacian(u) - reaction + 0.037 * (1 - u(30, 34))));
  CHECK(*field.value({34, 30}, 1) ==
        doctest::Approx(v(30, 34) + 0.1 * laplacian(v) + reaction - 0.097 * v(30, 34)));

  // The same equation and rule on plain numbers give the same bits.
  const auto plain_cell = [](const Reactor::Array& a, float diffusion) {
    FieldCell<float, 4> cell{a(30, 34), {a(30, 33), a(30, 35), a(29, 34), a(31, 34)}, 0, 1, 0};
    cell.flow = diffusion * detail::imbalance(cell, 4.0F, 0.0F);
    return cell;
  };
  auto plain_u = plain_cell(u, 0.2F);
  auto plain_v = plain_cell(v, 0.1F);
  field.rule()(plain_u, plain_v);
  CHECK(*field.value({34, 30}, 0) == plain_u.next);
  CHECK(*field.value({34, 30}, 1) == plain_v.next);

  field.step(5949);
  const double covered = (*field.values(1) > 0.2F).cast<double>().mean();
  CHECK(covered > 0.25);
  CHECK(covered < 0.75);
  for (const Context& context : test::contexts()) {
    Reactor other = seeded_reactor(context);
    other.step(6000);
    CHECK(other.state_hash() == field.state_hash());
  }
}

/// Influence that spreads as the greatest neighbor's, less one.
struct Ripple {
  static constexpr std::size_t layers = 1;

  template <class V>
  THRONG_CELL void operator()(FieldCell<V, 4>& cell) const {
    using simd::maximum;
    const V best = maximum(maximum(cell.neighbors[0], cell.neighbors[1]),
                           maximum(cell.neighbors[2], cell.neighbors[3]));
    cell.next = maximum(cell.value, best - V(1));
  }
};

TEST_CASE("a rule of the user's can read each neighbor") {
  static_assert(CellRule<Ripple> && !CellRule<int>);
  auto field = test::must(Field<float, Square4, Ripple>::create({.size = {40, 40}}));
  test::must(field.set({5, 5}, 100));
  field.step(80);
  CHECK(*field.value({35, 25}) == 100 - 30 - 20);
}

}  // namespace
