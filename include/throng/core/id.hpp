#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>
#include <throng/core/assert.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>

namespace throng {

/// Names one object for as long as it lives, and nothing after that. `Tag` keeps the ids of
/// different kinds apart. A default id names nothing.
template <class Tag>
struct Id {
  std::uint32_t index = 0;       ///< Dense and reused: fit to index arrays with.
  std::uint32_t generation = 0;  ///< Odd in every id that was handed out.

  explicit constexpr operator bool() const { return generation != 0; }
  friend constexpr auto operator<=>(const Id&, const Id&) = default;

  /// The id as one number, for a host's tables and scripts.
  [[nodiscard]] constexpr std::uint64_t bits() const {
    return (std::uint64_t{generation} << 32U) | index;
  }
  [[nodiscard]] static constexpr Id from_bits(std::uint64_t bits) {
    return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)};
  }

  void serialize(auto& archive) { archive(index, generation); }
};

/// Hands out ids and knows which are alive. An index whose generations run out is retired, so no
/// id is ever handed out twice.
template <class Tag>
class IdPool {
 public:
  explicit IdPool(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : generations_(memory), free_(memory) {}

  /// A copy uses the same resource, which a `pmr` container's copy does not.
  IdPool(const IdPool& other) : IdPool(other.generations_.get_allocator().resource()) {
    reserve(other.extent());
    *this = other;
  }
  IdPool(IdPool&&) noexcept = default;
  IdPool& operator=(const IdPool&) = default;
  IdPool& operator=(IdPool&&) = default;  // NOLINT(performance-noexcept-move-constructor): may copy

  void reserve(std::size_t count) {
    generations_.reserve(count);
    free_.reserve(generations_.capacity());
  }

  [[nodiscard]] Id<Tag> create() {
    if (free_.empty()) {
      THRONG_ASSERT(generations_.size() < UINT32_MAX);
      generations_.push_back(0);
      free_.reserve(generations_.capacity());  // so that destroy() never allocates
      free_.push_back(static_cast<std::uint32_t>(generations_.size() - 1));
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    ++size_;
    return {index, ++generations_[index]};
  }

  /// Returns false, and does nothing, if the id was not alive.
  bool destroy(Id<Tag> id) {
    if (!alive(id)) {
      return false;
    }
    --size_;
    if (++generations_[id.index] != 0) {
      free_.push_back(id.index);
    }
    return true;
  }

  [[nodiscard]] bool alive(Id<Tag> id) const {
    return id.index < generations_.size() && generations_[id.index] == id.generation &&
           in_use(id.generation);
  }

  /// Fails with `stale_id` unless the id is alive. `noun` says what it should name: "agent".
  Result<> require(Id<Tag> id, std::string_view noun) const {
    if (alive(id)) [[likely]] {
      return {};
    }
    return Error{ErrorCode::stale_id,
                 noun,
                 " ",
                 id.index,
                 " of generation ",
                 id.generation,
                 " was removed or never existed"};
  }

  /// The living id with this index, or a default id.
  [[nodiscard]] Id<Tag> at(std::size_t index) const {
    if (index >= generations_.size() || !in_use(generations_[index])) {
      return {};
    }
    return {static_cast<std::uint32_t>(index), generations_[index]};
  }

  /// The generation of the living id with this index, which must be one.
  [[nodiscard]] const std::uint32_t& generation_at(std::size_t index) const {
    return generations_[index];
  }

  /// How many ids are alive.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// One more than the largest index handed out: the length of an array indexed by id.
  [[nodiscard]] std::size_t extent() const { return generations_.size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(generations_, free_);
    if constexpr (Archive::loading) {
      archive.require(adopt_loaded(), "its free ids are in use, repeated or out of range");
    }
  }

 private:
  static constexpr bool in_use(std::uint32_t generation) { return generation % 2 == 1; }

  bool adopt_loaded() {
    free_.reserve(generations_.capacity());
    detail::LateVector<bool, Tag> taken(generations_.size(), false, generations_.get_allocator());
    size_ = 0;
    for (std::size_t index = 0; index < generations_.size(); ++index) {
      taken[index] = in_use(generations_[index]);
      size_ += taken[index] ? 1U : 0U;
    }
    for (const std::uint32_t index : free_) {
      if (index >= taken.size() || taken[index]) {
        return false;
      }
      taken[index] = true;
    }
    return true;
  }

  detail::LateVector<std::uint32_t, Tag> generations_;
  detail::LateVector<std::uint32_t, Tag> free_;
  std::size_t size_ = 0;
};

}  // namespace throng
