#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <vector>
#include <throng/adapters/cuda/driver.hpp>

namespace test {

/// Runs kernels on the CPU, block by block and phase by phase. All memory starts as garbage, and
/// every other launch takes blocks and threads backwards, which shows a missing barrier.
template <class T, class S, class Rule>
class SimulatedDriver final : public throng::cuda::Driver<T, S, Rule> {
  using Stream = throng::cuda::Stream;
  using Done = throng::Result<>;

 public:
  std::size_t room = SIZE_MAX;
  std::size_t bytes_copied = 0;
  int launches = 0;
  std::map<void*, std::vector<unsigned char>> blocks;

  throng::Result<void*> allocate(std::size_t bytes) override {
    if (bytes > room) {
      return throng::Error{throng::ErrorCode::limit_exceeded, "too little device memory"};
    }
    std::vector<unsigned char> block(bytes, garbage);
    void* address = block.data();
    blocks[address] = std::move(block);
    return address;
  }
  void release(void* block) override { blocks.erase(block); }
  Done copy(void* to, const void* from, std::size_t bytes, Stream) override {
    std::memcpy(to, from, bytes);
    bytes_copied += bytes;
    return {};
  }
  Done wait(Stream) override { return {}; }
  Done check(Stream) override { return {}; }
  Done launch(const throng::cuda::detail::SingleUpdate<T, S, Rule>& kernel, Stream) override {
    return run(kernel);
  }
  Done launch(const throng::cuda::detail::FusedUpdates<T, S, Rule>& kernel, Stream) override {
    return run(kernel);
  }
  Done launch(const throng::cuda::detail::ApplyPatches<T>& kernel, Stream) override {
    return run(kernel);
  }
  Done launch(const throng::cuda::detail::Gather<T>& kernel, Stream) override {
    return run(kernel);
  }

 private:
  static constexpr unsigned char garbage = 0x47;

  template <class Kernel>
  struct Block {
    int number;
    bool backwards;
    typename Kernel::Shared shared;
    typename Kernel::State states[Kernel::threads];

    void phase(const auto& fn) {
      for (int turn = 0; turn < Kernel::threads; ++turn) {
        const int thread = backwards ? Kernel::threads - 1 - turn : turn;
        fn(thread, states[thread]);
      }
    }
    void finish(const auto& fn) { phase(fn); }
  };

  template <class Kernel>
  Done run(const Kernel& kernel) {
    const auto block = std::make_unique<Block<Kernel>>();
    ++launches;
    for (int turn = 0; turn < kernel.blocks(); ++turn) {
      std::memset(static_cast<void*>(block.get()), garbage, sizeof *block);
      block->backwards = launches % 2 == 0;
      block->number = block->backwards ? kernel.blocks() - 1 - turn : turn;
      kernel(*block, block->shared);
    }
    return {};
  }
};

/// One for each type of field, like `throng::cuda::gpu`.
template <class T, class S, class Rule>
throng::cuda::Driver<T, S, Rule>& simulated() {
  static SimulatedDriver<T, S, Rule> driver;
  return driver;
}

}  // namespace test
