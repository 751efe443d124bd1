#pragma once

// Packs on Eigen's fixed-size arrays, for compilers without vector types. Each member has the
// contract of its namesake in vector_pack.inl.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <throng/core/eigen.hpp>
#include <throng/core/simd/lanes.hpp>

namespace throng::simd::arrays {

template <std::size_t Size>
class LaneMask {
 public:
  static constexpr std::size_t size = Size;

  static LaneMask from_bits(std::uint32_t bits) { return LaneMask(bits & every_lane); }
  static LaneMask first(std::size_t count) {
    return LaneMask(count < size ? (1U << count) - 1 : every_lane);
  }

  [[nodiscard]] std::uint32_t bits() const { return bits_; }
  [[nodiscard]] bool any() const { return bits_ != 0; }
  [[nodiscard]] bool all() const { return bits_ == every_lane; }
  bool operator[](std::size_t lane) const { return ((bits_ >> lane) & 1U) != 0; }

  LaneMask operator&(const LaneMask& other) const { return LaneMask(bits_ & other.bits_); }
  LaneMask operator|(const LaneMask& other) const { return LaneMask(bits_ | other.bits_); }
  LaneMask operator!() const { return from_bits(~bits_); }

 private:
  static constexpr std::uint32_t every_lane = (1U << size) - 1;
  explicit LaneMask(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_;
};

template <Lane T>
class Pack {
 public:
  static constexpr std::size_t size = 16 / sizeof(T);
  using Scalar = T;
  using Mask = LaneMask<size>;

  Pack() = default;
  Pack(T value) : lanes_(Array::Constant(value)) {}

  /// `fn(lane)` in each lane.
  static Pack generate(const auto& fn) {
    Pack made;
    for (std::size_t lane = 0; lane < size; ++lane) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 lanes are numbers, and keep their sign
      made.lanes_.data()[lane] = static_cast<T>(fn(lane));
    }
    return made;
  }

  static Pack iota() {
    return generate([](std::size_t lane) { return lane; });
  }
  template <class From>
  static Pack load(const From* source) {
    return generate([&](std::size_t lane) { return source[lane]; });
  }
  static Pack load(const T* source, std::size_t count, T fill) {
    return generate([&](std::size_t lane) { return lane < count ? source[lane] : fill; });
  }
  static Pack gather(const T* source, const std::int32_t* indices) {
    return generate([&](std::size_t lane) { return source[indices[lane]]; });
  }

  template <class To>
  void store(To* target) const {
    for (std::size_t lane = 0; lane < size; ++lane) {
      target[lane] = static_cast<To>((*this)[lane]);
    }
  }
  void stream(T* target) const { store(target); }
  void store(T* target, const Mask& mask) const {
    for (std::size_t lane = 0; lane < size; ++lane) {
      if (mask[lane]) {
        target[lane] = (*this)[lane];
      }
    }
  }
  std::size_t compress_store(T* target, const Mask& mask) const {
    std::size_t count = 0;
    for (std::size_t lane = 0; lane < size; ++lane) {
      target[count] = (*this)[lane];
      count += mask[lane] ? 1U : 0U;
    }
    return count;
  }

  T operator[](std::size_t lane) const { return lanes_.data()[lane]; }

  template <Lane U>
  [[nodiscard]] Pack<U> as() const {
    return Pack<U>::generate([&](std::size_t lane) { return std::bit_cast<U>((*this)[lane]); });
  }
  template <Lane U>
  [[nodiscard]] Pack<U> to() const {
    return Pack<U>::load(lanes_.data());
  }
  template <std::size_t Offset>
  [[nodiscard]] Pack slide(const Pack& next) const {
    return generate([&](std::size_t lane) {
      return lane + Offset < size ? (*this)[lane + Offset] : next[lane + Offset - size];
    });
  }

  [[nodiscard]] T least() const { return lanes_.minCoeff(); }
  [[nodiscard]] T greatest() const { return lanes_.maxCoeff(); }

#define THRONG_ARITHMETIC(op, result)                                      \
  friend Pack operator op(const Pack& a, const Pack& b) { return result; } \
  Pack& operator op##=(const Pack & b) { return *this = *this op b; }
#define THRONG_BY_EIGEN(op) THRONG_ARITHMETIC(op, Pack(Array(a.lanes_ op b.lanes_)))
#define THRONG_BY_LANE(op) \
  THRONG_ARITHMETIC(op, generate([&](std::size_t lane) { return a[lane] op b[lane]; }))
  THRONG_BY_EIGEN(+)
  THRONG_BY_EIGEN(-)
  THRONG_BY_EIGEN(*)
  THRONG_BY_EIGEN(/)
  THRONG_BY_LANE(&)
  THRONG_BY_LANE(|)
  THRONG_BY_LANE(^)
  THRONG_BY_LANE(<<)
  THRONG_BY_LANE(>>)
#undef THRONG_BY_LANE
#undef THRONG_BY_EIGEN
#undef THRONG_ARITHMETIC

  Pack operator-() const { return Pack(Array(-lanes_)); }

#define THRONG_COMPARISON(op)                             \
  friend Mask operator op(const Pack& a, const Pack& b) { \
    std::uint32_t bits = 0;                               \
    for (std::size_t lane = 0; lane < size; ++lane) {     \
      bits |= (a[lane] op b[lane] ? 1U : 0U) << lane;     \
    }                                                     \
    return Mask::from_bits(bits);                         \
  }
  THRONG_COMPARISON(==)
  THRONG_COMPARISON(!=)
  THRONG_COMPARISON(<)
  THRONG_COMPARISON(<=)
  THRONG_COMPARISON(>)
  THRONG_COMPARISON(>=)
#undef THRONG_COMPARISON

  friend Pack select(const Mask& mask, const Pack& yes, const Pack& no) {
    return generate([&](std::size_t lane) { return mask[lane] ? yes[lane] : no[lane]; });
  }
  friend Pack minimum(const Pack& a, const Pack& b) { return select(a < b, a, b); }
  friend Pack maximum(const Pack& a, const Pack& b) { return select(a > b, a, b); }
  friend Pack abs(const Pack& a) { return Pack(Array(a.lanes_.abs())); }
  /// By lane, since Eigen's own may be an approximation.
  friend Pack sqrt(const Pack& a) {
    return generate([&](std::size_t lane) { return std::sqrt(a[lane]); });
  }

 private:
  using Array = Eigen::Array<T, static_cast<int>(size), 1, Eigen::DontAlign>;
  explicit Pack(const Array& lanes) : lanes_(lanes) {}

  Array lanes_;
};

template <Lane T>
Pack<T> select(const typename Pack<T>::Mask& mask, T yes, T no) {
  return select(mask, Pack<T>(yes), Pack<T>(no));
}

struct Isa {
  template <Lane T>
  using PackOf = Pack<T>;
};

}  // namespace throng::simd::arrays
