// Saving, hashing and loading a million small records, and as many bytes of plain numbers.

#include <cstdint>
#include <string>
#include <vector>
#include <throng/core/snapshot.hpp>
#include "common/bench.hpp"

namespace {

struct Record {
  float x = 1;
  float y = 2;
  std::uint32_t id = 3;
  bool alive = true;
  std::uint8_t kind = 4;
  void serialize(auto& archive) { archive(x, y, id, alive, kind); }
};

template <class Element>
void add_state(const std::string& name, std::size_t count) {
  using State = std::vector<Element>;
  static constexpr throng::SnapshotFormat format{"bench"};
  const auto add = [&](const std::string& verb, auto job) {
    bench::add("core/" + verb + " " + name, "throng", [=](benchmark::State& state) {
      const State elements(count);
      const throng::Snapshot bytes = throng::save_snapshot(format, elements);
      for (auto _ : state) {
        benchmark::DoNotOptimize(job(elements, bytes));
      }
    });
  };
  add("save", [](const State& elements, auto&) { return throng::save_snapshot(format, elements); });
  add("hash", [](const State& elements, auto&) { return throng::hash_state(format, elements); });
  add("load", [](auto&, const throng::Snapshot& bytes) {
    State loaded;
    throng::load_snapshot(format, bytes, loaded).value();
    return loaded;
  });
}

const bench::Cases snapshot_cases([] {
  add_state<Record>("records", 1'000'000);
  add_state<float>("floats", 3'500'000);
});

}  // namespace
