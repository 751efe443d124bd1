#pragma once

#include <memory_resource>
#include <throng/core/executor.hpp>
#include <throng/core/simd/level.hpp>

namespace throng {

/// What the host lends to an object; the resource and the executor must outlive it. Nothing in
/// here changes a result, and nothing in here is saved in a snapshot.
struct Context {
  std::pmr::memory_resource* memory = std::pmr::get_default_resource();
  ExecutorRef executor{};
  SimdLevel simd = SimdLevel::avx512;  ///< The widest level to use, if the processor has it.
};

}  // namespace throng
