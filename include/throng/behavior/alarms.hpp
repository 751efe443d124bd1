#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/behavior/turn.hpp>
#include <throng/core/bit_set.hpp>
#include <throng/core/context.hpp>
#include <throng/core/simd.hpp>

namespace throng::detail {

/// One wake-up time for each agent, under two levels of lower bounds. Setting one takes constant
/// time, and finding those that are due reads only the cache lines that hold them.
template <class = void>
class BasicAlarms {
 public:
  explicit BasicAlarms(const Context& context)
      : times_(context.memory),
        lines_(context.memory),
        blocks_(context.memory),
        simd_(context.simd) {}

  void cover(std::size_t extent) {
    const std::size_t blocks = (extent + fan * fan - 1) / (fan * fan);
    blocks_.resize((blocks / blocks_at_once + 1) * blocks_at_once, never);
    lines_.resize(blocks * fan, never);
    times_.resize(blocks * fan * fan, never);
  }

  [[nodiscard]] double operator[](std::uint32_t index) const { return times_[index]; }

  void set(std::uint32_t index, double time) {
    times_[index] = time;
    if (time < never) {
      lines_[index / fan] = (std::min)(lines_[index / fan], time);
      blocks_[index / fan / fan] = (std::min)(blocks_[index / fan / fan], time);
      earliest_ = (std::min)(earliest_, time);
    }
  }

  /// Turns off the alarms that are due, and adds their agents to `awake`.
  void ring(double now, BitSet& awake) {
    if (now < earliest_) {
      return;
    }
    earliest_ = simd::dispatch(simd_, [&]<class Isa>(Isa) THRONG_KERNEL {
      using Times = simd::Pack<double, Isa>;
      Times earliest(never);
      for (std::size_t first = 0; first < blocks_.size(); first += blocks_at_once) {
        ring_blocks<Times>(first, now, awake);
        for (std::size_t at = 0; at < blocks_at_once; at += Times::size) {
          earliest = minimum(earliest, Times::load(&blocks_[first + at]));
        }
      }
      return earliest.least();
    });
  }

 private:
  static constexpr std::size_t fan = 8;
  static constexpr std::size_t blocks_at_once = 64;

  /// Goes level by level through masks, since a branch on each time could not be predicted.
  template <class Times>
  THRONG_KERNEL void ring_blocks(std::size_t first, double now, BitSet& awake) {
    const std::uint64_t blocks = due<Times>(&blocks_[first], blocks_at_once, now);
    std::array<std::uint64_t, fan> lines{};
    for (std::uint64_t left = blocks; left != 0; left &= left - 1) {
      const std::size_t block = lowest(left);
      lines[block / fan] |= due<Times>(&lines_[(first + block) * fan], fan, now)
                            << (block % fan * fan);
    }
    for (std::size_t word = 0; word < fan; ++word) {
      for (std::uint64_t left = lines[word]; left != 0; left &= left - 1) {
        const std::size_t line = first * fan + word * 64 + lowest(left);
        awake.insert_bits(line * fan, due<Times>(&times_[line * fan], fan, now));
        lines_[line] = clear_due<Times>(&times_[line * fan], now);
      }
    }
    for (std::uint64_t left = blocks; left != 0; left &= left - 1) {
      const std::size_t block = first + lowest(left);
      blocks_[block] = clear_due<Times>(&lines_[block * fan], now);
    }
  }

  template <class Times>
  THRONG_KERNEL static std::uint64_t due(const double* times, std::size_t count, double now) {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < count; at += Times::size) {
      bits |= std::uint64_t{(Times::load(times + at) <= Times(now)).bits()} << at;
    }
    return bits;
  }

  /// Returns the least time that is left in the group.
  template <class Times>
  THRONG_KERNEL static double clear_due(double* times, double now) {
    Times least(never);
    for (std::size_t at = 0; at < fan; at += Times::size) {
      const Times set = Times::load(times + at);
      const Times left = select(set <= Times(now), Times(never), set);
      left.store(times + at);
      least = minimum(least, left);
    }
    return least.least();
  }

  static std::size_t lowest(std::uint64_t bits) {
    return static_cast<std::size_t>(std::countr_zero(bits));
  }

  std::pmr::vector<double> times_;
  std::pmr::vector<double> lines_;
  std::pmr::vector<double> blocks_;
  double earliest_ = never;
  SimdLevel simd_;
};
using Alarms = BasicAlarms<>;

}  // namespace throng::detail
