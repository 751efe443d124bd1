#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace throng::detail::targeting {

/// Calls `fn` with `first` plus the place of each set bit.
void for_each_bit(std::uint64_t bits, std::size_t first, const auto& fn) {
  for (; bits != 0; bits &= bits - 1) {
    fn(static_cast<std::uint32_t>(first) + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }
}

void for_each_bit(std::span<const std::uint64_t> words, const auto& fn) {
  for (std::size_t word = 0; word < words.size(); ++word) {
    for_each_bit(words[word], word * 64, fn);
  }
}

/// A table of bits that grows by rows. A row is written with `mark`, and ended by `keep` or
/// `intern`; a table is used with one of the two. Or it is given all its rows at once, to `set`.
template <class = void>
class BasicBitRows {
 public:
  explicit BasicBitRows(std::pmr::memory_resource* memory) : words_(memory), buckets_(memory) {}

  void reset(std::size_t columns, std::uint32_t rows = 0) {
    width_ = columns / 64 + 1;
    rows_ = rows;
    words_.assign(width_ * (rows + std::size_t{1}), 0);
    buckets_.assign(16, vacant);
  }

  [[nodiscard]] std::uint32_t size() const { return rows_; }
  [[nodiscard]] std::span<const std::uint64_t> operator[](std::uint32_t row) const {
    return std::span(words_).subspan(row * width_, width_);
  }
  [[nodiscard]] bool test(std::uint32_t row, std::size_t column) const {
    return ((words_[row * width_ + column / 64] >> (column % 64)) & 1U) != 0;
  }

  void set(std::size_t row, std::size_t column) {
    words_[row * width_ + column / 64] |= std::uint64_t{1} << (column % 64);
  }

  void mark(std::size_t column, bool set) {
    words_[rows_ * width_ + column / 64] |= std::uint64_t{set ? 1U : 0U} << (column % 64);
  }

  std::uint32_t keep() {
    words_.resize(words_.size() + width_);
    return rows_++;
  }

  /// The number of the row that equals the one being written, which is kept if it is the first.
  std::uint32_t intern() {
    std::uint32_t& bucket = bucket_of(rows_);
    if (bucket != vacant) {
      std::fill_n(&words_[rows_ * width_], width_, 0);
      return bucket;
    }
    bucket = keep();
    if (std::size_t{rows_} * 2 > buckets_.size()) {
      buckets_.assign(buckets_.size() * 2, vacant);
      for (std::uint32_t row = 0; row < rows_; ++row) {
        bucket_of(row) = row;
      }
    }
    return rows_ - 1;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  std::uint32_t& bucket_of(std::uint32_t row) {
    const auto bits = (*this)[row];
    std::uint64_t hash = 0;
    for (const std::uint64_t word : bits) {
      hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
    }
    const auto differs = [&](std::uint32_t other) {
      return std::mismatch(bits.begin(), bits.end(), (*this)[other].begin()).first != bits.end();
    };
    auto at = static_cast<std::size_t>(hash >> (64 - std::countr_zero(buckets_.size())));
    while (buckets_[at] != vacant && differs(buckets_[at])) {
      at = (at + 1) & (buckets_.size() - 1);
    }
    return buckets_[at];
  }

  std::pmr::vector<std::uint64_t> words_;
  std::pmr::vector<std::uint32_t> buckets_;
  std::size_t width_ = 1;
  std::uint32_t rows_ = 0;
};
using BitRows = BasicBitRows<>;

}  // namespace throng::detail::targeting
