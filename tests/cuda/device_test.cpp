#include <cuda_runtime_api.h>
#include <iostream>
#include "cuda/compare.hpp"

namespace {

using namespace throng;

bool has_gpu() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

TEST_CASE("a field is made if there is a device, and otherwise the error names the lack") {
  const auto field = cuda::DeviceField<>::create({.size = {8, 8}});
  CHECK((has_gpu() ? field.ok() : test::fails_with(field, "no CUDA device")));
}

TEST_CASE("the GPU equals Field bit for bit" * doctest::test_suite("device") * doctest::skip()) {
  if (!has_gpu()) {
    std::cout << "skipped: no GPU\n";
    return;
  }
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  test::compare_every_type(
      []<class T, class S, class Rule>(T, S, Rule) -> auto& { return cuda::gpu<T, S, Rule>(); },
      stream);
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);

  auto& gpu = cuda::gpu<float, Square4, Diffuse>();
  test::compare_large_batches(gpu);
  CHECK(test::fails_with(gpu.allocate(std::size_t{1} << 46U), "too little device memory"));
}

}  // namespace
