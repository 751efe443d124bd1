#pragma once

// XXH64 with seed 0, written from Yann Collet's specification of the algorithm.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace throng {

static_assert(std::endian::native == std::endian::little, "throng needs a little-endian target");

/// Hashes a stream of bytes. The digest does not depend on how the stream was cut.
class Hasher {
 public:
  void write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const auto held = static_cast<std::size_t>(length_ % stripe_size);
      const std::size_t taken = (std::min)(stripe_size - held, bytes.size());
      if (taken == stripe_size) {
        absorb(bytes.data());
      } else {
        std::memcpy(&stripe_[held], bytes.data(), taken);
        if (held + taken == stripe_size) {
          absorb(stripe_.data());
        }
      }
      length_ += taken;
      bytes = bytes.subspan(taken);
    }
  }

  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t hash = (length_ < stripe_size ? prime5 : merged_lanes()) + length_;
    auto rest = std::span(stripe_).first(static_cast<std::size_t>(length_ % stripe_size));
    for (; rest.size() >= 8; rest = rest.subspan(8)) {
      hash = std::rotl(hash ^ round(0, read<std::uint64_t>(rest.data())), 27) * prime1 + prime4;
    }
    for (; rest.size() >= 4; rest = rest.subspan(4)) {
      hash = std::rotl(hash ^ (read<std::uint32_t>(rest.data()) * prime1), 23) * prime2 + prime3;
    }
    for (const std::byte byte : rest) {
      hash = std::rotl(hash ^ (std::to_integer<std::uint64_t>(byte) * prime5), 11) * prime1;
    }
    hash = (hash ^ (hash >> 33U)) * prime2;
    hash = (hash ^ (hash >> 29U)) * prime3;
    return hash ^ (hash >> 32U);
  }

 private:
  static constexpr std::size_t stripe_size = 32;
  static constexpr std::uint64_t prime1 = 0x9E3779B185EBCA87;
  static constexpr std::uint64_t prime2 = 0xC2B2AE3D27D4EB4F;
  static constexpr std::uint64_t prime3 = 0x165667B19E3779F9;
  static constexpr std::uint64_t prime4 = 0x85EBCA77C2B2AE63;
  static constexpr std::uint64_t prime5 = 0x27D4EB2F165667C5;

  template <class Word>
  static Word read(const std::byte* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  static std::uint64_t round(std::uint64_t lane, std::uint64_t word) {
    return std::rotl(lane + word * prime2, 31) * prime1;
  }

  void absorb(const std::byte* stripe) {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      lanes_[lane] = round(lanes_[lane], read<std::uint64_t>(stripe + 8 * lane));
    }
  }

  [[nodiscard]] std::uint64_t merged_lanes() const {
    std::uint64_t hash = std::rotl(lanes_[0], 1) + std::rotl(lanes_[1], 7) +
                         std::rotl(lanes_[2], 12) + std::rotl(lanes_[3], 18);
    for (const std::uint64_t lane : lanes_) {
      hash = (hash ^ round(0, lane)) * prime1 + prime4;
    }
    return hash;
  }

  std::array<std::uint64_t, 4> lanes_{prime1 + prime2, prime2, 0, 0 - prime1};
  std::array<std::byte, stripe_size> stripe_{};
  std::uint64_t length_ = 0;
};

[[nodiscard]] inline std::uint64_t hash_bytes(std::span<const std::byte> bytes) {
  Hasher hasher;
  hasher.write(bytes);
  return hasher.digest();
}

}  // namespace throng
