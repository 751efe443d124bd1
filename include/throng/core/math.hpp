#pragma once

// Elementary functions that give the same bits on every platform, which libm's do not. They use
// only IEEE arithmetic, and are within 2 ulps of the exact value for every argument.

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <throng/core/quarter_turns.hpp>

namespace throng {
namespace detail {

/// The coefficients of a Taylor series: sign^(i + 1) / (first + stride * i)!
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int stride, double sign) {
  std::array<double, Count> terms{};
  double factorial = 1;
  double signs = 1;
  int reached = 1;
  for (double& term : terms) {
    while (reached < first) {
      factorial *= ++reached;
    }
    signs *= sign;
    term = signs / factorial;
    first += stride;
  }
  return terms;
}

/// terms[0] + terms[1] * x + ..., as two interleaved chains to halve the latency.
template <std::size_t Count>
  requires(Count % 2 == 0)
constexpr double polynomial(const std::array<double, Count>& terms, double x) {
  const double square = x * x;
  double even = terms[Count - 2];
  double odd = terms[Count - 1];
  for (std::size_t index = Count - 2; index > 0; index -= 2) {
    even = even * square + terms[index - 2];
    odd = odd * square + terms[index - 1];
  }
  return even + odd * x;
}

inline double sine_of(QuarterTurns angle) {
  static constexpr auto sine_terms = inverse_factorials<8>(3, 2, -1);
  static constexpr auto cosine_terms = inverse_factorials<8>(2, 2, -1);
  const double x = angle.rest;
  const double square = x * x;
  const double value = angle.count % 2 == 0 ? x + x * square * polynomial(sine_terms, square)
                                            : 1 + square * polynomial(cosine_terms, square);
  return angle.count % 4 < 2 ? value : -value;
}

/// For exponents from -1022 to 1023.
constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

// ln 2 in two parts; the first times any exponent is exact.
inline constexpr double ln2_high = 0x1.62e42feep-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

}  // namespace detail

namespace math {

[[nodiscard]] inline double sin(double x) {
  return x == 0 ? x : detail::sine_of(detail::quarter_turns(x));
}

[[nodiscard]] inline double cos(double x) {
  detail::QuarterTurns angle = detail::quarter_turns(x);
  ++angle.count;
  return detail::sine_of(angle);
}

[[nodiscard]] inline double exp(double x) {
  if (!(x < 710)) {
    return x + std::numeric_limits<double>::infinity();
  }
  if (x < -746) {
    return 0;
  }
  static constexpr auto terms = detail::inverse_factorials<12>(2, 1, 1);
  const int twos = static_cast<int>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  const double rest = (x - twos * detail::ln2_high) - twos * detail::ln2_low;
  const double value = 1 + (rest + rest * rest * detail::polynomial(terms, rest));
  return value * detail::power_of_two(twos / 2) * detail::power_of_two(twos - twos / 2);
}

[[nodiscard]] inline double log(double x) {
  using Limits = std::numeric_limits<double>;
  if (!(x > 0)) {
    return x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
  }
  if (x == Limits::infinity()) {
    return x;
  }
  // x = 2^twos * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  const int lift = x < (Limits::min)() ? 54 : 0;
  const auto bits = std::bit_cast<std::int64_t>(x * detail::power_of_two(lift));
  const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const double f = std::bit_cast<double>(bits - (exponent << 52)) - 1;
  const auto twos = static_cast<double>(exponent - lift);

  // log(1 + f) = 2 atanh(s) = 2s + s * tail, and 2s = f - s * f.
  static constexpr std::array terms{2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11,
                                    2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};
  const double s = f / (2 + f);
  const double tail = s * s * detail::polynomial(terms, s * s);
  return twos * detail::ln2_high + (f - (s * (f - tail) - twos * detail::ln2_low));
}

}  // namespace math
}  // namespace throng
