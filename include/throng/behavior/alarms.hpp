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

namespace throng::detail {

/// One wake-up time for each agent, under two levels of lower bounds. Setting one takes constant
/// time, and finding those that are due reads only the cache lines that hold them.
class Alarms {
 public:
  explicit Alarms(std::pmr::memory_resource* memory)
      : times_(memory), lines_(memory), blocks_(memory) {}

  void cover(std::size_t extent) {
    const std::size_t blocks = (extent + fan * fan - 1) / (fan * fan);
    blocks_.resize(blocks, never);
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
    double earliest = never;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      if (blocks_[block] <= now) {
        blocks_[block] = ring_group(lines_, block, now, [&](std::size_t line) {
          return ring_group(times_, line, now, [&](std::size_t index) {
            awake.insert(static_cast<std::uint32_t>(index));
            return never;
          });
        });
      }
      earliest = (std::min)(earliest, blocks_[block]);
    }
    earliest_ = earliest;
  }

 private:
  static constexpr std::size_t fan = 8;

  /// Replaces each due time of a group by `ring_one(its index)`, and returns the group's least.
  static double ring_group(std::pmr::vector<double>& level, std::size_t group, double now,
                           const auto& ring_one) {
    double* const times = &level[group * fan];
    unsigned due = 0;
    for (unsigned at = 0; at < fan; ++at) {
      due |= (times[at] <= now ? 1U : 0U) << at;
    }
    for (; due != 0; due &= due - 1) {
      const auto at = static_cast<std::size_t>(std::countr_zero(due));
      times[at] = ring_one(group * fan + at);
    }
    const auto pair = [&](std::size_t at) { return (std::min)(times[at], times[at + 1]); };
    return (std::min)((std::min)(pair(0), pair(2)), (std::min)(pair(4), pair(6)));
  }

  std::pmr::vector<double> times_;
  std::pmr::vector<double> lines_;
  std::pmr::vector<double> blocks_;
  double earliest_ = never;
};

}  // namespace throng::detail
