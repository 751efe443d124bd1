#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace throng::detail {

/// A set of dense indices, one bit each. It is walked in index order, whatever its history.
template <class = void>
class BasicBitSet {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  explicit BasicBitSet(std::pmr::memory_resource* memory) : words_(memory) {}

  /// Makes room for the indices below `extent`. `insert` does so too, when it must.
  void cover(std::size_t extent) {
    if (words_.size() * 64 < extent) {
      words_.resize((extent + 63) / 64);
    }
  }

  void insert(std::uint32_t index) {
    if (index / 64 >= words_.size()) [[unlikely]] {
      cover(std::size_t{index} + 1);
    }
    words_[index / 64] |= bit(index);
    touched_ = true;
  }

  /// Inserts `first + i` for each set bit i. They must be covered, and lie in one word.
  void insert_bits(std::size_t first, std::uint64_t bits) {
    words_[first / 64] |= bits << (first % 64);
    touched_ = true;
  }

  void erase(std::uint32_t index) {
    if (index / 64 < words_.size()) {
      words_[index / 64] &= ~bit(index);
    }
  }

  void set(std::uint32_t index, bool present) { present ? insert(index) : erase(index); }

  [[nodiscard]] bool contains(std::uint32_t index) const {
    return (word(index / 64) & bit(index)) != 0;
  }

  /// Takes constant time if nothing was inserted since `clear`.
  [[nodiscard]] bool empty() const { return next(0) == none; }

  void clear() {
    if (touched_) {
      std::fill(words_.begin(), words_.end(), 0);
    }
    touched_ = false;
  }

  /// The least member from `from` on, or `none`.
  [[nodiscard]] std::uint32_t next(std::uint32_t from) const {
    if (!touched_) {
      return none;
    }
    std::size_t at = from / 64;
    std::uint64_t bits = word(at) & ~(bit(from) - 1);
    while (bits == 0) {
      if (++at >= words_.size()) {
        return none;
      }
      bits = words_[at];
    }
    return lowest(at, bits);
  }

  /// `fn` may erase the member that it is given.
  void for_each(const auto& fn) const {
    for (std::size_t at = 0; touched_ && at < words_.size(); ++at) {
      for (std::uint64_t bits = words_[at]; bits != 0; bits &= bits - 1) {
        fn(lowest(at, bits));
      }
    }
  }

  /// Erases members in order and gives each to `fn`, while `go_on()`. True once the set is empty.
  /// No member may lie below `cursor`, which is kept for the next call.
  bool drain(std::uint32_t& cursor, const auto& go_on, const auto& fn) {
    for (std::size_t at = cursor / 64; touched_ && at < words_.size(); ++at) {
      for (std::uint64_t bits = words_[at]; bits != 0; bits &= bits - 1) {
        if (!go_on()) {
          words_[at] = bits;
          cursor = lowest(at, bits);
          return false;
        }
        fn(lowest(at, bits));
      }
      words_[at] = 0;
    }
    touched_ = false;
    cursor = 0;
    return true;
  }

  void unite(const BasicBitSet& other) {
    cover(other.words_.size() * 64);
    for (std::size_t at = 0; other.touched_ && at < other.words_.size(); ++at) {
      words_[at] |= other.words_[at];
    }
    touched_ |= other.touched_;
  }

  /// One more than the greatest member.
  [[nodiscard]] std::size_t extent() const {
    std::size_t used = words_.size();
    while (used > 0 && words_[used - 1] == 0) {
      --used;
    }
    return used == 0 ? 0 : used * 64 - static_cast<std::size_t>(std::countl_zero(words_[used - 1]));
  }

  /// Equal sets are stored alike, whatever room they have.
  template <class Archive>
  void serialize(Archive& archive) {
    if constexpr (Archive::loading) {
      archive(words_);
      touched_ = true;
    } else {
      const std::uint64_t used = (extent() + 63) / 64;
      archive(used);
      for (std::size_t at = 0; at < used; ++at) {
        archive(words_[at]);
      }
    }
  }

 private:
  static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << (index % 64); }
  static std::uint32_t lowest(std::size_t at, std::uint64_t bits) {
    return static_cast<std::uint32_t>(at * 64) + static_cast<std::uint32_t>(std::countr_zero(bits));
  }
  [[nodiscard]] std::uint64_t word(std::size_t at) const {
    return at < words_.size() ? words_[at] : 0;
  }

  std::pmr::vector<std::uint64_t> words_;
  bool touched_ = false;
};
using BitSet = BasicBitSet<>;

}  // namespace throng::detail
