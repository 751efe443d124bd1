#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>
#include <throng/core/snapshot.hpp>

namespace engine {

/// The engine's own arrays. An entity's index is the handle that the library is given.
template <class Id, class Point>
struct Entities {
  static constexpr throng::SnapshotFormat format{.kind = "entities"};

  std::vector<Id> ids;
  std::vector<Point> positions;

  explicit Entities(std::size_t count) : ids(count), positions(count) {}

  void serialize(auto& archive) { archive(ids, positions); }
  [[nodiscard]] throng::Snapshot save() const { return throng::save_snapshot(format, *this); }
  [[nodiscard]] std::uint64_t state_hash() const { return throng::hash_state(format, *this); }
  throng::Result<> restore(std::span<const std::byte> bytes) {
    return throng::load_snapshot(format, bytes, *this);
  }
};

}  // namespace engine
