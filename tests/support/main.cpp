#define DOCTEST_CONFIG_IMPLEMENT
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <new>
#include <throng/core/thread_pool.hpp>
#include "support/support.hpp"

namespace {

bool data_was_missing = false;
std::atomic<std::size_t> heap_count{0};

struct ReverseExecutor {
  static std::size_t workers() { return 4; }
  static void run(std::size_t count, throng::RangeTask task) {
    for (std::size_t end = count; end > 0; --end) {
      task(end - 1, end, end % workers());
    }
  }
};

/// malloc at any alignment. The start of the real block is kept just before the aligned one.
void* allocate_aligned(std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, alignof(std::max_align_t));
  auto* block = static_cast<std::byte*>(std::malloc(bytes + alignment));
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  std::byte* aligned = block + alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
  reinterpret_cast<void**>(aligned)[-1] = block;
  return aligned;
}

void free_aligned(void* aligned) {
  if (aligned != nullptr) {
    std::free(static_cast<void**>(aligned)[-1]);
  }
}

}  // namespace

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  ++heap_count;
  return allocate_aligned(bytes, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t bytes) { return operator new(bytes, std::align_val_t{1}); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return operator new(bytes);
}
void operator delete(void* block) noexcept { free_aligned(block); }
void operator delete(void* block, std::size_t) noexcept { free_aligned(block); }
void operator delete(void* block, std::align_val_t) noexcept { free_aligned(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { free_aligned(block); }

namespace test {

std::size_t heap_allocations() { return heap_count; }

void* CountingResource::do_allocate(std::size_t bytes, std::size_t alignment) {
  ++allocations;
  bytes_in_use += bytes;
  peak_bytes = std::max(peak_bytes, bytes_in_use);
  return allocate_aligned(bytes, alignment);
}

void CountingResource::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
  bytes_in_use -= bytes;
  free_aligned(block);
}

std::optional<std::filesystem::path> data_path(std::string_view relative) {
  auto path = std::filesystem::path(THRONG_DATA_DIR) / relative;
  if (std::filesystem::exists(path)) {
    return path;
  }
  std::cout << "skipped: no public data at " << path << '\n';
  data_was_missing = true;
  return std::nullopt;
}

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.is_open(), "cannot open " << path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<throng::SimdLevel> simd_levels() {
  using enum throng::SimdLevel;
  std::vector levels{baseline, avx2, avx512};
  std::erase_if(levels, [](auto level) { return level > throng::supported_simd_level(); });
  return levels;
}

std::vector<throng::Context> contexts() {
  static throng::ThreadPool pool(3);
  static ReverseExecutor reverse;
  std::vector<throng::Context> all;
  for (const auto level : simd_levels()) {
    all.push_back({.simd = level});
  }
  all.push_back({.executor = pool});
  all.push_back({.executor = reverse});
  return all;
}

}  // namespace test

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && data_was_missing ? skipped : status;
}
