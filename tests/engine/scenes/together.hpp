#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <throng/core/snapshot.hpp>

namespace engine {

/// An engine's save file: the snapshots of several objects, which it borrows.
template <throng::Restorable... Objects>
class Together {
 public:
  explicit Together(Objects&... objects) : objects_(objects...) {}

  [[nodiscard]] throng::Snapshot save() const {
    const auto save_each = [](const auto&... object) { return Parts{object.save()...}; };
    return throng::save_snapshot(format, std::apply(save_each, objects_));
  }

  [[nodiscard]] std::uint64_t state_hash() const {
    const auto hash_each = [](const auto&... object) { return std::array{object.state_hash()...}; };
    return throng::hash_state(format, std::apply(hash_each, objects_));
  }

  throng::Result<> restore(std::span<const std::byte> bytes) {
    Parts parts;
    throng::Result<> outcome = throng::load_snapshot(format, bytes, parts);
    std::size_t next = 0;
    const auto restore_each = [&](auto&... object) {
      ((outcome = outcome ? object.restore(parts[next++]) : outcome), ...);
    };
    std::apply(restore_each, objects_);
    return outcome;
  }

 private:
  using Parts = std::array<throng::Snapshot, sizeof...(Objects)>;
  static constexpr throng::SnapshotFormat format{.kind = "together"};

  std::tuple<Objects&...> objects_;
};

}  // namespace engine
