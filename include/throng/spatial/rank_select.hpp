#pragma once

// Quickselect on packs: which number would stand at a given place if all were sorted?

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <throng/core/simd.hpp>

namespace throng::detail {

template <class T>
struct Ranked {
  T value;
  std::size_t below;  ///< How many of the numbers are less.
};

template <class T, class Isa>
class RankSelect {
  using Reals = simd::Pack<T, Isa>;
  using Counts = simd::Pack<simd::IntegerLane<T>, Isa>;

 public:
  /// The keys, and the two arrays that it works in, have room for `count` rounded up to 16.
  THRONG_KERNEL static Ranked<T> find(const T* keys, std::size_t count, std::size_t rank, T* lesser,
                                      T* greater) {
    std::size_t dropped = 0;
    for (std::uint32_t noise = 1; count > few;) {
      const T pivot = pivot_for(keys, count, rank - dropped, noise);
      std::size_t less = 0;
      std::size_t more = 0;
      for (std::size_t at = 0; at < count; at += Reals::size) {
        const Reals pack = Reals::load(keys + at);
        const auto present = Reals::Mask::first(count - at);
        less += pack.compress_store(lesser + less, present & (pack < pivot));
        more += pack.compress_store(greater + more, present & (pack > pivot));
      }
      const bool before = rank - dropped < less;
      if (!before && rank - dropped < count - more) {
        return {pivot, dropped + less};
      }
      dropped += before ? 0 : count - more;
      keys = before ? lesser : greater;
      count = before ? less : more;
    }
    std::array<T, few> rest;
    for (std::size_t at = 0; at < few; at += Reals::size) {
      const std::size_t from = at < count ? at : 0;
      Reals::load(keys + from, at < count ? count - at : 0, infinity).store(&rest[at]);
    }
    const Ranked<T> found = among_few(rest, rank - dropped);
    return {found.value, dropped + found.below};
  }

 private:
  static constexpr std::size_t few = 32;
  static constexpr std::size_t sample_size = 16;
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  /// Compares all pairs, which leaves no branch to mispredict.
  template <std::size_t Size>
  THRONG_KERNEL static Ranked<T> among_few(const std::array<T, Size>& keys, std::size_t rank) {
    Reals value = -infinity;
    Counts below = 0;
    for (std::size_t at = 0; at < Size; at += Reals::size) {
      const Reals own = Reals::load(&keys[at]);
      Counts even = 0;
      Counts odd = 0;
      THRONG_UNROLL
      for (std::size_t other = 0; other < Size; other += 2) {
        even = select(own > keys[other], even + 1, even);
        odd = select(own > keys[other + 1], odd + 1, odd);
      }
      const auto early = even + odd <= static_cast<typename Counts::Scalar>(rank);
      value = select(early, maximum(own, value), value);
      below = select(early, maximum(even + odd, below), below);
    }
    return {value.greatest(), static_cast<std::size_t>(below.greatest())};
  }

  /// From a sample, a little to the middle of the rank, so that the smaller side is kept.
  THRONG_KERNEL static T pivot_for(const T* keys, std::size_t count, std::size_t rank,
                                   std::uint32_t& noise) {
    noise = noise * 1664525U + 1013904223U;
    std::array<std::int32_t, sample_size> places;
    THRONG_UNROLL
    for (std::uint32_t pick = 0; pick < sample_size; ++pick) {
      const std::uint32_t share = noise + pick * 2654435769U;
      places[pick] = static_cast<std::int32_t>((std::uint64_t{share} * count) >> 32U);
    }
    std::array<T, sample_size> sample;
    for (std::size_t at = 0; at < sample_size; at += Reals::size) {
      Reals::gather(keys, &places[at]).store(&sample[at]);
    }
    const auto place = std::uint64_t{rank} * (sample_size - 4) / count + 2;
    return among_few(sample, static_cast<std::size_t>(place)).value;
  }
};

}  // namespace throng::detail
