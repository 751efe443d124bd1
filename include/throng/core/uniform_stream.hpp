#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <utility>

namespace throng {

/// A counter-based stream: draw number n is a pure function of (seed, step, agent, purpose, n), so
/// it does not matter which thread draws, or who drew first. Streams are cheap enough to make one
/// for each agent in each step. The generator is SplitMix64 (Steele, Lea and Flood, 2014), started
/// at a hash of the four keys.
class UniformStream {
 public:
  constexpr explicit UniformStream(std::uint64_t seed = 0, std::uint64_t step = 0,
                                   std::uint64_t agent = 0, std::uint64_t purpose = 0)
      : counter_(absorb(absorb(absorb(absorb(0, seed), step), purpose), agent)) {}

  /// Another stream, independent of this one and of its forks by other keys. It costs one hash,
  /// where the constructor costs four.
  [[nodiscard]] constexpr UniformStream fork(std::uint64_t key) const {
    UniformStream child = *this;
    child.counter_ = absorb(counter_ ^ 0xD1B54A32D192ED03, key);
    return child;
  }

  /// Jumps over that many calls of `bits`.
  constexpr void skip(std::uint64_t draws) { counter_ += draws * gamma; }

  constexpr std::uint64_t bits() { return mix(counter_ += gamma); }

  /// Uniform in [0, 1).
  template <std::floating_point T = double>
  constexpr T uniform() {
    constexpr unsigned digits = sizeof(T) == 4 ? 24 : 53;
    constexpr T unit = T{1} / static_cast<T>(std::uint64_t{1} << digits);
    return static_cast<T>(static_cast<std::int64_t>(bits() >> (64 - digits))) * unit;
  }

  /// Uniform from `low` up to, but never at, `high`; `low` if they are equal.
  template <std::floating_point T>
  constexpr T uniform(T low, T high) {
    const T offset = (high - low) * uniform<T>();
    const T value = low + offset;
    return value == high ? low : value;
  }

  /// Exactly uniform in [0, bound), by Lemire's method; 0 if the bound is not positive.
  template <std::integral Int>
  constexpr Int below(Int bound) {
    const auto range = static_cast<std::uint64_t>(bound > 0 ? bound : 1);
    if (range > UINT32_MAX) [[unlikely]] {
      return static_cast<Int>(up_to(range - 1));
    }
    return static_cast<Int>(scale(bits() >> 32U, range));
  }

  /// Exactly uniform from `low` to `high`, both included; `low` if `high` is below it.
  template <std::integral Int>
  constexpr Int between(Int low, Int high) {
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t span = high > low ? static_cast<std::uint64_t>(high) - first : 0;
    return static_cast<Int>(first + (span < UINT32_MAX ? below(span + 1) : up_to(span)));
  }

  constexpr bool chance(double probability) { return uniform() < probability; }

  /// Fisher and Yates's shuffle of anything with `size` and `[]`, with two swaps for each draw.
  template <class Items>
    requires requires(Items& items) { items[std::size(items)]; }
  constexpr void shuffle(Items&& items) {
    using Index = decltype(std::size(items));
    auto left = static_cast<std::uint64_t>(std::size(items));
    const auto trade = [&](std::uint64_t a, std::uint64_t b) {
      using std::swap;
      swap(items[static_cast<Index>(a)], items[static_cast<Index>(b)]);
    };
    for (; left > UINT32_MAX; --left) {
      trade(left - 1, below(left));
    }
    for (; left > 1; left -= 2) {
      const std::uint64_t draw = bits();
      trade(left - 1, scale(draw >> 32U, left));
      trade(left - 2, scale(draw & UINT32_MAX, left - 1));
    }
  }

  friend constexpr bool operator==(const UniformStream&, const UniformStream&) = default;
  void serialize(auto& archive) { archive(counter_); }

 private:
  static constexpr std::uint64_t gamma = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t word) {
    word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9;
    word = (word ^ (word >> 27U)) * 0x94D049BB133111EB;
    return word ^ (word >> 31U);
  }

  static constexpr std::uint64_t absorb(std::uint64_t hash, std::uint64_t key) {
    return mix(hash + (key + 1) * gamma);
  }

  /// Turns 32 random bits into a number below a 32-bit `range`. It seldom needs another draw.
  constexpr std::uint64_t scale(std::uint64_t half, std::uint64_t range) {
    std::uint64_t scaled = half * range;
    if (static_cast<std::uint32_t>(scaled) < static_cast<std::uint32_t>(range)) [[unlikely]] {
      while ((scaled & UINT32_MAX) < (std::uint64_t{1} << 32U) % range) {
        scaled = (bits() >> 32U) * range;
      }
    }
    return scaled >> 32U;
  }

  constexpr std::uint64_t up_to(std::uint64_t last) {
    while (true) {
      if (const std::uint64_t draw = bits() >> std::countl_zero(last); draw <= last) {
        return draw;
      }
    }
  }

  std::uint64_t counter_;
};

}  // namespace throng
