#pragma once

// A wide number is a positive float with 24 bits of exponent and 8 of mantissa. Its bits, read as
// an integer, order it and are 256 times its logarithm to within 0.09. A factor is the same with
// 1.0 at zero, in two's complement.

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <type_traits>
#include <throng/core/math.hpp>
#include <throng/core/simd/lanes.hpp>
#include <throng/diffusion/cell.hpp>

namespace throng::detail::wide {

inline constexpr std::uint32_t doubling = 256;
inline constexpr std::uint32_t exponent_bits = ~(doubling - 1);
/// 1.0, which leaves room above it for strong goals.
inline constexpr std::uint32_t one = ((1U << 24U) - (1U << 20U)) * doubling;
/// Values stop falling here. Anything less stands for zero.
inline constexpr std::uint32_t faintest = 2048 * doubling;

/// For normal doubles.
constexpr std::int32_t to_factor(double value) {
  const auto rounded = (std::bit_cast<std::int64_t>(value) + (std::int64_t{1} << 43)) >> 44;
  return static_cast<std::int32_t>(rounded - (1023 << 8));
}

constexpr double from_factor(std::int32_t factor) {
  return std::bit_cast<double>(std::int64_t{factor + (1023 << 8)} << 44);
}

/// 2 to any power that is in range.
inline std::uint32_t exp2(double power) {
  const double whole = std::floor(power);
  const std::int32_t rest = to_factor(math::exp((power - whole) * std::numbers::ln2));
  return one + static_cast<std::uint32_t>(static_cast<std::int32_t>(whole) * 256 + rest);
}

template <class To, class From>
THRONG_KERNEL inline auto same_bits(const From& from) {
  if constexpr (std::is_arithmetic_v<From>) {
    return std::bit_cast<To>(from);
  } else {
    return from.template as<To>();
  }
}

/// Brings numbers near `top` into floats, where the equation is computed, and takes the answer
/// back. `U` is `std::uint32_t` or a pack of them.
template <class U>
class Scale {
 public:
  THRONG_KERNEL explicit Scale(const U& top) : top_(top) {
    const U exponent = top & exponent_bits;
    floor_ = exponent - 40 * doubling;
    shift_ = U(127 * doubling) - exponent;
  }

  /// What is too small to count reads as 2^-40 of the top, which keeps denormals out.
  [[nodiscard]] THRONG_KERNEL auto real(const U& value) const {
    using simd::maximum;
    return same_bits<float>((maximum(value, floor_) + shift_) << 15U);
  }

  [[nodiscard]] THRONG_KERNEL auto sum_of_four(const U* values) const {
    return (real(values[0]) + real(values[1])) + (real(values[2]) + real(values[3]));
  }

  /// `value * factor`, to the nearest wide number; or zero if the top is below `least`.
  template <class F>
  [[nodiscard]] THRONG_KERNEL U product(const F& value, const U& factor,
                                        const U& least = U(faintest)) const {
    using simd::maximum;
    using simd::select;
    const F mantissa = same_bits<float>(((factor & (doubling - 1)) | (127 * doubling)) << 15U);
    const U rounded = (same_bits<std::uint32_t>(value * mantissa) + (1U << 14U)) >> 15U;
    const U result = rounded - shift_ + (factor & exponent_bits);
    return select(top_ >= least, maximum(result, U(faintest)), U(0));
  }

 private:
  U top_;
  U floor_;
  U shift_;
};

template <class U>
THRONG_KERNEL inline U greatest_of_four(const U* values) {
  using simd::maximum;
  return maximum(maximum(values[0], values[1]), maximum(values[2], values[3]));
}

/// `gain * (u + D * sum(u_i - u))` with insulating walls, arranged so that nothing cancels.
/// `counts` are those of `GridLinks`: a wall's, being negative, is above every wide number.
template <class U, class F>
THRONG_KERNEL inline U update(const U& value, const U* neighbors, const U& counts,
                              const F& diffusion, const U& gain) {
  using simd::maximum;
  const Scale<U> scale(maximum(value, greatest_of_four(neighbors)));
  const F lost = counts.template as<std::int32_t>().template to<float>() * diffusion;
  const F kept = (F(1) - lost) * scale.real(value);
  const F received = diffusion * scale.sum_of_four(neighbors);
  return scale.product(kept + received, gain, maximum(counts, U(faintest)));
}

/// The same for a cell that holds nothing yet.
template <class U, class F>
THRONG_KERNEL inline U first_update(const U* neighbors, const F& diffusion, const U& gain) {
  const Scale<U> scale(greatest_of_four(neighbors));
  return scale.product(diffusion * scale.sum_of_four(neighbors), gain);
}

}  // namespace throng::detail::wide
