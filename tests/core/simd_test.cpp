#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <throng/core/random.hpp>
#include <throng/core/simd.hpp>
#include <throng/core/simd/array_pack.hpp>
#include "support/support.hpp"

namespace {
namespace simd = throng::simd;

/// Runs every pack operation on two inputs, and counts the lanes that differ from plain C++.
template <class T>
struct PackAudit {
  std::array<T, 32> x{};
  std::array<T, 32> y{};
  std::array<std::int32_t, 16> picks{};
  std::array<std::uint8_t, 16> bytes{};
  std::uint32_t chosen = 0;
  std::size_t count = 0;
  int wrong = 0;

  explicit PackAudit(throng::Random& random) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] = static_cast<T>(random.between(-5, 5));
      y[i] = static_cast<T>(random.between(1, 5));
      picks[i / 2] = random.below(32);
      bytes[i / 2] = static_cast<std::uint8_t>(random.below(256));
    }
    chosen = random.below(1U << 16U);
    count = random.below(std::size_t{20});
  }

  template <class P>
  THRONG_NOINLINE void lanes(const P& pack, const auto& expected) {
    for (std::size_t i = 0; i < P::size; ++i) {
      wrong += pack[i] == static_cast<typename P::Scalar>(expected(i)) ? 0 : 1;
    }
  }

  template <class Mask>
  THRONG_NOINLINE void truths(const Mask& mask, const auto& expected) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < Mask::size; ++i) {
      bits |= expected(i) ? 1U << i : 0;
    }
    const bool all = bits == (1U << Mask::size) - 1;
    wrong += mask.bits() == bits && mask.any() == (bits != 0) && mask.all() == all ? 0 : 1;
  }

  [[nodiscard]] bool is_chosen(std::size_t i) const { return ((chosen >> i) & 1U) != 0; }

  template <class P>
  THRONG_KERNEL void arithmetic(const P& a, const P& b) {
    using I = std::size_t;
    lanes((a + b) * a / b - T{3}, [&](I i) { return (x[i] + y[i]) * x[i] / y[i] - 3; });
    lanes(minimum(a, b), [&](I i) { return std::min(x[i], y[i]); });
    lanes(maximum(a, b), [&](I i) { return std::max(x[i], y[i]); });
    lanes(P(a.least()), [&](I) { return *std::min_element(&x[0], &x[P::size]); });
    lanes(P(a.greatest()), [&](I) { return *std::max_element(&x[0], &x[P::size]); });
    if constexpr (std::is_signed_v<T>) {
      lanes(abs(a) + -b, [&](I i) { return std::abs(x[i]) - y[i]; });
    }
    if constexpr (std::floating_point<T>) {
      using Int = simd::IntegerLane<T>;
      lanes(sqrt(b), [&](I i) { return std::sqrt(y[i]); });
      lanes(a.template as<Int>(), [&](I i) { return std::bit_cast<Int>(x[i]); });
      lanes((a / b).template to<Int>(), [&](I i) { return static_cast<Int>(x[i] / y[i]); });
    } else {
      lanes(((a & b) | (b << 4)) ^ (a >> b),
            [&](I i) { return ((x[i] & y[i]) | (y[i] << 4)) ^ (x[i] >> y[i]); });
    }
  }

  template <class P>
  THRONG_KERNEL void masks(const P& a, const P& b) {
    using I = std::size_t;
    truths(a < b, [&](I i) { return x[i] < y[i]; });
    truths(a <= b, [&](I i) { return x[i] <= y[i]; });
    truths((a > b) | (a == b), [&](I i) { return x[i] >= y[i]; });
    truths((a >= b) & (a != b), [&](I i) { return x[i] > y[i]; });
    truths(!P::Mask::first(count), [&](I i) { return i >= count; });
    lanes(select(P::Mask::from_bits(chosen), a, b),
          [&](I i) { return is_chosen(i) ? x[i] : y[i]; });
  }

  template <class P>
  THRONG_KERNEL void memory(const P& a, const P& b) {
    using I = std::size_t;
    lanes(P::iota(), [](I i) { return i; });
    lanes(P::load(bytes.data()), [&](I i) { return bytes[i]; });
    const auto signed_bytes = std::bit_cast<std::array<std::int8_t, 16>>(bytes);
    lanes(P::load(signed_bytes.data()), [&](I i) { return signed_bytes[i]; });
    lanes(P::load(x.data(), count, 9), [&](I i) { return i < count ? x[i] : 9; });
    lanes(P::gather(x.data(), picks.data()), [&](I i) { return x[static_cast<I>(picks[i])]; });
    lanes(a.template slide<1>(b), [&](I i) { return i + 1 < P::size ? x[i + 1] : y[0]; });

    alignas(64) std::array<T, 32> out = x;
    simd::prefetch(out.data(), 1000);
    b.stream(out.data());
    simd::finish_streams();
    lanes(b, [&](I i) { return out[i]; });
    out = y;
    a.store(out.data(), P::Mask::from_bits(chosen));
    lanes(P::load(out.data()), [&](I i) { return is_chosen(i) ? x[i] : y[i]; });
    std::array<std::int16_t, 17> narrowed{};
    b.store(&narrowed[1]);
    lanes(b, [&](I i) { return narrowed[i + 1]; });

    const I kept = a.compress_store(&out[1], P::Mask::from_bits(chosen));
    I next = 0;
    for (I i = 0; i < P::size; ++i) {
      wrong += is_chosen(i) && out[++next] != x[i] ? 1 : 0;
    }
    wrong += kept == next ? 0 : 1;
  }

  template <class Isa>
  THRONG_KERNEL void run(Isa /*isa*/) {
    const auto a = simd::Pack<T, Isa>::load(x.data());
    const auto b = simd::Pack<T, Isa>::load(y.data());
    arithmetic(a, b);
    masks(a, b);
    memory(a, b);
  }
};

TEST_CASE_TEMPLATE("every pack operation equals plain C++ at every level", T, float, double,
                   std::int32_t, std::uint32_t, std::int64_t) {
  throng::Random random(1);
  for (int round = 0; round < 200; ++round) {
    PackAudit<T> audit(random);
    for (const auto level : test::simd_levels()) {
      simd::dispatch(level, [&](auto isa) THRONG_KERNEL { audit.run(isa); });
    }
    audit.run(simd::arrays::Isa{});
    REQUIRE(audit.wrong == 0);
  }
}

TEST_CASE("a forced level runs packs of its own width") {
  for (const auto level : test::simd_levels()) {
    const auto lanes =
        simd::dispatch(level, []<class Isa>(Isa) { return simd::Pack<float, Isa>::size; });
    CHECK(lanes == 4U << static_cast<unsigned>(level));
  }
}

TEST_CASE("no level fuses a multiplication with an addition") {
  // Rounded, the square loses its last term and the difference is 0; fused, it is 2^-26.
  volatile float input = 1 + 0x1p-13F;
  const float x = input;
  for (const auto level : test::simd_levels()) {
    CHECK(0 == simd::dispatch(level, [&]<class Isa>(Isa) THRONG_KERNEL {
            const simd::Pack<float, Isa> pack = x;
            return (pack * pack - (1 + 0x1p-12F))[0];
          }));
  }
}

TEST_CASE("NaN and negative zero pass through packs as through scalars") {
  volatile float input = std::numeric_limits<float>::quiet_NaN();
  const float nan = input;
  for (const auto level : test::simd_levels()) {
    CHECK(simd::dispatch(level, [&]<class Isa>(Isa) THRONG_KERNEL {
      using Floats = simd::Pack<float, Isa>;
      const Floats bad = nan;
      return minimum(bad, 1.0F)[0] == 1 && maximum(bad, 1.0F)[0] == 1 && (bad != bad).all() &&
             !((bad <= 1.0F) | (bad >= 1.0F)).any() && std::signbit(Floats(-0.0F)[1]);
    }));
  }
}

}  // namespace
