#pragma once

// Compiles the kernels of `cuda::DeviceField`, which C++ files get from cuda/device_field.hpp.

#include <cstddef>
#include <cuda_runtime.h>
#include <type_traits>
#include <throng/adapters/cuda/driver.hpp>

/// Takes the scalar, the stencil and the rule. Use it once for each type of field, at global scope.
#define THRONG_CUDA_FIELD(...) \
  template ::throng::cuda::Driver<__VA_ARGS__>& throng::cuda::gpu<__VA_ARGS__>()

namespace throng::cuda {
namespace detail {

template <class State>
struct GpuBlock {
  int number;
  int thread;
  State state;

  template <class Fn>
  __host__ __device__ void finish(const Fn& fn) {
    fn(thread, state);
  }

  template <class Fn>
  __host__ __device__ void phase(const Fn& fn) {
    fn(thread, state);
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }
};

/// Two blocks on a multiprocessor let one compute while the other loads.
template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads, 2) run(const __grid_constant__ Kernel kernel) {
  __shared__ typename Kernel::Shared shared;
  GpuBlock<typename Kernel::State> block;
  block.number = static_cast<int>(blockIdx.x);
  block.thread = static_cast<int>(threadIdx.x % Kernel::threads);
  kernel(block, shared);
}

/// Shows what the compiler's flags did to plain arithmetic. Its arguments give it a copy beside
/// each field's kernels, built with their flags.
template <class T, class S, class Rule>
__global__ void probe(float* numbers) {
  numbers[0] = numbers[0] * numbers[0] + numbers[1];
  numbers[2] = numbers[2] * numbers[3];
}

/// Whether a rule has no members to do plain arithmetic on, or is known not to multiply them.
template <class Rule>
inline constexpr bool safe_from_fusing = std::is_empty_v<Rule>;
template <class T>
inline constexpr bool safe_from_fusing<GrayScott<T>> = true;

inline Result<> checked(cudaError_t status) {
  if (status == cudaSuccess) {
    return {};
  }
  return Error{ErrorCode::invalid_state, "CUDA failed: ", cudaGetErrorString(status)};
}

template <class T, class S, class Rule>
class GpuDriver final : public Driver<T, S, Rule> {
 public:
  Result<void*> allocate(std::size_t bytes) override {
    void* block = nullptr;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // or the host's next check would find it
      return Error{ErrorCode::limit_exceeded, "too little device memory for ", bytes,
                   " more bytes"};
    }
    THRONG_TRY(checked(status));
    return block;
  }

  void release(void* block) override { cudaFree(block); }

  Result<> copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    THRONG_TRY(checked(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)));
    return wait(stream);
  }

  Result<> wait(Stream stream) override { return checked(cudaStreamSynchronize(stream)); }

  Result<> check(Stream stream) override {
    int devices = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&devices);
        status != cudaSuccess || devices == 0) {
      return Error{ErrorCode::not_found, "no CUDA device: ", cudaGetErrorString(status)};
    }
    const Result<void*> block = allocate(4 * sizeof(float));
    THRONG_TRY(block);
    const Result<> result = check_arithmetic(static_cast<float*>(*block), stream);
    release(*block);
    return result;
  }

  Result<> launch(const SingleUpdate<T, S, Rule>& kernel, Stream stream) override {
    return start(kernel, stream);
  }
  Result<> launch(const ApplyPatches<T>& kernel, Stream stream) override {
    return start(kernel, stream);
  }
  Result<> launch(const Gather<T>& kernel, Stream stream) override { return start(kernel, stream); }
  Result<> launch(const FusedUpdates<T, S, Rule>& kernel, Stream stream) override {
    if constexpr (FusedUpdates<T, S, Rule>::pays) {
      return start(kernel, stream);
    } else {
      return Error{ErrorCode::invalid_state, "this field's cells are too large for a tile"};
    }
  }

 private:
  template <class Kernel>
  static Result<> start(Kernel kernel, Stream stream) {
    void* arguments[] = {&kernel};
    return checked(cudaLaunchKernel(run<Kernel>, dim3(static_cast<unsigned>(kernel.blocks())),
                                    dim3(Kernel::threads), arguments, 0, stream));
  }

  Result<> check_arithmetic(float* on_device, Stream stream) {
    // The square of the first cancels the second once rounded; the others' product is denormal.
    float numbers[] = {1 + 0x1p-13F, -1 - 0x1p-12F, 0x1p-126F, 0.5F};
    void* arguments[] = {&on_device};
    THRONG_TRY(copy(on_device, numbers, sizeof numbers, stream));
    THRONG_TRY(
        checked(cudaLaunchKernel(probe<T, S, Rule>, dim3(1), dim3(1), arguments, 0, stream)));
    THRONG_TRY(copy(numbers, on_device, sizeof numbers, stream));
    if (numbers[2] == 0) {
      return Error{
          ErrorCode::invalid_state,
          "results would differ from the CPU's: compile without --use_fast_math and -ftz=true"};
    }
    if (numbers[0] != 0 && !safe_from_fusing<Rule>) {
      return Error{
          ErrorCode::invalid_state,
          "results could differ from the CPU's: compile a rule that has members with -fmad=false"};
    }
    return {};
  }
};

}  // namespace detail

template <class T, class S, class Rule>
Driver<T, S, Rule>& gpu() {
  static detail::GpuDriver<T, S, Rule> driver;
  return driver;
}

}  // namespace throng::cuda
