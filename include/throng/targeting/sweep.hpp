#pragma once

#include <cstddef>
#include <cstdint>
#include <throng/core/bit_set.hpp>
#include <throng/core/budget.hpp>

namespace throng::detail::targeting {

/// A loop that stops when the budget does, and goes on from there when it is called again. Each
/// form returns true once it has ended, and is then ready for another loop.
class Sweep {
 public:
  bool over(std::size_t count, Meter& meter, std::uint64_t units, const auto& fn) {
    for (; next_ < count; ++next_) {
      if (!meter.allow(units)) {
        return false;
      }
      fn(next_);
    }
    next_ = 0;
    return true;
  }

  /// `fn` may change the set.
  bool over(const BitSet& set, Meter& meter, std::uint64_t units, const auto& fn) {
    for (next_ = set.next(next_); next_ != BitSet::none; next_ = set.next(next_ + 1)) {
      if (!meter.allow(units)) {
        return false;
      }
      fn(next_);
    }
    next_ = 0;
    return true;
  }

  void rewind() { next_ = 0; }

 private:
  std::uint32_t next_ = 0;
};

}  // namespace throng::detail::targeting
