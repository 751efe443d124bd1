// Masked diffusion on 8192 by 8192 cells, beside the bandwidth of a copy on the same GPU.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>
#include <utility>
#include <vector>
#include <throng/adapters/cuda/device_field.hpp>
#include <throng/core/random.hpp>

namespace {

using namespace throng;

constexpr int side = 8192;
constexpr std::size_t cells = std::size_t{side} * side;
constexpr int steps = 64;
/// A single step reads a value and a byte of walls, and writes a value.
constexpr double bytes_per_update = 9;

void require(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

template <class T>
auto must(Result<T> result) {
  if (!result) {
    std::fprintf(stderr, "%s\n", result.error().c_str());
    std::exit(1);
  }
  return std::move(result).value();
}

/// The median of nine runs.
double seconds_of(const auto& work) {
  using Clock = std::chrono::steady_clock;
  std::array<double, 9> times{};
  for (double& time : times) {
    require(cudaDeviceSynchronize());
    const auto start = Clock::now();
    work();
    require(cudaDeviceSynchronize());
    time = std::chrono::duration<double>(Clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Bytes read and written in a second.
double copy_bandwidth() {
  constexpr std::size_t bytes = cells * sizeof(float);
  void* from = nullptr;
  void* to = nullptr;
  require(cudaMalloc(&from, bytes));
  require(cudaMalloc(&to, bytes));
  require(cudaMemset(from, 1, bytes));
  const double seconds = seconds_of([&] {
    for (int copy = 0; copy < steps; ++copy) {
      require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, nullptr));
    }
  });
  require(cudaFree(from));
  require(cudaFree(to));
  return 2.0 * bytes * steps / seconds;
}

/// Random values, and a wall in one cell of ten.
Field<> masked_field() {
  Random random(1);
  auto field = must(Field<>::create({.size = {side, side}}));
  std::vector<std::uint8_t> walls(cells);
  std::ranges::generate(walls, [&] { return random.chance(0.1); });
  must(field.assign_walls(walls));
  must(field.assign(
      Field<>::Array::NullaryExpr(side, side, [&] { return random.uniform<float>(); })));
  return field;
}

}  // namespace

int main() {
  cudaDeviceProp gpu{};
  if (cudaGetDeviceProperties(&gpu, 0) != cudaSuccess) {
    std::puts("skipped: no GPU");
    return 77;
  }
  Field<> host = masked_field();
  auto field = must(cuda::DeviceField<>::create(host));
  host.step(9);  // one fused launch, and one single
  must(field.step(9));
  if (must(field.download())->state_hash() != host.state_hash()) {
    std::fputs("The GPU's result differs from the CPU's.\n", stderr);
    return 1;
  }

  const double copy = copy_bandwidth();
  const double single = double{cells} * steps / seconds_of([&] {
                          for (int step = 0; step < steps; ++step) {
                            must(field.step());
                          }
                        });
  const double fused = double{cells} * steps / seconds_of([&] { must(field.step(steps)); });
  const double target = 0.8 * copy / bytes_per_update;
  std::printf("%s, %d by %d cells, masked\n", gpu.name, side, side);
  std::printf("copy          %7.1f GB/s\n", copy / 1e9);
  std::printf("single steps  %7.1f G updates/s, %.0f%% of the copy (target: 80%%)\n", single / 1e9,
              100 * single * bytes_per_update / copy);
  std::printf(
      "fused steps   %7.1f G updates/s, %.2fx single steps, %.2fx their target (target: 3x)\n",
      fused / 1e9, fused / single, fused / target);
}
