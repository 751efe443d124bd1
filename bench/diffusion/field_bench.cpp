#include <cstring>
#include <throng/core/thread_pool.hpp>
#include <throng/diffusion.hpp>
#include "diffusion/masked.hpp"

namespace {

using namespace throng;
using bench::Masked;

void time_masked(benchmark::State& state, const Masked& load, std::size_t threads) {
  ThreadPool pool(threads);
  auto field = Field<>::create({.size = {load.side, load.side},
                                .edges = {Edge::absorb, Edge::absorb},
                                .each = {.diffusion = Masked::diffusion, .decay = load.decay}},
                               {.executor = pool})
                   .value();
  field.assign_walls(load.walls(), Wall::absorb).value();
  const auto values = load.values();
  load.time(
      state,
      [&] { field.assign(Field<>::Array::Map(values.data(), load.side, load.side)).value(); },
      [&] { field.step(load.steps); }, [&] { return field.values()->cast<double>().sum(); });
}

/// Moves the nine bytes a cell that a step must: four in, four out, and one for its walls.
void time_copy(benchmark::State& state, const Masked& load, bool streaming) {
  struct alignas(64) Line {
    float values[16];
  };
  const std::vector<Line> from(load.walls().size() * 9 / 2 / sizeof(Line));
  std::vector<Line> to(from.size());
  const auto stream = [&]<class Isa>(Isa) THRONG_KERNEL {
    using Floats = simd::Pack<float, Isa>;
    for (std::size_t line = 0, lines = from.size(); line < lines; ++line) {
      for (std::size_t at = 0; at < 16; at += Floats::size) {
        Floats::load(from[line].values + at).stream(to[line].values + at);
      }
    }
    simd::finish_streams();
  };
  for (auto _ : state) {
    if (streaming) {
      simd::dispatch(SimdLevel::avx512, stream);
    } else {
      std::memcpy(to.data(), from.data(), from.size() * sizeof(Line));
    }
    benchmark::DoNotOptimize(to.data());
  }
}

/// Sixteen steps of about a million cells of noise among insulating walls.
template <class F>
void add_variant(const std::string& name, const auto& options, bool terrain = false) {
  bench::add("diffusion/16 steps of 2^20 cells, " + name, "throng", [=](benchmark::State& state) {
    const Masked load{1024, 16};
    F field = F::create(options).value();
    field.assign_walls(load.walls()).value();
    const auto values = load.values();
    const typename F::Array noise =
        Field<>::Array::Map(values.data(), field.values()->rows(), field.values()->cols())
            .template cast<typename F::Scalar>();
    if (terrain) {
      field.assign_lambda(1 - noise / 100).value();
    }
    load.time(
        state, [&] { field.assign(noise).value(); }, [&] { field.step(16); }, [] { return 0.0; });
  });
}

/// Calls `use(field, cell)` at 1,000 places in a field of 256 by 256.
void add_query(const std::string& name, const auto& use) {
  bench::add("diffusion/1000 " + name, "throng", [=](benchmark::State& state) {
    const Masked load{256, 1};
    auto field = Field<>::create({.size = {256, 256}}).value();
    field.assign_walls(load.walls()).value();
    field.assign(Field<>::Array::Map(load.values().data(), 256, 256)).value();
    Random random(3);
    for (auto _ : state) {
      for (int query = 0; query < 1000; ++query) {
        benchmark::DoNotOptimize(use(field, Vec2i(random.below(256), random.below(256))));
      }
    }
  });
}

/// Calls `edit(field, walls)` on a field of 1024 by 1024.
void add_bulk_edit(const std::string& name, const auto& edit) {
  bench::add("diffusion/assign 2^20 " + name, "throng", [=](benchmark::State& state) {
    const auto walls = Masked{1024, 1}.walls();
    auto field = Field<>::create({.size = {1024, 1024}}).value();
    for (auto _ : state) {
      edit(field, walls).value();
    }
  });
}

Vec2f off_center(const Vec2i& cell) { return cell.cast<float>() + Vec2f(0.3F, 0.6F); }

const bench::Cases field_cases([] {
  for (const Masked& load : Masked::all()) {
    bench::add(load.title(), "throng", [=](auto& state) { time_masked(state, load, 1); });
    if (load.side >= 1024 && load.decay == 1) {
      const std::string title = load.title() + ", two threads";
      bench::add(title, "throng", [=](auto& state) { time_masked(state, load, 2); });
      bench::add(title, "one thread", [=](auto& state) { time_masked(state, load, 1); });
    }
    if (load.side == 4096 && load.steps == 1) {
      bench::add(load.title(), "memcpy", [=](auto& state) { time_copy(state, load, false); });
      bench::add(load.title(), "streaming copy",
                 [=](auto& state) { time_copy(state, load, true); });
    }
  }
  const Vec2i square(1024, 1024);
  add_variant<Field<>>("insulated", FieldOptions<>{.size = square});
  add_variant<Field<>>("torus", netlogo_diffuse4(square, 0.5));
  add_variant<Field<>>("lambda everywhere", FieldOptions<>{.size = square}, true);
  add_variant<Field<double>>("double", FieldOptions<>{.size = square});
  add_variant<Field<float, Square8>>("8 neighbors", FieldOptions<Square8>{.size = square});
  add_variant<Field<float, Hex6>>("hex", FieldOptions<Hex6>{.size = square});
  add_variant<Field<float, Cube6>>("3D", FieldOptions<Cube6>{.size = {128, 128, 64}});
  add_variant<Field<float, Square4, GrayScott<>>>("Gray-Scott", FieldOptions<>{.size = square});

  add_bulk_edit("walls", [](auto& field, const auto& walls) { return field.assign_walls(walls); });
  add_bulk_edit("lambdas", [](auto& field, const auto& /*walls*/) {
    return field.assign_lambda(*field.values() + 0.5F);
  });

  add_query("samples", [](auto& field, const Vec2i& at) { return *sample(field, off_center(at)); });
  add_query("gradients",
            [](auto& field, const Vec2i& at) { return gradient(field, off_center(at))->sum(); });
  add_query("moves uphill", [](auto& field, const Vec2i& at) { return uphill(field, at)->sum(); });
  add_query("stamps of radius 10",
            [](auto& field, const Vec2i& at) { return stamp(field, at, {.radius = 10}).ok(); });
  add_query("best cells within 10",
            [](auto& field, const Vec2i& at) { return best_cell(field, at, 10)->value; });
});

}  // namespace
