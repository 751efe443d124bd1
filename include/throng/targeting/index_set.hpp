#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace throng::detail::targeting {

/// A few labels or activities out of any number. The first 64 are bits; the rest, a sorted list.
template <class = void>
class BasicIndexSet {
 public:
  explicit BasicIndexSet(std::pmr::memory_resource* memory) : high_(memory) {}

  [[nodiscard]] bool contains(std::uint32_t index) const {
    return index < 64 ? ((low_ >> index) & 1U) != 0
                      : std::binary_search(high_.begin(), high_.end(), index);
  }

  void set(std::uint32_t index, bool present) {
    if (contains(index) == present) {
      return;
    }
    if (index < 64) {
      low_ ^= std::uint64_t{1} << index;
    } else if (const auto at = std::lower_bound(high_.begin(), high_.end(), index); present) {
      high_.insert(at, index);
    } else {
      high_.erase(at);
    }
  }

  void clear() {
    low_ = 0;
    high_.clear();
  }

  void assign(const auto& names) {
    clear();
    for (const auto name : names) {
      set(name.index, true);
    }
  }

  [[nodiscard]] bool includes(const BasicIndexSet& other) const {
    return (other.low_ & ~low_) == 0 &&
           (other.high_.empty() ||
            std::includes(high_.begin(), high_.end(), other.high_.begin(), other.high_.end()));
  }

  [[nodiscard]] bool meets(const BasicIndexSet& other) const {
    return (low_ & other.low_) != 0 ||
           (!high_.empty() && std::any_of(high_.begin(), high_.end(), [&](std::uint32_t index) {
             return other.contains(index);
           }));
  }

  void for_each(const auto& fn) const {
    for (std::uint64_t bits = low_; bits != 0; bits &= bits - 1) {
      fn(static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
    std::for_each(high_.begin(), high_.end(), fn);
  }

  friend bool operator==(const BasicIndexSet&, const BasicIndexSet&) = default;
  void serialize(auto& archive) { archive(low_, high_); }

 private:
  std::uint64_t low_ = 0;
  std::pmr::vector<std::uint32_t> high_;
};
using IndexSet = BasicIndexSet<>;

}  // namespace throng::detail::targeting
