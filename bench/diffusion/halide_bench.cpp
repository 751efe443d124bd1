#include <Halide.h>
#include <algorithm>
#include <map>
#include "diffusion/masked.hpp"

namespace {

constexpr int halide_margin = 160;  ///< Each aligned stage reaches a vector further.

/// Several steps as one pipeline for this processor: bands, in which each earlier step slides down
/// a few rows. Inputs have a margin of walls, so there is no boundary condition to test.
struct HalideSteps {
  Halide::ImageParam input{Halide::Float(32), 2};
  Halide::ImageParam mask{Halide::UInt(8), 2};
  Halide::Func output;

  HalideSteps(const bench::Masked& load, int fused) {
    const Halide::Var x;
    const Halide::Var y;
    const Halide::Var band;
    const float side = load.decay * bench::Masked::diffusion;
    std::vector<Halide::Func> stages(static_cast<std::size_t>(fused));
    Halide::Func last = input;
    for (Halide::Func& stage : stages) {
      const Halide::Expr around =
          (last(x - 1, y) + last(x + 1, y)) + (last(x, y - 1) + last(x, y + 1));
      const Halide::Expr value = side * around + (load.decay - 4 * side) * last(x, y);
      stage(x, y) = Halide::select(mask(x, y) != 0, value, 0.0F);
      last = stage;
    }
    output = last;
    const Halide::Target target = Halide::get_host_target().with_feature(Halide::Target::NoAsserts);
    const int lanes = target.natural_vector_size<float>();
    output.split(y, band, y, std::min(load.side, 256)).vectorize(x, lanes);
    stages.pop_back();
    for (Halide::Func& stage : stages) {
      stage.store_at(output, band)
          .compute_at(output, y)
          .fold_storage(y, 4)
          .store_in(Halide::MemoryType::Stack);
      stage.align_bounds(x, lanes).align_storage(x, lanes).vectorize(x, lanes,
                                                                     Halide::TailStrategy::RoundUp);
    }
    output.compile_jit(target);
  }
};

template <class T>
Halide::Buffer<T> with_margin(int side, const auto& value_at) {
  Halide::Buffer<T> buffer((side + 15) / 16 * 16 + 2 * halide_margin, side + 16);
  buffer.set_min(-halide_margin, -8);
  buffer.fill(0);
  for (int y = 0, at = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      buffer(x, y) = static_cast<T>(value_at(static_cast<std::size_t>(at++)));
    }
  }
  return buffer;
}

void time_halide(benchmark::State& state, const bench::Masked& load) {
  // Of 1, 4 and 8 steps at a time, in tiles or bands, with masks of bytes or floats, this was
  // fastest.
  const int fused = load.side > 1024 ? std::min(load.steps, 8) : 1;
  static std::map<std::string, HalideSteps> compiled;
  HalideSteps& pipeline = compiled.try_emplace(load.title(), load, fused).first->second;
  const auto values = load.values();
  const auto walls = load.walls();
  const auto start = with_margin<float>(load.side, [&](std::size_t at) { return values[at]; });
  pipeline.mask.set(
      with_margin<std::uint8_t>(load.side, [&](std::size_t at) { return 1 - walls[at]; }));
  Halide::Buffer<float> now = start.copy();
  Halide::Buffer<float> next = start.copy();
  const auto advance = [&] {
    for (int step = 0; step < load.steps; step += fused, std::swap(now, next)) {
      pipeline.input.set(now);
      auto inside = next.get()->cropped({{0, load.side}, {0, load.side}});
      pipeline.output.realize(inside);
    }
  };
  const auto total = [&] {
    double sum = 0;
    now.for_each_value([&](float value) { sum += value; });
    return sum;
  };
  load.time(state, [&] { now.copy_from(start); }, advance, total);
}

const bench::Cases halide_cases([] {
  for (const bench::Masked& load : bench::Masked::all()) {
    bench::add(load.title(), "Halide", [=](auto& state) { time_halide(state, load); });
  }
});

}  // namespace
