#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <throng/core/hash.hpp>
#include <throng/core/late.hpp>

namespace throng::detail {

/// Numbers names from 0, in the order in which they are first seen.
template <class Use = void>
class BasicNameTable {
 public:
  explicit BasicNameTable(std::pmr::memory_resource* memory) : names_(memory), buckets_(memory) {}

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }
  /// Valid until the next new name.
  [[nodiscard]] std::string_view operator[](std::uint32_t number) const { return names_[number]; }

  [[nodiscard]] Late<std::optional<std::uint32_t>, Use> find(std::string_view name) const {
    const std::uint32_t number = buckets_.empty() ? vacant : buckets_[bucket_of(name)];
    if (number == vacant) {
      return {};
    }
    return number;
  }

  std::uint32_t intern(std::string_view name) {
    if (const auto known = find(name)) {
      return *known;
    }
    names_.emplace_back(name);
    if (names_.size() * 2 > buckets_.size()) {
      rehash();
    } else {
      buckets_[bucket_of(names_.back())] = size() - 1;
    }
    return size() - 1;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(names_);
    if constexpr (Archive::loading) {
      archive.require(rehash(), "it holds a name twice");
    }
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  [[nodiscard]] std::size_t bucket_of(Late<std::string_view, Use> name) const {
    const std::size_t mask = buckets_.size() - 1;
    auto at = static_cast<std::size_t>(hash_bytes(std::as_bytes(std::span(name))) & mask);
    while (buckets_[at] != vacant && names_[buckets_[at]] != name) {
      at = (at + 1) & mask;
    }
    return at;
  }

  /// Returns whether the names all differ.
  bool rehash() {
    buckets_.assign(std::bit_ceil(names_.size() * 4), vacant);
    bool distinct = true;
    for (std::uint32_t number = 0; number < size(); ++number) {
      std::uint32_t& bucket = buckets_[bucket_of(names_[number])];
      distinct &= bucket == vacant;
      bucket = number;
    }
    return distinct;
  }

  LateVector<std::pmr::string, Use> names_;
  LateVector<std::uint32_t, Use> buckets_;
};
using NameTable = BasicNameTable<>;

}  // namespace throng::detail
