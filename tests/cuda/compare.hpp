#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>
#include <throng/adapters/cuda/device_field.hpp>
#include <throng/core/random.hpp>
#include "cuda/predation.hpp"
#include "support/support.hpp"

namespace test {

template <class T>
bool same_bits(T a, T b) {
  using Bits = throng::simd::IntegerLane<T>;
  return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

/// Makes the same random edit of both fields. Kinds from 4 on leave a mark.
template <class Host>
void edit_both(Host& host, auto& device, throng::Random& random, int kinds) {
  using T = typename Host::Scalar;
  typename Host::Cell cell;
  for (int axis = 0; axis < Host::dim; ++axis) {
    cell[axis] = random.below(host.size()[axis]);
  }
  const int kind = random.below(kinds);
  const int layer = random.below(host.layers());
  const T amount = random.uniform(T{0}, T{1});
  const auto wall = static_cast<throng::Wall>(-random.below(3));
  const auto edit = [&](auto& field) {
    switch (kind) {
      case 0:
        return field.set_wall(cell, wall);
      case 1:
        return field.set(cell, amount, layer);
      case 4:
        return field.pin(cell, amount, layer);
      case 5:
        return field.set_emission(cell, amount / 8, layer);
      case 6:
        return field.set_lambda(cell, amount + T{0.25}, layer);
      case 7:
        return field.remove_source(cell, layer);
      default:
        return field.add(cell, amount - T{0.25}, layer);
    }
  };
  must(edit(host));
  must(edit(device));
}

template <class Host>
void compare_samples(const Host& host, auto& device, throng::Random& random, std::size_t count) {
  using Point = typename Host::Point;
  using T = typename Host::Scalar;
  const int layer = random.below(host.layers());
  std::vector<Point> positions(count);
  for (Point& position : positions) {
    for (int axis = 0; axis < Host::dim; ++axis) {
      position[axis] = random.uniform(T{-2}, static_cast<T>(host.size()[axis] + 2));
    }
  }
  std::vector<T> values(count);
  std::vector<Point> slopes(count);
  must(device.sample(positions, values, layer));
  must(device.gradient(positions, slopes, layer));
  for (std::size_t at = 0; at < count; ++at) {
    REQUIRE(same_bits(values[at], *sample(host, positions[at], layer)));
    const Point slope = *gradient(host, positions[at], layer);
    REQUIRE(std::equal(slope.data(), slope.data() + Host::dim, slopes[at].data(), same_bits<T>));
  }
}

template <class T, class S, class Rule>
void compare_at_sizes(throng::cuda::Driver<T, S, Rule>& driver, throng::cuda::Stream stream,
                      const std::vector<throng::Vec<int, S::dim>>& sizes) {
  using namespace throng;
  Random random(S::size, sizeof(T));
  for (std::size_t trial = 0; trial < 3 * sizes.size(); ++trial) {
    FieldOptions<S> options{.size = sizes[trial / 3], .layers = 2 * int{Rule::layers}};
    for (std::size_t axis = 0; axis < S::dim; ++axis) {
      options.edges[axis] = static_cast<Edge>((trial + axis * (trial / 3 + 1)) % 3);
    }
    if (S::staggered && options.edges[1] == Edge::wrap) {
      options.size[1] += options.size[1] % 2;
    }
    auto host = must(Field<T, S, Rule>::create(options));
    auto device = must(cuda::DeviceField<T, S, Rule>::create(host, stream, driver));
    const LayerOptions first{.diffusion = std::array{0.11, 0.2, 0.5}[random.below(3U)],
                             .decay = 0.97,
                             .negligible = 1e-4};
    must(host.configure(first));
    must(device.configure(first));
    for (const int steps : {1, 8, 1, 3, 9}) {
      INFO("stencil of ", S::size, ", trial ", trial, ", ", steps, " steps");
      for (int edit = 0; edit < (steps == 1 ? options.size.prod() / 2 : 0) + 9; ++edit) {
        edit_both(host, device, random, steps == 3 || steps == 9 ? 8 : 4);
      }
      host.step(steps);
      must(device.step(steps));
      compare_samples(host, device, random, 20);
      REQUIRE(must(device.download())->state_hash() == host.state_hash());
    }
    must(device.edit([&](auto& field) {
      field.step(2);
      return Result<>();
    }));
    must(device.step(2));
    host.step(4);
    REQUIRE(must(device.download())->state_hash() == host.state_hash());
  }
}

/// `driver_for` is called with a scalar, a stencil and a rule.
void compare_every_type(const auto& driver_for, throng::cuda::Stream stream) {
  using namespace throng;
  const std::vector<Vec2i> flat{{1, 1}, {2, 37}, {37, 3}, {112, 48}, {131, 99}};
  compare_at_sizes(driver_for(0.0F, Square4{}, Diffuse{}), stream, flat);
#ifndef THRONG_SANITIZED  // where each type of field takes half a minute to compile
  compare_at_sizes(driver_for(0.0, Square8{}, GrayScott<double>{}), stream, flat);
  compare_at_sizes(driver_for(0.0F, Hex6{}, Predation{}), stream, flat);
  compare_at_sizes(driver_for(0.0F, Cube6{}, Diffuse{}), stream,
                   {{1, 1, 1}, {3, 2, 26}, {31, 14, 13}});
#endif
}

/// More edits and readings than one launch takes, many of them of the same cell.
inline void compare_large_batches(
    throng::cuda::Driver<float, throng::Square4, throng::Diffuse>& driver) {
  throng::Random random(1);
  auto host = must(throng::Field<>::create({.size = {40, 30}}));
  auto device = must(throng::cuda::DeviceField<>::create(host, nullptr, driver));
  for (int edit = 0; edit < 80'000; ++edit) {
    edit_both(host, device, random, 8);
  }
  host.step(3);
  must(device.step(3));
  compare_samples(host, device, random, 30'000);
  CHECK(must(device.download())->state_hash() == host.state_hash());
}

}  // namespace test
