// A libFuzzer target for each reader. THRONG_FUZZ names one: "matrix", "map", "scen", or
// an engine scene, whose snapshots are then given a valid checksum, restored and stepped.

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <throng/diffusion/moving_ai.hpp>
#include <throng/interaction/matrix_file.hpp>
#include "engine/scene.hpp"
#include "support/host.hpp"

namespace {

throng::Snapshot sealed(std::span<const std::byte> bytes) {
  constexpr std::size_t header = throng::detail::SnapshotHeader::stored_size;
  throng::Snapshot snapshot(bytes.begin(), bytes.end());
  if (snapshot.size() >= header + 8) {
    const std::uint64_t payload = snapshot.size() - header - 8;
    std::memcpy(&snapshot[header - 8], &payload, 8);
    test::reseal(snapshot);
  }
  return snapshot;
}

void restore_and_step(const engine::Scene& scene, std::span<const std::byte> snapshot) {
  void* self = scene.create({});
  const std::uint64_t before = scene.hash(self);
  if (scene.restore(self, snapshot)) {
    for (int number = 0; number < 3 && scene.step(self, number); ++number) {
    }
  } else if (scene.hash(self) != before) {
    std::abort();
  }
  scene.destroy(self);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string_view reader =
      std::getenv("THRONG_FUZZ") != nullptr ? std::getenv("THRONG_FUZZ") : "matrix";
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto bytes = std::as_bytes(std::span(data, size));
  if (reader == "matrix") {
    static_cast<void>(throng::parse_matrix(text));
  } else if (reader == "map") {
    static_cast<void>(throng::read_map(text));
  } else if (reader == "scen") {
    static_cast<void>(throng::read_scenarios(text, {49, 49}));
  }
  for (const engine::Scene& scene : engine::scenes()) {
    if (reader == scene.name) {
      restore_and_step(scene, sealed(bytes));
    }
  }
  return 0;
}
