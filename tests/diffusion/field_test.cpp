#include <limits>
#include "diffusion/plain_field.hpp"

namespace {

using namespace throng;
using test::fails_with;
using test::must;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

Field<> furnished_field(const Context& context = {}) {
  auto field = must(Field<>::create(
      {.size = {90, 300}, .edges = {Edge::wrap, Edge::absorb}, .layers = 3}, context));
  must(field.configure({.diffusion = 0.5, .decay = 0.99}, 1));
  must(field.pin({0, 10}, 5, 0));
  must(field.set_emission({40, 200}, 1, 1));
  must(field.set_lambda({41, 200}, 0.5, 1));
  must(field.set_wall({1, 10}, Wall::absorb));
  must(stamp(field, {80, 150}, {.radius = 30}, 2));
  return field;
}

TEST_CASE("bad options and edits are named errors that change nothing") {
  CHECK(fails_with(Field<>::create({}), "side must be from 1"));
  CHECK(fails_with(Field<>::create({.size = {60000, 60000}}), "past the limit"));
  CHECK(fails_with(Field<>::create({.size = {4000, 4000}, .layers = 1000}), "past the limit"));
  CHECK(fails_with(Field<>::create({.size = {4, 4}, .each = {.diffusion = 0.6}}), "diffusion"));
  CHECK(fails_with(Field<>::create({.size = {4, 4}, .each = {.decay = not_a_number}}), "decay"));
  CHECK(fails_with(Field<float, Hex6>::create({.size = {4, 5}, .edges = {Edge::wrap, Edge::wrap}}),
                   "even height"));
  CHECK(fails_with(Field<float, Square4, GrayScott<>>::create({.size = {4, 4}, .layers = 3}),
                   "couples 2"));

  Field<> field = furnished_field();
  Field<> untouched = furnished_field();
  field.step(100);
  untouched.step(100);
  CHECK(fails_with(field.set({90, 0}, 1), "cell (90, 0) is outside"));
  CHECK(fails_with(field.add({0, 0}, not_a_number), "not nan"));
  CHECK(fails_with(field.set({0, 0}, 2e30F), "to 1e+30, not 2e+30"));
  CHECK(fails_with(field.pin({0, 0}, 1, 3), "no layer 3"));
  CHECK(fails_with(field.set_lambda({0, 0}, -1), "lambda"));
  CHECK(fails_with(field.values(-1), "no layer"));
  CHECK(fails_with(field.assign(Field<>::Array::Zero(90, 300)), "90 rows of 300"));
  CHECK(fails_with(field.assign(1 / *field.values(2)), "would hold inf"));
  CHECK(fails_with(field.assign_lambda(*field.values(2) - 1), "every lambda"));
  CHECK(fails_with(field.assign_walls(std::vector<std::uint8_t>(7)), "mask has 7"));
  CHECK(fails_with(stamp(field, {0, 0}, {.radius = -1}), "radius"));
  CHECK(fails_with(sample(field, {not_a_number, 0}), "finite"));
  field.step();
  untouched.step();
  CHECK(field.state_hash() == untouched.state_hash());
}

TEST_CASE("layers share walls and nothing else") {
  Field<> many = furnished_field();
  auto alone = must(Field<>::create({.size = {90, 300}, .edges = {Edge::wrap, Edge::absorb}}));
  must(alone.pin({0, 10}, 5));
  must(alone.set_wall({1, 10}, Wall::absorb));
  many.step(25);
  alone.step(25);
  CHECK((*many.values(0) == *alone.values()).all());
}

TEST_CASE("a layer can be assigned from any layers, itself included, and walls stay empty") {
  Field<> field = furnished_field();
  field.step(5);
  Field<>::Array expected = field.values(2)->colwise().reverse() - 2 * *field.values(0) + 1;
  expected(10, 1) = 0;
  must(field.assign(field.values(2)->colwise().reverse() - 2 * *field.values(0) + 1, 2));
  CHECK((*field.values(2) == expected).all());
}

TEST_CASE("lambdas assigned at once act as those set one by one, and keep the sources") {
  Field<> bulk = furnished_field();
  Field<> single = furnished_field();
  Field<>::Array lambdas = Field<>::Array::Ones(300, 90);
  lambdas.block(5, 80, 150, 10) = 0.5;
  must(bulk.assign_lambda(lambdas));
  for (int cell = 0; cell < 300 * 90; ++cell) {
    must(single.set_lambda({cell % 90, cell / 90}, lambdas(cell / 90, cell % 90)));
  }
  bulk.step(20);
  single.step(20);
  CHECK(bulk.state_hash() == single.state_hash());
  CHECK(*bulk.value({0, 10}) == 5);
}

TEST_CASE("a budget changes when steps are published, and edits wait for them") {
  Field<> whole = furnished_field();
  whole.step(11);
  must(whole.add({5, 5}, 1));
  must(stamp(whole, {20, 20}, {.radius = 3}));
  must(whole.set_wall({40, 201}));
  whole.step(3);

  for (const Context& context : test::contexts()) {
    Field<> sliced = furnished_field(context);
    const Field<>::Array before = *sliced.values(2);
    REQUIRE(!sliced.step(11, Budget::units(100)).done);
    CHECK((*sliced.values(2) == before).all());
    must(sliced.add({5, 5}, 1));
    must(stamp(sliced, {20, 20}, {.radius = 3}));
    must(sliced.set_wall({40, 201}));
    CHECK(fails_with(sliced.assign(before), "unfinished"));
    for (int call = 0; !sliced.step(11, Budget::units(100)).done; ++call) {
      if (call % 7 == 6 && call < 20) {
        must(sliced.restore(sliced.save()));
      }
    }
    sliced.step(3);
    CHECK(sliced.state_hash() == whole.state_hash());
  }
}

TEST_CASE("the units of a timed step repeat it") {
  Field<> timed = furnished_field();
  Field<> replayed = furnished_field();
  for (bool done = false; !done;) {
    const Progress progress = timed.step(40, Budget::time(std::chrono::microseconds(50)));
    done = progress.done;
    REQUIRE(replayed.step(40, Budget::units(progress.units)).done == done);
    REQUIRE(replayed.state_hash() == timed.state_hash());
  }
}

TEST_CASE("a restored field continues bit for bit, and a bad snapshot leaves it alone") {
  static_assert(Restorable<Field<>>);
  Field<> field = furnished_field();
  field.step(9);
  const Snapshot saved = field.save();
  auto other = must(Field<>::create({.size = {1, 1}}));
  must(other.restore(saved));
  field.step(9);
  other.step(9);
  CHECK(other.state_hash() == field.state_hash());
  CHECK(fails_with(other.restore(std::span(saved).first(999)), "cut short"));
  CHECK(fails_with(other.restore(must(Field<float, Hex6>::create({.size = {2, 2}})).save()),
                   "another scalar type, stencil"));
  CHECK(other.state_hash() == field.state_hash());
}

TEST_CASE("one call takes a bounded share of the steps that a snapshot owes, and none is lost") {
  auto field = must(Field<>::create({.size = {1, 1}}));
  must(field.set_emission({0, 0}, 1));
  const int owed = 3 * max_resumed_steps;
  REQUIRE(!field.step(owed, Budget::units(1)).done);
  must(field.restore(field.save()));
  CHECK(!field.step().done);
  CHECK(*field.value({0, 0}) < max_resumed_steps + 40);
  CHECK(field.step(owed).done);
  CHECK(*field.value({0, 0}) == owed);
}

TEST_CASE("a field takes its memory from its resource, and a steady step takes none") {
  test::contexts();
  test::CountingResource memory;
  const std::size_t heap = test::heap_allocations();
  Field<> field = furnished_field({.memory = &memory});
  must(field.restore(field.save(&memory)));
  const std::size_t made = memory.allocations;
  for (int tick = 0; tick < 9; ++tick) {
    field.set_emission({tick, tick}, 1, 1).value();
    field.assign(*field.values(0) + *field.values(1), 2).value();
    field.step(tick);
  }
  CHECK(test::heap_allocations() == heap);
  CHECK(memory.allocations == made);
}

template <class T, class S>
void check_plane_is_reproduced(const Vec<int, S::dim>& size) {
  using Point = Vec<T, S::dim>;
  auto field = must(Field<T, S>::create({.size = size}));
  const test::PlainField<T, S> cells{{.size = size}};
  const Point slope = Vec<T, 3>(2, -3, 5).template head<S::dim>();
  for (std::size_t index = 0; index < cells.values.size(); ++index) {
    must(field.set(cells.cell_at(index), dot(slope, center_of<S, T>(cells.cell_at(index)))));
  }
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Point at = random.in_box(Point(Point::Constant(2)), Point(Point::Constant(6)));
    CHECK(*sample(field, at) == doctest::Approx(dot(slope, at)).epsilon(1e-4));
    CHECK(length(*gradient(field, at) - slope) < 1e-4);
  }
}

TEST_CASE("samples and gradients are exact on a tilted plane") {
  check_plane_is_reproduced<float, Square4>({10, 10});
  check_plane_is_reproduced<double, Square8>({10, 10});
  check_plane_is_reproduced<float, Hex6>({10, 10});
  check_plane_is_reproduced<float, Cube6>({10, 10, 10});
}

TEST_CASE("samples respect walls and edges") {
  auto field = must(Field<>::create({.size = {4, 3}, .edges = {Edge::wrap, Edge::reflect}}));
  must(field.assign(Field<>::Array::Constant(3, 4, 8)));
  must(field.set({0, 0}, 4));
  must(field.set_wall({2, 2}, Wall::insulate));
  must(field.set_wall({2, 0}, Wall::absorb));
  CHECK(*sample(field, {3.5F, 0}) == 6);
  CHECK(*sample(field, {-0.5F, -1e30F}) == 6);
  CHECK(*sample(field, {-400, 0}) == 4);
  CHECK(*sample(field, {1.5F, 2}) == 8);
  CHECK(*sample(field, {1.5F, 0}) == 4);
  CHECK(gradient(field, {1, 2})->isZero());
}

TEST_CASE_TEMPLATE("the closest cell is the one that a search finds", S, Square4, Hex6) {
  Random random(3);
  for (const Edge edge : {Edge::reflect, Edge::wrap}) {
    const auto field = must(Field<float, S>::create({.size = {5, 4}, .edges = {edge, edge}}));
    const int beyond = edge == Edge::wrap ? 20 : 0;
    for (int trial = 0; trial < 200; ++trial) {
      const Vec2d at = random.in_box(Vec2d(-6, -6), Vec2d(10, 10));
      const auto gap = [&](const Vec2i& cell) { return length(center_of<S, double>(cell) - at); };
      Vec2i best(0, 0);
      for (int y = -beyond; y < 4 + beyond; ++y) {
        for (int x = -beyond; x < 5 + beyond; ++x) {
          best = gap({x, y}) < gap(best) ? Vec2i(x, y) : best;
        }
      }
      CHECK(*closest_cell(field, at) == Vec2i((best[0] + 20) % 5, (best[1] + 20) % 4));
    }
    CHECK(field.contains(*closest_cell(field, {-1.7e308, 1.7e308})));
    CHECK(fails_with(closest_cell(field, {0, not_a_number}), "finite"));
  }
}

template <class S>
void check_discs(Edge edge) {
  const Vec2i size(9, 8);
  const test::PlainField<float, S> cells{{.size = size}};
  Random random(2);
  for (const double radius : {0.0, 1.0, 2.3, 4.4, 1e9}) {
    auto field = must(Field<float, S>::create({.size = size, .edges = {edge, edge}}));
    const Vec2i center = cells.cell_at(random.below(cells.values.size()));
    must(stamp(field, center, {.radius = radius, .amount = 2, .falloff = Falloff::quadratic}));
    for (std::size_t index = 0; index < cells.values.size(); ++index) {
      Vec2d away =
          (center_of<S, double>(cells.cell_at(index)) - center_of<S, double>(center)).cwiseAbs();
      away = edge == Edge::wrap ? Vec2d(away.cwiseMin(Vec2d(9, 8 * row_spacing<S>) - away)) : away;
      const double part = away.isZero() ? 0 : away.squaredNorm() / (radius * radius);
      CHECK(*field.value(cells.cell_at(index)) == doctest::Approx(2 * std::max(1 - part, 0.0)));
    }
  }
}

TEST_CASE("a stamp covers each cell within its radius once") {
  for (const Edge edge : {Edge::reflect, Edge::wrap}) {
    check_discs<Square4>(edge);
    check_discs<Hex6>(edge);
  }
}

TEST_CASE("the best cell is open, within the radius, and the nearest of equals") {
  auto field = must(Field<>::create({.size = {30, 30}}));
  must(field.assign(Field<>::Array::Constant(30, 30, -1)));
  must(field.set_wall({10, 11}));
  CHECK(best_cell(field, {10, 10}, 5)->cell == Vec2i(10, 10));
  must(field.set({13, 14}, 2));
  must(field.set({14, 14}, 3));
  must(field.set({8, 10}, -4));
  CHECK(best_cell(field, {10, 10}, 5)->cell == Vec2i(13, 14));
  CHECK(best_cell(field, {10, 10}, 5, 0, Seek::lowest)->value == -4);
  CHECK(fails_with(best_cell(field, {10, 11}, 0.5), "is a wall"));
}

TEST_CASE("climbing a field goes around a corner") {
  auto field = must(Field<>::create({.size = {2, 2}, .each = {.decay = 0.9}}));
  must(field.pin({1, 1}, 1));
  field.step(50);
  CHECK(*uphill(field, {0, 0}) == Vec2i(1, 1));
  must(field.set_wall({1, 0}));
  CHECK(*uphill(field, {0, 0}) == Vec2i(0, 1));
  CHECK(*uphill(field, {1, 1}) == Vec2i(1, 1));
}

TEST_CASE("a stamp that waits reaches a door that was opened before it") {
  for (const Budget budget : {Budget(), Budget::units(1)}) {
    auto field = must(Field<>::create({.size = {256, 256}}));
    must(field.set_wall({5, 5}));
    must(field.set_wall({5, 6}));
    field.step(1, budget);
    must(field.set_wall({5, 5}, Wall::none));
    must(stamp(field, {5, 5}, {.radius = 3}));
    field.step(0);
    CHECK(*field.value({5, 5}) == 1);
    CHECK(*field.value({5, 6}) == 0);
  }
}

struct Threshold {
  static constexpr int layers = 1;
  THRONG_CELL void operator()(auto& u) const {
    using simd::select;
    u.next = select(u.value > 0.5F, 1.0F, 0.25F);
  }
};

TEST_CASE("a rule can select between two plain numbers") {
  auto field = must(Field<float, Square4, Threshold>::create({.size = {40, 3}}));
  must(field.set({7, 1}, 0.75F));
  field.step();
  CHECK(*field.value({7, 1}) == 1);
  CHECK(*field.value({8, 1}) == 0.25F);
}

}  // namespace
