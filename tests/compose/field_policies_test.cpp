#include <algorithm>
#include <limits>
#include <string_view>
#include <vector>
#include <throng/compose/field_emission.hpp>
#include <throng/compose/field_senses.hpp>
#include <throng/interaction.hpp>
#include "support/support.hpp"

namespace {

using namespace throng;
using test::fails_with;
using test::must;

struct Haze : FieldScore<> {};

struct Moth {
  std::int32_t hits = 0;
  void serialize(auto& archive) { archive(hits); }
};

struct Owl {
  static FieldHalo<Haze> halo() { return {.radius = 9, .low = 6.5, .high = 12.5}; }
};

struct Archer {
  static FogHalo<Haze> halo() { return {.depth = 40}; }
};

struct Hit {
  static bool condition(auto /*source*/, const Moth& moth) { return moth.hits < 3; }
  static void perform(auto /*source*/, Moth& moth) { ++moth.hits; }
};

struct Volley {
  static void perform(const Archer& /*archer*/, Targets<Moth> moths, auto& step) {
    for (const auto moth : moths) {
      step.kill(moth);
    }
  }
};

struct Flutter {
  static void perform(Moth& /*moth*/, auto& step) { step.move_by({1, 0}); }
};

struct Glow : Emit<> {
  static bool trigger(const Moth& moth) { return moth.hits == 0; }
};

using Night = World<Families<Moth, Owl, Archer>,
                    Interactions<Emitting<Hit>, Emitting<Volley>, Emitting<Flutter>, Glow>,
                    Scores<Haze>, Simultaneous>;

/// A world over a field that holds x at each world position (x, y) in layer 0, and emissions in 1.
struct Meadow {
  static inline const GridFrame<2> frame{.origin = {-2, -4}, .cell = 2};
  Field<> field = must(Field<>::create({.size = {16, 16}, .layers = 2}));
  Night night;
  std::vector<EntityId> moths;

  explicit Meadow(std::string_view matrix, const Context& context = {})
      : night({.seed = 3}, context) {
    for (int cell = 0; cell < 16 * 16; ++cell) {
      must(field.set({cell % 16, cell / 16}, static_cast<float>(cell % 16 * 2 - 2)));
    }
    night.get<Haze>().field = &field;
    night.get<Haze>().frame = frame;
    const Emission<> emission{.into = {&field, 1, frame}, .amount = 2};
    night.get<Emitting<Hit>>().emission = emission;
    night.get<Emitting<Volley>>().emission = emission;
    night.get<Emitting<Flutter>>().emission = emission;
    night.get<Glow>().emission = emission;
    must(night.matrix().load(matrix));
  }

  void scatter(int count) {
    for (int moth = 0; moth < count; ++moth) {
      moths.push_back(must(night.spawn<Moth>(night.random().in_box(Vec2f(0, 0), Vec2f(20, 20)))));
    }
  }

  /// Steps, and checks that exactly the moths for whose position `wanted` holds were hit.
  void expect_hits(const auto& wanted) {
    must(night.step());
    int hit = 0;
    for (const auto moth : night.agents<Moth>()) {
      CHECK((moth->hits == 1) == wanted(night.position(moth)));
      hit += moth->hits;
    }
    CHECK(hit > 0);
    CHECK(hit < std::ssize(moths));
  }

  [[nodiscard]] float emitted(const Vec2i& cell) const { return must(field.value(cell, 1)); }
};

TEST_CASE("BEST takes the target where the field is highest, or with a negative weight lowest") {
  for (const float weight : {1.0F, -1.0F}) {
    Meadow meadow("Archer Hit 0 Moth Infinity BEST:Haze");
    meadow.night.get<Haze>().weight = weight;
    must(meadow.night.spawn<Archer>({0, 0}));
    float best = -std::numeric_limits<float>::infinity();
    for (const float x : {2.5F, 2.75F, 1.25F, 1.5F}) {
      meadow.moths.push_back(must(meadow.night.spawn<Moth>({x, 3})));
      best = std::max(best, weight * x);
    }
    meadow.expect_hits([&](const Vec2f& at) { return weight * at.x() == best; });
  }
}

TEST_CASE("a field halo sees those within its radius who stand within its band") {
  Meadow meadow("Owl Hit 0 Moth Infinity ALL");
  must(meadow.night.spawn<Owl>({10, 10}));
  meadow.scatter(200);
  meadow.expect_hits([](const Vec2f& at) {
    return at.x() >= 6.5F && at.x() <= 12.5F && length(at - Vec2f(10, 10)) <= 9;
  });
}

TEST_CASE("a fog halo sees as far as the closed form of the fog's integral allows") {
  Meadow meadow("Archer Hit 0 Moth Infinity ALL");
  must(meadow.night.spawn<Archer>({4, 10}));
  meadow.scatter(200);
  meadow.expect_hits(
      [](const Vec2f& at) { return (4 + at.x()) / 2 * length(at - Vec2f(4, 10)) <= 40; });
}

TEST_CASE("a placed field's gradient is in world units") {
  Meadow meadow("");
  const PlacedField<> placed{&meadow.field, 0, Meadow::frame};
  CHECK(must(placed.gradient_at(Vec2f(7, 3))) == Vec2f(1, 0));
}

TEST_CASE("an emitting interaction keeps its condition, and emits once for each performance") {
  Meadow meadow("Archer Hit 0 Moth Infinity");
  must(meadow.night.spawn<Archer>({0.9F, 0}));
  must(meadow.night.spawn<Moth>({3.1F, 2}));
  must(meadow.night.step());
  meadow.night.get<Emitting<Hit>>().emission.at = EmitAt::target;
  for (int step = 0; step < 5; ++step) {
    must(meadow.night.step());
  }
  CHECK(meadow.emitted({1, 2}) == 2);
  CHECK(meadow.emitted({3, 3}) == 4);
  CHECK(must(meadow.field.values(1)).sum() == 6);
}

TEST_CASE("emissions are where agents stood: before a move, at each death, and on a trigger") {
  Meadow meadow("Moth Flutter 0 UPDATE");
  must(meadow.night.spawn<Moth>({0.5F, 0}));
  must(meadow.night.spawn<Moth>({9.5F, 0}, {.hits = 1}));
  must(meadow.night.step());
  CHECK(meadow.emitted({1, 2}) == 2);
  CHECK(meadow.emitted({6, 2}) == 2);

  must(meadow.night.matrix().replace("Moth Glow 0"));
  must(meadow.night.step());
  CHECK(meadow.emitted({2, 2}) == 2);
  CHECK(meadow.emitted({6, 2}) == 2);

  must(meadow.night.matrix().replace("Archer Volley 0 Moth Infinity ALL"));
  meadow.night.get<Emitting<Volley>>().emission.at = EmitAt::target;
  must(meadow.night.spawn<Archer>({6, 0}));
  must(meadow.night.step());
  CHECK(meadow.night.population<Moth>() == 0);
  CHECK(meadow.emitted({2, 2}) == 4);
  CHECK(meadow.emitted({6, 2}) == 4);
}

TEST_CASE("a field that is missing, or has no such layer, fails the step") {
  Meadow meadow("Owl Hit 0 Moth Infinity");
  must(meadow.night.spawn<Owl>({10, 10}));
  must(meadow.night.spawn<Moth>({9, 10}));
  meadow.night.get<Emitting<Hit>>().emission.into.layer = 2;
  CHECK(fails_with(meadow.night.step(), "emitting into a field: there is no layer 2"));
  meadow.night.get<Haze>().field = nullptr;
  CHECK(fails_with(meadow.night.step(), "sensing a field: no field was given"));
}

TEST_CASE("sensing and emitting give the same bits in every context, and allocate nothing") {
  const auto run = [](const Context& context) {
    Meadow meadow("Archer Hit 0 Moth 4 PRORATA:Haze\nMoth Glow 0", context);
    meadow.scatter(300);
    for (int archer = 0; archer < 600; ++archer) {
      must(meadow.night.spawn<Archer>(meadow.night.random().in_box(Vec2f(0, 0), Vec2f(20, 20))));
    }
    meadow.night.get<Emitting<Hit>>().emission.into.layer = 0;
    std::size_t warm = 0;
    for (int step = 0; step < 6; ++step) {
      warm = test::heap_allocations();
      meadow.night.step().value();
      meadow.field.step();
    }
    CHECK(test::heap_allocations() == warm);
    return meadow.field.state_hash();
  };
  const std::uint64_t expected = run({});
  for (const Context& context : test::contexts()) {
    CHECK(run(context) == expected);
  }
}

TEST_CASE_TEMPLATE("an amount lands in the cell that a search finds nearest", S, Square4, Hex6,
                   Cube6) {
  using Point = Vec<double, S::dim>;
  using Cell = Vec<int, S::dim>;
  Random random(9);
  for (const Edge edge : {Edge::reflect, Edge::wrap}) {
    FieldOptions<S> options{.size = Cell::Constant(4)};
    options.edges.fill(edge);
    auto field = must(Field<float, S>::create(options));
    const PlacedField<Field<float, S>> placed{&field};
    const int copies = edge == Edge::wrap ? 4 : 0;
    const int side = 4 + 2 * copies;
    for (int trial = 0; trial < 200; ++trial) {
      const Point at = random.in_box(Point(Point::Constant(-2)), Point(Point::Constant(5)));
      Cell nearest = Cell::Zero();
      double least = std::numeric_limits<double>::infinity();
      for (int index = 0; index < side * side * side; ++index) {
        const Cell cell =
            (Vec3i(index % side, index / side % side, index / side / side).array() - copies)
                .template head<S::dim>();
        if (const double gap = length(center_of<S, double>(cell) - at); gap < least) {
          least = gap;
          nearest = cell.unaryExpr([](int along) { return (along + 4) % 4; });
        }
      }
      const float before = must(field.value(nearest));
      must(placed.add_at(at, 1));
      CHECK(must(field.value(nearest)) == before + 1);
    }
    CHECK(fails_with(placed.add_at(Point::Constant(std::nan("")), 1), "finite"));
  }
}

}  // namespace
