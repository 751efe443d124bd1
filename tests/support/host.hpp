#pragma once

// The parts of a host that tests stand in for. They need no test library.

#include <cstddef>
#include <memory_resource>
#include <span>
#include <throng/core/executor.hpp>

namespace test {

/// Calls to the global `operator new` so far, from any thread.
std::size_t heap_allocations();

/// Counts what is taken from it. Its memory does not come through `operator new`, so
/// `heap_allocations` shows whatever bypassed it.
class CountingResource : public std::pmr::memory_resource {
 public:
  std::size_t allocations = 0;
  std::size_t bytes_in_use = 0;
  std::size_t peak_bytes = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

/// A job system that runs one item at a time, from the last.
struct ReverseExecutor {
  static std::size_t workers() { return 4; }
  static void run(std::size_t count, throng::RangeTask task) {
    for (std::size_t end = count; end > 0; --end) {
      task(end - 1, end, end % workers());
    }
  }
};

/// Gives an edited snapshot a checksum that matches.
void reseal(std::span<std::byte> snapshot);

}  // namespace test
