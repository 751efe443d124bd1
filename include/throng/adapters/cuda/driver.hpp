#pragma once

// The seam between the host's code, which any C++ compiler builds, and what nvcc builds.

#include <cstddef>
#include <throng/adapters/cuda/kernels.hpp>
#include <throng/core/result.hpp>

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace throng::cuda {

/// The same type as `cudaStream_t`.
using Stream = CUstream_st*;

/// A device's memory. Copies wait for the stream, so the host's side is free when they return.
class Memory {
 public:
  virtual Result<void*> allocate(std::size_t bytes) = 0;
  virtual void release(void* block) = 0;
  virtual Result<> copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual Result<> wait(Stream stream) = 0;

 protected:
  ~Memory() = default;
};

/// A device that runs the kernels of one type of field.
template <class T, class S, class Rule>
class Driver : public Memory {
 public:
  /// Fails if there is no device, or if it would not give the CPU's bits.
  virtual Result<> check(Stream stream) = 0;
  virtual Result<> launch(const detail::SingleUpdate<T, S, Rule>& kernel, Stream stream) = 0;
  virtual Result<> launch(const detail::FusedUpdates<T, S, Rule>& kernel, Stream stream) = 0;
  virtual Result<> launch(const detail::ApplyPatches<T>& kernel, Stream stream) = 0;
  virtual Result<> launch(const detail::Gather<T>& kernel, Stream stream) = 0;

 protected:
  ~Driver() = default;
};

/// The current CUDA device. `THRONG_CUDA_FIELD(T, S, Rule);` in a .cu file defines it.
template <class T, class S, class Rule>
Driver<T, S, Rule>& gpu();

}  // namespace throng::cuda
