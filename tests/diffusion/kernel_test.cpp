#include "diffusion/plain_field.hpp"

namespace {

using namespace throng;

template <class T, class S>
void compare_with_plain_loop(const FieldOptions<S>& options, Random& random, int edits,
                             int rounds) {
  INFO("size ", options.size[0], " by ", options.size[1], ", D ", options.each.diffusion);
  test::PlainField<T, S> plain{options};
  std::vector<Field<T, S>> fields;
  for (const Context& context : test::contexts()) {
    fields.push_back(test::must(Field<T, S>::create(options, context)));
  }
  for (int round = 0; round < rounds; ++round) {
    for (int edit = 0; edit < edits; ++edit) {
      plain.edit(random, fields, round == 0 ? 2 : 3);  // at first, no wall insulates
    }
    const int steps = round == 1 ? 1 : random.between(2, 11);
    plain.step(steps);
    for (auto& field : fields) {
      field.step(steps);
      REQUIRE(plain.same_bits(field));
    }
  }
  // Restoring counts every cell's links anew, which the edits did one by one.
  test::must(fields[0].restore(fields[1].save()));
  plain.step(2);
  fields[0].step(2);
  CHECK(plain.same_bits(fields[0]));
}

template <class T, class S>
void compare_at_sizes(const std::vector<Vec<int, S::dim>>& sizes) {
  Random random(S::size, sizeof(T));
  for (const auto& size : sizes) {
    for (int variant = 0; variant < 3; ++variant) {
      FieldOptions<S> options{.size = size};
      for (std::size_t axis = 0; axis < S::dim; ++axis) {
        options.edges[axis] = static_cast<Edge>(axis == 0 ? variant : random.below(3));
      }
      if (S::staggered && size[1] % 2 == 1 && options.edges[1] == Edge::wrap) {
        options.edges[1] = Edge::absorb;
      }
      options.each.diffusion = std::array{0.11, 0.11, 0.2, 0.5}[random.below(4U)];
      options.each.decay = random.chance(0.5) ? 1 : 0.9;
      compare_with_plain_loop<T>(options, random, size.prod() / 8 + 3, 3);
    }
  }
}

const std::vector<Vec2i> flat_sizes{{1, 1},  {1, 37},  {37, 1},  {2, 2},
                                    {16, 4}, {17, 10}, {47, 33}, {70, 66}};

TEST_CASE("every stencil, edge, SIMD level and executor equals the plain loop bit for bit") {
  compare_at_sizes<float, Square4>(flat_sizes);
  compare_at_sizes<double, Square8>(flat_sizes);
  compare_at_sizes<float, Hex6>(flat_sizes);
  compare_at_sizes<float, Cube6>({{1, 1, 1}, {2, 3, 1}, {19, 5, 7}, {3, 66, 4}, {3, 4, 100}});
}

TEST_CASE("grids of several boxes equal the plain loop") {
  Random random(3);
  for (const Edge edge : {Edge::reflect, Edge::wrap}) {
    compare_with_plain_loop<float, Square4>({.size = {1430, 36}, .edges = {edge, edge}}, random,
                                            9000, 2);
    compare_with_plain_loop<float, Square4>({.size = {40, 600}, .edges = {edge, edge}}, random,
                                            5000, 2);
    compare_with_plain_loop<double, Square8>({.size = {750, 9}, .edges = {edge, edge}}, random,
                                             2000, 3);
  }
}

TEST_CASE("skipping tiles changes no bit as regions wake and fade") {
  Random random(4);
  for (const Edge edge : {Edge::absorb, Edge::wrap}) {
    const LayerOptions fading{.diffusion = 0.25, .decay = 0.6, .negligible = 1e-3};
    compare_with_plain_loop<float, Square4>(
        {.size = {170, 135}, .edges = {edge, edge}, .each = fading}, random, 1, 25);
  }
}

TEST_CASE("a field too large for the caches steps as a small one does") {
  auto large = test::must(Field<>::create({.size = {2100, 2050}}));
  auto small = test::must(Field<>::create({.size = {60, 60}}));
  for (const Vec2i& cell : {Vec2i(30, 30), Vec2i(33, 28)}) {
    test::must(small.add(cell, 1));
    test::must(large.add(cell + Vec2i(1000, 1000), 1));
  }
  test::must(small.pin({20, 31}, 2));
  test::must(large.pin({1020, 1031}, 2));
  for (const int steps : {1, 19}) {
    small.step(steps);
    large.step(steps);
    CHECK((large.values()->block(1000, 1000, 60, 60) == *small.values()).all());
  }
}

TEST_CASE("a 3D field too large for the caches steps as a small one does") {
  using Volume = Field<float, Cube6>;
  auto large = test::must(Volume::create({.size = {200, 150, 130}}));
  auto small = test::must(Volume::create({.size = {40, 40, 40}}));
  for (Volume* field : {&large, &small}) {
    test::must(field->add({3, 31, 30}, 1));
    field->step(1);
    field->step(6);
  }
  for (int z = 0; z < 40; ++z) {
    CHECK((large.values()->block(z * 150, 0, 40, 40) == small.values()->middleRows(z * 40, 40))
              .all());
  }
}

TEST_CASE("sixteen fused steps of a large torus equal single ones") {
  const FieldOptions<> options{.size = {3100, 1400}, .edges = {Edge::wrap, Edge::wrap}};
  auto fused = test::must(Field<>::create(options));
  Random random(5);
  for (int source = 0; source < 20'000; ++source) {
    const int x = random.below(3100);
    fused.add({x, random.below(1400)}, 1).value();
  }
  Field<> single = fused;
  fused.step(16);
  for (int step = 0; step < 16; ++step) {
    single.step();
  }
  CHECK((*fused.values() == *single.values()).all());
}

TEST_CASE("a step costs nothing where nothing changes") {
  auto field = test::must(Field<>::create({.size = {512, 512}, .each = {.decay = 0.5}}));
  const std::uint64_t everywhere = field.step().units;
  field.step(20);
  CHECK(field.step().units == 0);
  test::must(field.add({300, 300}, 1));
  CHECK(field.step().units < everywhere / 20);
  field.step(1'000'000'000);
  CHECK(field.step().units == 0);
}

TEST_CASE("a decaying field goes to zero without passing through denormals") {
  auto field = test::must(Field<>::create({.size = {40, 40}, .each = {.decay = 0.5}}));
  test::must(field.add({20, 20}, 1));
  for (int step = 0; step < 90; ++step) {
    field.step();
    const auto values = *field.values();
    REQUIRE((values == 0 || values >= 0x1p-80F).all());
  }
  CHECK((*field.values() == 0).all());
}

}  // namespace
