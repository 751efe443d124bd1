#pragma once

// Every test in this folder runs under a memory cap of 1 GB. The limits are written out as the
// docs state them, not taken from the headers.

#include <cstddef>
#include <ctime>
#include <span>
#include <string_view>
#include <sys/mman.h>
#include "support/support.hpp"

namespace test {

/// Whether the call fails with these words, within two seconds of CPU time.
bool refuses(std::string_view words, const auto& call) {
  const std::clock_t start = std::clock();
  const auto result = call();
  return fails_with(result, words) && std::clock() - start < 2 * CLOCKS_PER_SEC;
}

/// Any number of zeros. They can only be read, so they take no memory and are not under the cap.
template <class T>
class Zeros {
 public:
  explicit Zeros(std::size_t count)
      : count_(count),
        block_(mmap(nullptr, count * sizeof(T), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    REQUIRE(block_ != MAP_FAILED);
  }
  Zeros(const Zeros&) = delete;
  ~Zeros() { munmap(block_, count_ * sizeof(T)); }

  [[nodiscard]] std::span<const T> span() const { return {static_cast<const T*>(block_), count_}; }

 private:
  std::size_t count_;
  void* block_;
};

}  // namespace test

#define CHECK_REFUSED(words, ...) CHECK(test::refuses(words, [&] { return __VA_ARGS__; }))
