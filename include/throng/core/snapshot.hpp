#pragma once

// A snapshot is, in little-endian order:
//   "THRONG\r\n"   kind (16 bytes, zero padded)   version (u32)   payload size (u64)
//   payload        XXH64 of everything before it (u64)

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>
#include <throng/core/archive.hpp>
#include <throng/core/assert.hpp>
#include <throng/core/hash.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>

namespace throng {

using Snapshot = std::pmr::vector<std::byte>;

/// Says what a snapshot holds. Raise the version whenever the stored fields change.
struct SnapshotFormat {
  std::string_view kind;  ///< At most 16 characters count.
  std::uint32_t version = 1;
};

/// What every stateful object offers. A failed `restore` leaves the object as it was.
template <class T>
concept Restorable = requires(T& object, const T& viewed, std::span<const std::byte> bytes) {
  { viewed.save() } -> std::same_as<Snapshot>;
  { object.restore(bytes).ok() } -> std::same_as<bool>;
  { viewed.state_hash() } -> std::same_as<std::uint64_t>;
};

namespace detail {

struct SnapshotHeader {
  using Magic = std::array<char, 8>;
  static constexpr Magic expected_magic{'T', 'H', 'R', 'O', 'N', 'G', '\r', '\n'};
  static constexpr std::size_t stored_size = 36;

  Magic magic = expected_magic;
  std::array<char, 16> kind{};
  std::uint32_t version = 0;
  std::uint64_t payload_size = 0;

  explicit SnapshotHeader(SnapshotFormat format) : version(format.version) {
    format.kind.copy(kind.data(), kind.size());
  }

  [[nodiscard]] std::string_view kind_name() const {
    const std::string_view padded(kind.data(), kind.size());
    return padded.substr(0, padded.find('\0'));
  }

  void serialize(auto& archive) { archive(magic, kind, version, payload_size); }
};

/// Counts the bytes that it is given, and copies those that fit in its room.
template <class = void>
struct BasicSnapshotSink {
  std::span<std::byte> room{};
  std::size_t size = 0;

  void write(std::span<const std::byte> more) {
    if (!more.empty() && more.size() <= room.size()) {
      std::memcpy(room.data(), more.data(), more.size());
      room = room.subspan(more.size());
    }
    size += more.size();
  }
};
using SnapshotSink = BasicSnapshotSink<>;

/// Checks everything around the payload, and returns a reader over it.
template <class Use = void>
Result<Late<Reader, Use>> open_snapshot(SnapshotFormat format, std::span<const std::byte> bytes) {
  const SnapshotHeader wanted(format);
  SnapshotHeader found(format);
  Late<Reader, Use> envelope(bytes, 0);
  envelope(found);
  if (found.magic != wanted.magic) {
    return Error{ErrorCode::malformed, "these bytes are not a throng snapshot"};
  }
  std::uint64_t checksum = 0;
  const auto rest = envelope.unread();
  if (!envelope.ok() || rest.size() < sizeof checksum ||
      rest.size() - sizeof checksum < found.payload_size) {
    return Error{ErrorCode::malformed, "the snapshot is cut short, at ", bytes.size(), " bytes"};
  }
  if (rest.size() - sizeof checksum > found.payload_size) {
    return Error{ErrorCode::malformed, "other bytes follow the snapshot"};
  }
  Reader(bytes.last(sizeof checksum), 0)(checksum);
  if (checksum != hash_bytes(bytes.first(bytes.size() - sizeof checksum))) {
    return Error{ErrorCode::malformed, "the snapshot is corrupt: its checksum does not match"};
  }
  if (found.kind != wanted.kind) {
    return Error{ErrorCode::malformed, "the snapshot is of kind '", found.kind_name(),
                 "', not '",           wanted.kind_name(),          "'"};
  }
  if (found.version > wanted.version) {
    return Error{ErrorCode::malformed, "the snapshot is of a newer version, ", found.version,
                 "; this program reads up to ", wanted.version};
  }
  return Reader(rest.first(rest.size() - sizeof checksum), found.version);
}

}  // namespace detail

template <class State>
[[nodiscard]] Snapshot save_snapshot(
    SnapshotFormat format, const State& state,
    std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
  // A first pass only counts, so that the snapshot is allocated once.
  using Sink = detail::Late<detail::SnapshotSink, State>;
  Sink count;
  Writer{count, format.version}(state);
  detail::SnapshotHeader header(format);
  header.payload_size = count.size;
  const std::size_t checked = detail::SnapshotHeader::stored_size + count.size;
  detail::Late<Snapshot, State> bytes(checked + sizeof(std::uint64_t), memory);
  Sink sink{bytes};
  Writer writer(sink, format.version);
  writer(header, state);
  THRONG_ASSERT(sink.size == checked && "a serialize function wrote differently the second time");
  writer(hash_bytes({bytes.data(), checked}));
  return bytes;
}

/// Reads a snapshot of this format's version or an older one. On failure `scratch` may be half
/// written: load into a fresh state, and move it into place once this succeeds.
template <class State>
Result<> load_snapshot(SnapshotFormat format, std::span<const std::byte> bytes, State& scratch) {
  auto reader = detail::open_snapshot(format, bytes);
  THRONG_TRY(reader);
  (*reader)(scratch);
  if (!reader->require(reader->unread().empty(), "it holds more than this program reads")) {
    return reader->outcome().error().at("snapshot of kind '", format.kind, "'");
  }
  return {};
}

/// The XXH64 of the payload that `save_snapshot` would write. It allocates nothing.
template <class State>
[[nodiscard]] std::uint64_t hash_state(SnapshotFormat format, const State& state) {
  detail::Late<Hasher, State> hasher;
  Writer{hasher, format.version}(state);
  return hasher.digest();
}

}  // namespace throng
