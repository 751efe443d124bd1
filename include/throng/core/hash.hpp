#pragma once

// XXH64 with seed 0, written from Yann Collet's specification of the algorithm.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <throng/core/late.hpp>

namespace throng {

static_assert(std::endian::native == std::endian::little, "throng needs a little-endian target");

/// Hashes a stream of bytes. The digest does not depend on how the stream was cut.
template <class Use = void>
class BasicHasher {
 public:
  void write(std::span<const std::byte> bytes) {
    if (bytes.size() >= buffer_.size() - held_) [[unlikely]] {
      overflow(bytes);
    } else if (!bytes.empty()) {
      std::memcpy(&buffer_[held_], bytes.data(), bytes.size());
      held_ += bytes.size();
    }
  }

  [[nodiscard]] std::uint64_t digest() const {
    Lanes lanes = lanes_;
    const std::uint64_t length = absorbed_ + held_;
    Bytes rest = absorb(lanes, {buffer_.data(), held_});
    std::uint64_t hash = (length < stripe_size ? prime5 : merged(lanes)) + length;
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
  using Bytes = detail::Late<std::span<const std::byte>, Use>;
  using Lanes = std::array<std::uint64_t, 4>;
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

  /// Takes in whole stripes, and returns what is left.
  static Bytes absorb(Lanes& lanes, Bytes bytes) {
    auto [a, b, c, d] = lanes;
    for (; bytes.size() >= stripe_size; bytes = bytes.subspan(stripe_size)) {
      a = round(a, read<std::uint64_t>(bytes.data()));
      b = round(b, read<std::uint64_t>(&bytes[8]));
      c = round(c, read<std::uint64_t>(&bytes[16]));
      d = round(d, read<std::uint64_t>(&bytes[24]));
    }
    lanes = {a, b, c, d};
    return bytes;
  }

  /// Takes bytes that at least fill the buffer.
  void overflow(Bytes bytes) {
    const std::size_t room = buffer_.size() - held_;
    std::memcpy(&buffer_[held_], bytes.data(), room);
    absorb(lanes_, {buffer_.data(), buffer_.size()});
    const Bytes rest = absorb(lanes_, bytes.subspan(room));
    std::memcpy(buffer_.data(), rest.data(), rest.size());
    absorbed_ += held_ + bytes.size() - rest.size();
    held_ = rest.size();
  }

  static std::uint64_t merged(const Lanes& lanes) {
    std::uint64_t hash = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) +
                         std::rotl(lanes[3], 18);
    for (const std::uint64_t lane : lanes) {
      hash = (hash ^ round(0, lane)) * prime1 + prime4;
    }
    return hash;
  }

  Lanes lanes_{prime1 + prime2, prime2, 0, 0 - prime1};
  /// Several stripes long: reading words back just after smaller writes stalls the processor.
  std::array<std::byte, 8 * stripe_size> buffer_{};
  std::size_t held_ = 0;
  std::uint64_t absorbed_ = 0;
};
using Hasher = BasicHasher<>;

template <class Use = void>
[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::byte> bytes) {
  detail::Late<Hasher, Use> hasher;
  hasher.write(bytes);
  return hasher.digest();
}

}  // namespace throng
