#include "support/host.hpp"
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <throng/core/hash.hpp>

namespace {

std::atomic<std::size_t> heap_count{0};

/// malloc at any alignment. The start of the real block is kept just before the aligned one.
void* allocate_aligned(std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, alignof(std::max_align_t));
  auto* block = static_cast<std::byte*>(std::malloc(bytes + alignment));
  if (block == nullptr) {
    std::abort();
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

void reseal(std::span<std::byte> snapshot) {
  const std::uint64_t checksum = throng::hash_bytes(snapshot.first(snapshot.size() - 8));
  std::memcpy(snapshot.last(8).data(), &checksum, 8);
}

}  // namespace test
