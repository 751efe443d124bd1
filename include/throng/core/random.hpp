#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <utility>
#include <throng/core/math.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>

namespace throng {

/// A counter-based stream: draw number n is a pure function of (seed, step, agent, purpose, n), so
/// it does not matter which thread draws, or who drew first. Streams are cheap enough to make one
/// for each agent in each step. The generator is SplitMix64 (Steele, Lea and Flood, 2014), started
/// at a hash of the four keys.
class Random {
 public:
  constexpr explicit Random(std::uint64_t seed = 0, std::uint64_t step = 0, std::uint64_t agent = 0,
                            std::uint64_t purpose = 0)
      : counter_(absorb(absorb(absorb(absorb(0, seed), step), purpose), agent)) {}

  /// Another stream, independent of this one and of its forks by other keys. It costs one hash,
  /// where the constructor costs four.
  [[nodiscard]] constexpr Random fork(std::uint64_t key) const {
    Random child = *this;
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

  /// By Marsaglia's polar method.
  double normal(double mean = 0, double deviation = 1) {
    while (true) {
      const double x = uniform(-1.0, 1.0);
      const double y = uniform(-1.0, 1.0);
      if (const double square = x * x + y * y; square != 0 && square < 1) {
        return mean + deviation * (x * std::sqrt(-2 * math::log(square) / square));
      }
    }
  }

  /// The wait until the next event, when they come at `rate` for each unit of time.
  double exponential(double rate = 1) { return (0 - math::log(1 - uniform())) / rate; }

  /// The number of events when `mean` are expected, from 0 to 1e12.
  Result<std::int64_t> poisson(double mean) {
    if (!(mean >= 0) || mean > 1e12) {
      return Error{ErrorCode::invalid_argument, "a Poisson mean must be from 0 to 1e12, not ",
                   mean};
    }
    return mean < 10 ? poisson_by_products(mean) : poisson_by_rejection(mean);
  }

  /// An index drawn in proportion to its weight; uniformly if all the weights are zero.
  template <class Weights>
    requires std::convertible_to<decltype(std::declval<const Weights&>()[0]), double>
  Result<std::size_t> weighted(const Weights& weights) {
    const auto count = static_cast<std::size_t>(std::size(weights));
    const auto weight_at = [&](std::size_t index) {
      return static_cast<double>(weights[static_cast<decltype(std::size(weights))>(index)]);
    };
    double total = 0;
    std::size_t last_positive = 0;
    for (std::size_t index = 0; index < count; ++index) {
      total += weight_at(index);
      if (weight_at(index) < 0 || !std::isfinite(total)) {
        return Error{ErrorCode::invalid_argument,
                     "weight ",
                     index,
                     " is ",
                     weight_at(index),
                     ": weights must not be negative, and their sum must be finite"};
      }
      last_positive = weight_at(index) > 0 ? index : last_positive;
    }
    if (count == 0) {
      return Error{ErrorCode::invalid_argument, "there are no weights to choose from"};
    }
    if (total == 0) {
      return below(count);
    }
    const double mark = uniform() * total;
    std::size_t chosen = 0;
    for (double sum = weight_at(0); sum <= mark && chosen < last_positive;) {
      sum += weight_at(++chosen);
    }
    return chosen;
  }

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

  /// Uniform in the box between two corners.
  template <FixedVector V>
  VecOf<V> in_box(const V& low, const V& high) {
    VecOf<V> point;
    for (int axis = 0; axis < V::RowsAtCompileTime; ++axis) {
      point[axis] = uniform(low[axis], high[axis]);
    }
    return point;
  }

  /// Uniform inside the unit ball, and never its center.
  template <std::floating_point T, int Dim>
  Vec<T, Dim> in_ball() {
    const Vec<T, Dim> corner = Vec<T, Dim>::Ones();
    while (true) {
      Vec<T, Dim> point = in_box(Vec<T, Dim>(-corner), corner);
      if (const T square = squared_length(point); square != 0 && square < 1) {
        return point;
      }
    }
  }

  /// A uniform unit vector.
  template <std::floating_point T, int Dim>
  Vec<T, Dim> direction() {
    return normalized(in_ball<T, Dim>());
  }

  friend constexpr bool operator==(const Random&, const Random&) = default;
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

  std::int64_t poisson_by_products(double mean) {
    const double threshold = math::exp(-mean);
    std::int64_t count = 0;
    double product = uniform();
    for (; product > threshold; ++count) {
      product *= uniform();
    }
    return count;
  }

  /// The log of the probability of `count`, by Stirling's series.
  static double log_poisson(double count, double mean) {
    double shift = 0;
    double n = count + 1;
    while (n < 10) {
      shift += math::log(n / mean);
      ++n;
    }
    const double series = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * n * n)) / (n * n)) / n;
    return (n - 1) * math::log(mean / n) + (n - mean) - math::log(2 * std::numbers::pi * n) / 2 -
           series + shift;
  }

  /// Hörmann's transformed rejection with squeeze (1993), with his constants.
  std::int64_t poisson_by_rejection(double mean) {
    const double b = 0.931 + 2.53 * std::sqrt(mean);
    const double a = -0.059 + 0.02483 * b;
    const double hat_scale = 1.1239 + 1.1328 / (b - 3.4);
    const double squeeze = 0.9277 - 3.6224 / (b - 2);
    while (true) {
      const double u = uniform() - 0.5;
      const double v = uniform();
      const double margin = 0.5 - std::abs(u);
      const double count = std::floor((2 * a / margin + b) * u + mean + 0.43);
      if (count < 0 || (margin < 0.013 && v > margin)) {
        continue;
      }
      if ((margin >= 0.07 && v <= squeeze) ||
          math::log(v * hat_scale / (a / (margin * margin) + b)) <= log_poisson(count, mean)) {
        return static_cast<std::int64_t>(count);
      }
    }
  }

  std::uint64_t counter_;
};

}  // namespace throng
