#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>
#include "engine/scene.hpp"
#include "limits.hpp"

namespace {

/// Where a size or a count may be: all of the payload's start, and a sample of later small numbers.
std::vector<std::size_t> likely_sizes(const throng::Snapshot& snapshot) {
  constexpr std::size_t first = throng::detail::SnapshotHeader::stored_size;
  std::vector<std::size_t> places;
  std::vector<std::size_t> later;
  for (std::size_t at = first; at + 16 <= snapshot.size(); ++at) {
    std::uint32_t number = 0;
    std::memcpy(&number, &snapshot[at], sizeof number);
    if (at < first + 64) {
      places.push_back(at);
    } else if (number > 0 && number < 1024) {
      later.push_back(at);
    }
  }
  for (std::size_t at = 0; at < later.size(); at += later.size() / 40 + 1) {
    places.push_back(later[at]);
  }
  return places;
}

void claim_huge_sizes(const engine::Scene& scene) {
  test::CountingResource memory;
  void* self = scene.create({.memory = &memory});
  for (int number = 0; number < 5; ++number) {
    test::must(scene.step(self, number));
  }
  const throng::Snapshot honest = scene.save(self);
  const std::size_t honest_peak = memory.peak_bytes;
  for (const std::size_t at : likely_sizes(honest)) {
    // The largest of its type, one within most limits, and a grid's two sides.
    for (const std::uint64_t claim : {0x7FFFFFFFULL, 0xFFFFFFULL, 0x2000'0000'2000ULL}) {
      throng::Snapshot forged(honest);
      std::memcpy(&forged[at], &claim, claim > UINT32_MAX ? 8 : 4);
      test::reseal(forged);
      static_cast<void>(scene.restore(self, forged));
    }
  }
  CHECK(memory.peak_bytes < honest_peak + 16'000'000);
  scene.destroy(self);
}

}  // namespace

TEST_CASE("a small snapshot takes little memory, whatever sizes it claims") {
  for (const engine::Scene& scene : engine::scenes()) {
    CAPTURE(std::string(scene.name));
    if (!engine::is_large(scene)) {
      claim_huge_sizes(scene);
    }
  }
}
