// The field policies, beside the same interactions written on the field's array.

#include <string_view>
#include <throng/compose/field_emission.hpp>
#include <throng/compose/field_senses.hpp>
#include <throng/interaction.hpp>
#include "common/bench.hpp"

namespace {

using namespace throng;

struct Mist : FieldScore<> {};

/// Interpolates the same values, knowing that there are no walls and nobody is at an edge.
struct BareMist {
  const float* cells = nullptr;
  Eigen::Index stride = 0;

  double operator()(EntityId /*source*/, auto target, const auto& view) const {
    const Vec2f at = view.position(target);
    const Vec2i low = at.cast<int>();
    const Vec2f share = at - low.cast<float>();
    const float* corner = cells + low.y() * stride + low.x();
    const auto along = [&](const float* row) { return row[0] + (row[1] - row[0]) * share.x(); };
    return along(corner) + (along(corner + stride) - along(corner)) * share.y();
  }
};

struct Deer {
  int seen = 0;
};

struct Ranger {
  static FogHalo<Mist> halo() { return {.radius = 8, .depth = 2}; }
};

struct Spot {
  static void perform(auto /*source*/, Deer& deer) { ++deer.seen; }
};

struct Track : Emit<> {};

struct BareTrack {
  Field<>* field = nullptr;

  void perform(const Deer& /*deer*/, auto& step) const {
    field->add((step.position() + Vec2f(0.5, 0.5)).template cast<int>(), 1).value();
  }
};

/// 10,000 deer and 1,000 rangers, with about 30 deer within 8 of each.
void time_moor(benchmark::State& state, std::string_view matrix) {
  auto field = Field<>::create({.size = {256, 256}}).value();
  Random random(1);
  for (int cell = 0; cell < 256 * 256; ++cell) {
    field.set({cell % 256, cell / 256}, random.uniform(0.0F, 1.0F)).value();
  }
  World<Families<Deer, Ranger>, Interactions<Spot, Track, BareTrack>, Scores<Mist, BareMist>> moor;
  moor.get<Mist>().field = moor.get<Track>().emission.into.field = &field;
  moor.get<BareTrack>().field = &field;
  moor.get<BareMist>() = {field.values()->data(), field.values()->outerStride()};
  moor.matrix().load(matrix).value();
  for (int count = 0; count < 11'000; ++count) {
    const Vec2f at = random.in_box(Vec2f(1, 1), Vec2f(254, 254));
    (count < 10'000 ? moor.spawn<Deer>(at) : moor.spawn<Ranger>(at)).value();
  }
  for (auto _ : state) {
    moor.step().value();
  }
}

const bench::Cases field_cases([] {
  const auto add = [](const char* name, const char* contender, const char* matrix) {
    bench::add(name, contender, [=](auto& state) { time_moor(state, matrix); });
  };
  add("compose/10000 choose by a field", "throng", "Deer Spot 0 Deer 8 BEST:Mist");
  add("compose/10000 choose by a field", "on the array", "Deer Spot 0 Deer 8 BEST:BareMist");
  add("compose/10000 emit", "throng", "Deer Track 0");
  add("compose/10000 emit", "by Field::add", "Deer BareTrack 0");
  add("compose/1000 look through fog", "throng", "Ranger Spot 0 Deer 8 ALL");
});

}  // namespace
