#pragma once

// Argument reduction for sine and cosine: Cody and Waite's for ordinary angles, and Payne and
// Hanek's for huge ones and for those that lie very close to a multiple of pi / 2.

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>

namespace throng::detail {

/// An angle of `count * pi / 2 + rest`, with `rest` within about pi / 4 of zero.
struct QuarterTurns {
  std::uint32_t count = 0;  ///< Only its value modulo 4 counts.
  double rest = 0;
};

// pi / 2 in three parts; each of the first two times any count below 2^20 is exact.
inline constexpr double half_pi_high = 0x1.921fb544p+0;
inline constexpr double half_pi_middle = 0x1.0b4611a6p-34;
inline constexpr double half_pi_low = 0x1.3198a2e037073p-69;

/// 32 bits of 2 / pi, starting `first` places after the binary point (0 is worth one half).
constexpr std::uint64_t two_over_pi_word(int first) {
  constexpr std::array<std::uint32_t, 40> words{
      0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
      0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
      0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
      0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
      0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
      0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};
  const auto place = static_cast<std::size_t>(first) + 64;
  const std::uint64_t pair = (std::uint64_t{words[place / 32]} << 32U) | words[place / 32 + 1];
  return (pair >> (32 - place % 32)) & UINT32_MAX;
}

/// For finite x of at least 1/2.
inline QuarterTurns exact_quarter_turns(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const int exponent = static_cast<int>(bits >> 52U) - 1075;
  const std::uint64_t mantissa = (bits & ((1ULL << 52U) - 1)) | (1ULL << 52U);

  // x * 2 / pi modulo 4, in 32-bit limbs, least first: 2 whole bits and 190 of fraction.
  std::array<std::uint64_t, 6> limbs{};
  for (std::size_t half = 0; half < 2; ++half) {
    const std::uint64_t factor = (mantissa >> (32 * half)) & UINT32_MAX;
    std::uint64_t carry = 0;
    for (std::size_t limb = half; limb < limbs.size(); ++limb) {
      const int place = exponent - 2 + 32 * static_cast<int>(5 - limb + half);
      carry += limbs[limb] + factor * two_over_pi_word(place);
      limbs[limb] = carry & UINT32_MAX;
      carry >>= 32U;
    }
  }

  // Round to the nearest count, and keep the size of what is left.
  const auto count = static_cast<std::uint32_t>((limbs[5] + (1U << 29U)) >> 30U);
  const bool rounded_up = ((limbs[5] >> 29U) & 1U) != 0;
  double high = 0;
  double low = 0;
  double weight = 0x1p-30;
  for (std::size_t limb = limbs.size(); limb-- > 0; weight *= 0x1p-32) {
    const std::uint64_t kept = limb == 5 ? (1U << 30U) - 1 : UINT32_MAX;
    const std::uint64_t digits = (rounded_up ? ~limbs[limb] : limbs[limb]) & kept;
    // 16 bits at a time, so that `high` times the first part of pi / 2 is exact.
    for (const std::uint64_t part : {digits & 0xFFFF0000, digits & 0xFFFF}) {
      (high == 0 ? high : low) += static_cast<double>(part) * weight;
    }
  }
  const double sum = high + low;
  const double head = std::bit_cast<double>(std::bit_cast<std::uint64_t>(sum) & ~0ULL << 33U);
  const double tail = (high - head) + low;
  const double rest = head * half_pi_high + (tail * half_pi_high + sum * half_pi_middle);
  return {count, rounded_up ? -rest : rest};
}

inline QuarterTurns quarter_turns(double x) {
  if (std::abs(x) < 0x1p20) {
    const int count = static_cast<int>(x * (2 * std::numbers::inv_pi) + (x < 0 ? -0.5 : 0.5));
    const double rest = (x - count * half_pi_high) - (count * half_pi_middle + count * half_pi_low);
    if (count == 0 || std::abs(rest) > 0x1p-10) [[likely]] {
      return {static_cast<std::uint32_t>(count), rest};
    }
  }
  if (!std::isfinite(x)) {
    return {0, std::numeric_limits<double>::quiet_NaN()};
  }
  const QuarterTurns angle = exact_quarter_turns(std::abs(x));
  return x < 0 ? QuarterTurns{0 - angle.count, -angle.rest} : angle;
}

}  // namespace throng::detail
