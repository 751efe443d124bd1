#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <throng/core/simd.hpp>

namespace throng::detail {

/// The children of one tree node that a search has yet to visit, with the measure to each.
template <class Reals>
class Frontier {
  using T = typename Reals::Scalar;

 public:
  static constexpr std::size_t fan = 16;

  /// `measure_at(lane)` gives the pack of measures that starts at that child.
  THRONG_KERNEL void fill(const auto& measure_at) {
    for (std::size_t lane = 0; lane < fan; lane += Reals::size) {
      measure_at(lane).store(&measures_[lane]);
    }
    waiting_ = (1U << fan) - 1;
  }

  [[nodiscard]] bool empty() const { return waiting_ == 0; }
  /// A bit for each child.
  [[nodiscard]] std::uint32_t waiting() const { return waiting_; }
  [[nodiscard]] T measure(std::size_t lane) const { return measures_[lane]; }

  /// Drops the children past the bound. Returns whether any are left.
  THRONG_KERNEL bool narrow(T bound) {
    waiting_ = waiting_up_to(bound);
    return !empty();
  }

  std::size_t take_any() { return take_first(waiting_); }

  THRONG_KERNEL std::size_t take_nearest() {
    // On the way down, a child's box usually holds the center, which saves finding the least.
    if (const std::uint32_t holding = waiting_up_to(0); holding != 0) {
      return take_first(holding);
    }
    return take_least();
  }

  THRONG_KERNEL std::size_t take_least() {
    Reals least = std::numeric_limits<T>::infinity();
    for (std::size_t lane = 0; lane < fan; lane += Reals::size) {
      const auto open = Reals::Mask::from_bits(waiting_ >> lane);
      least = select(open, minimum(Reals::load(&measures_[lane]), least), least);
    }
    return take_first(waiting_up_to(least.least()));
  }

 private:
  THRONG_KERNEL std::uint32_t waiting_up_to(T bound) const {
    std::uint32_t lanes = 0;
    for (std::size_t lane = 0; lane < fan; lane += Reals::size) {
      lanes |= (Reals::load(&measures_[lane]) <= bound).bits() << lane;
    }
    return lanes & waiting_;
  }

  std::size_t take_first(std::uint32_t lanes) {
    const int lane = std::countr_zero(lanes);
    waiting_ &= ~(1U << lane);
    return static_cast<std::size_t>(lane);
  }

  alignas(64) std::array<T, fan> measures_;
  std::uint32_t waiting_;
};

}  // namespace throng::detail
