// Packs on compiler vector types. An attribute cannot depend on a template argument, so
// vector_packs.hpp includes this text once for each level, in that level's namespace, with
// THRONG_PACK_BYTES and THRONG_PRIMITIVE (the level's target attribute) defined.

template <class T>
using Vector [[gnu::vector_size(THRONG_PACK_BYTES)]] = T;

template <Lane T>
class Pack;

/// One truth value for each lane of a pack whose lanes are as wide as `Int`.
template <class Int>
class LaneMask {
 public:
  static constexpr std::size_t size = THRONG_PACK_BYTES / sizeof(Int);
#if THRONG_PACK_BYTES == 64
  using Native = std::conditional_t<size == 16, std::uint16_t, std::uint8_t>;
#else
  using Native = Vector<Int>;
#endif

  THRONG_PRIMITIVE explicit LaneMask(const Native& lanes) : native(lanes) {}
  THRONG_PRIMITIVE LaneMask(const LaneMask& other) : native(other.native) {}
  LaneMask& operator=(const LaneMask&) = default;

  /// Lane i is true if bit i is set.
  THRONG_PRIMITIVE static LaneMask from_bits(std::uint32_t bits) {
#if THRONG_PACK_BYTES == 64
    return LaneMask(static_cast<Native>(bits));
#else
    return from_bits(bits, std::make_index_sequence<size>{});
#endif
  }

  /// True in the first `count` lanes; any count is allowed.
  THRONG_PRIMITIVE static LaneMask first(std::size_t count) {
    return from_bits((1U << (count < size ? count : size)) - 1);
  }

  THRONG_PRIMITIVE std::uint32_t bits() const {
#if THRONG_PACK_BYTES == 64
    return native;
#elif defined(__SSE2__)
    return x86::sign_bits(native);
#else
    std::uint32_t set = 0;
    for (std::size_t lane = 0; lane < size; ++lane) {
      set |= static_cast<std::uint32_t>(native[lane] & 1) << lane;
    }
    return set;
#endif
  }

  THRONG_PRIMITIVE bool any() const { return bits() != 0; }
  THRONG_PRIMITIVE bool all() const { return bits() == (1U << size) - 1; }

  THRONG_PRIMITIVE LaneMask operator&(const LaneMask& other) const {
    return LaneMask(static_cast<Native>(native & other.native));
  }
  THRONG_PRIMITIVE LaneMask operator|(const LaneMask& other) const {
    return LaneMask(static_cast<Native>(native | other.native));
  }
  THRONG_PRIMITIVE LaneMask operator!() const { return LaneMask(static_cast<Native>(~native)); }

  Native native;

 private:
  template <std::size_t... I>
  THRONG_PRIMITIVE static LaneMask from_bits(std::uint32_t bits, std::index_sequence<I...>) {
    // In 32-bit words whatever the lane, since SSE2 cannot compare wider ones.
    constexpr std::uint64_t words = sizeof(Int) == 4 ? 1 : 0x100000001;
    const auto flags = (Vector<std::uint32_t>)Vector<Int>{static_cast<Int>(words << I)...};
    return LaneMask((Native)((flags & bits) == flags));
  }
};

/// One register of numbers. A scalar converts to a pack that holds it in every lane.
template <Lane T>
class Pack {
  using Int = IntegerLane<T>;
  using Words = Vector<Int>;
  static constexpr bool narrow = sizeof(T) == 4;

 public:
  using Scalar = T;
  using Mask = LaneMask<Int>;
  static constexpr std::size_t size = Mask::size;

  Pack() = default;
  THRONG_PRIMITIVE Pack(T value) : native(value - Vector<T>{}) {}
  THRONG_PRIMITIVE explicit Pack(const Vector<T>& lanes) : native(lanes) {}
  /// Being user-provided, this sends packs through memory when a call is not inlined. Functions
  /// compiled for different levels would disagree about registers.
  THRONG_PRIMITIVE Pack(const Pack& other) : native(other.native) {}
  Pack& operator=(const Pack&) = default;

  /// 0, 1, 2, ...
  THRONG_PRIMITIVE static Pack iota() { return iota(Lanes{}); }

  /// Reads `size` numbers, of any alignment, converting them if they are of another type.
  template <class From>
  THRONG_PRIMITIVE static Pack load(const From* source) {
    using Source [[gnu::vector_size(size * sizeof(From))]] = From;
    Source lanes;
    __builtin_memcpy(&lanes, source, sizeof lanes);
    return Pack(__builtin_convertvector(lanes, Vector<T>));
  }

#if defined(__SSE2__) && !defined(__clang__)
  /// The same for signed bytes, which GCC would widen one at a time.
  THRONG_PRIMITIVE static Pack load(const std::int8_t* source)
    requires(narrow || std::floating_point<T>)
  {
    return Pack(x86::load_widened<Vector<T>>(source));
  }
#endif

  /// Touches only the first `count` numbers; the other lanes get `fill`.
  THRONG_PRIMITIVE static Pack load(const T* source, std::size_t count, T fill) {
#if THRONG_PACK_BYTES == 64
    return Pack(x86::load_where(Mask::first(count).native, source, Pack(fill).native));
#elif THRONG_PACK_BYTES == 32
    const Mask kept = Mask::first(count);
    return select(kept, Pack((Vector<T>)x86::load_where(kept.native, source)), fill);
#else
    Pack loaded(fill);
    for (std::size_t lane = 0; lane < size && lane < count; ++lane) {
      loaded.native[lane] = source[lane];
    }
    return loaded;
#endif
  }

  /// `source[indices[i]]` in each lane.
  THRONG_PRIMITIVE static Pack gather(const T* source, const std::int32_t* indices) {
    return gather(source, indices, Lanes{});
  }

  /// Writes `size` numbers, converting them if the target is of another type.
  template <class To>
  THRONG_PRIMITIVE void store(To* target) const {
    using Target [[gnu::vector_size(size * sizeof(To))]] = To;
    // Unlike memcpy, a typed store does not make the compiler reload every pointer afterwards.
    using Unaligned [[gnu::aligned(alignof(To))]] = Target;
    *(Unaligned*)target = __builtin_convertvector(native, Target);
  }

  /// Writes past the caches, to a target that is aligned to the pack's size. Call `finish_streams`
  /// before another thread may read it.
  THRONG_PRIMITIVE void stream(T* target) const {
#ifdef __SSE2__
    x86::stream(target, (Vector<x86::Long>)native);
#else
    store(target);
#endif
  }

  /// Writes the lanes where the mask is true, each in its own place.
  THRONG_PRIMITIVE void store(T* target, const Mask& mask) const {
#if THRONG_PACK_BYTES == 64
    x86::store_where(mask.native, target, native);
#else
    for (std::uint32_t rest = mask.bits(); rest != 0; rest &= rest - 1) {
      target[__builtin_ctz(rest)] = native[__builtin_ctz(rest)];
    }
#endif
  }

  /// Writes the lanes where the mask is true, side by side, and returns how many. It may write
  /// anything to the rest of `size` places.
  THRONG_PRIMITIVE std::size_t compress_store(T* target, const Mask& mask) const {
#if THRONG_PACK_BYTES == 64
    Pack(x86::compress(mask.native, native)).store(target);
    return static_cast<std::size_t>(__builtin_popcount(mask.native));
#elif THRONG_PACK_BYTES == 32
    const std::uint32_t words = LaneMask<std::int32_t>((Vector<std::int32_t>)mask.native).bits();
    Pack(x86::compress(words, native)).store(target);
    return static_cast<std::size_t>(__builtin_popcount(words)) / (sizeof(T) / 4);
#else
    std::size_t count = 0;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < size; ++lane) {
      target[count] = native[lane];
      count += static_cast<std::size_t>(mask.native[lane] & 1);
    }
    return count;
#endif
  }

  THRONG_PRIMITIVE T operator[](std::size_t lane) const { return native[lane]; }

  /// The same bits, read as another type.
  template <Lane U>
    requires(sizeof(U) == sizeof(T))
  THRONG_PRIMITIVE Pack<U> as() const {
    return Pack<U>((Vector<U>)native);
  }

  /// `static_cast` in each lane.
  template <Lane U>
    requires(sizeof(U) == sizeof(T))
  THRONG_PRIMITIVE Pack<U> to() const {
    return Pack<U>(__builtin_convertvector(native, Vector<U>));
  }

  /// The `size` lanes that start at lane `Offset` of this pack and run on into `next`.
  template <std::size_t Offset>
    requires(Offset <= size)
  THRONG_PRIMITIVE Pack slide(const Pack& next) const {
#if THRONG_PACK_BYTES == 64 && !defined(__clang__)
    if constexpr (Offset < size) {  // GCC would permute by a table, which overwrites an input
      return Pack(x86::slide<Offset * sizeof(T) / 4>(native, next.native));
    }
#endif
    return slide<Offset>(next, Lanes{});
  }

  /// The least and the greatest lane. No lane may be NaN; a zero may have either sign. There is no
  /// sum, since its rounding would depend on the level.
  THRONG_PRIMITIVE T least() const { return fold<true, size / 2>(Lanes{}); }
  THRONG_PRIMITIVE T greatest() const { return fold<false, size / 2>(Lanes{}); }

#define THRONG_ARITHMETIC(op)                                              \
  THRONG_PRIMITIVE friend Pack operator op(const Pack& a, const Pack& b) { \
    return Pack(a.native op b.native);                                     \
  }                                                                        \
  THRONG_PRIMITIVE Pack& operator op##=(const Pack & b) { return *this = *this op b; }
  THRONG_ARITHMETIC(+)
  THRONG_ARITHMETIC(-)
  THRONG_ARITHMETIC(*)
  THRONG_ARITHMETIC(/)
  THRONG_ARITHMETIC(&)
  THRONG_ARITHMETIC(|)
  THRONG_ARITHMETIC(^)
  THRONG_ARITHMETIC(<<)
  THRONG_ARITHMETIC(>>)
#undef THRONG_ARITHMETIC

  THRONG_PRIMITIVE Pack operator-() const { return Pack(-native); }

#if THRONG_PACK_BYTES == 64
#define THRONG_COMPARE(op, test) \
  Mask(x86::compare<x86::test.real, x86::test.integer>(a.native, b.native))
#else
#define THRONG_COMPARE(op, test) Mask((Words)(a.native op b.native))
#endif
#define THRONG_COMPARISON(op, test)                                        \
  THRONG_PRIMITIVE friend Mask operator op(const Pack& a, const Pack& b) { \
    return THRONG_COMPARE(op, test);                                       \
  }
  THRONG_COMPARISON(==, equal)
  THRONG_COMPARISON(!=, unequal)
  THRONG_COMPARISON(<, less)
  THRONG_COMPARISON(<=, at_most)
  THRONG_COMPARISON(>, greater)
  THRONG_COMPARISON(>=, at_least)
#undef THRONG_COMPARISON
#undef THRONG_COMPARE

  THRONG_PRIMITIVE friend Pack select(const Mask& mask, const Pack& yes, const Pack& no) {
#if THRONG_PACK_BYTES > 16
    return Pack(x86::select(mask.native, yes.native, no.native));
#else
    return Pack((Vector<T>)((mask.native & (Words)yes.native) | (~mask.native & (Words)no.native)));
#endif
  }

  THRONG_PRIMITIVE friend Pack minimum(const Pack& a, const Pack& b) {
    const Vector<T> x = a.native;
    const Vector<T> y = b.native;
#if THRONG_PACK_BYTES == 64 && !defined(__clang__)
    if constexpr (std::same_as<T, float>) {
      return Pack(x86::minimum(x, y));
    }
#endif
    return Pack(x < y ? x : y);
  }

  THRONG_PRIMITIVE friend Pack maximum(const Pack& a, const Pack& b) {
    const Vector<T> x = a.native;
    const Vector<T> y = b.native;
    return Pack(y < x ? x : y);
  }

  THRONG_PRIMITIVE friend Pack abs(const Pack& a) {
    if constexpr (std::floating_point<T>) {
      return Pack((Vector<T>)((Words)a.native & (std::numeric_limits<Int>::max)()));
    } else {
      return maximum(a, -a);
    }
  }

  THRONG_PRIMITIVE friend Pack sqrt(const Pack& a) {
#if __has_builtin(__builtin_elementwise_sqrt)
    return Pack(__builtin_elementwise_sqrt(a.native));
#elif THRONG_PACK_BYTES > 16 && !defined(__clang__)
    return Pack(x86::sqrt(a.native));
#else
    Pack root = a;
    for (std::size_t lane = 0; lane < size; ++lane) {
      root.native[lane] = std::sqrt(a.native[lane]);
    }
    return root;
#endif
  }

  Vector<T> native;

 private:
  using Lanes = std::make_index_sequence<size>;

  template <std::size_t... I>
  THRONG_PRIMITIVE static Pack iota(std::index_sequence<I...>) {
    return Pack(Vector<T>{static_cast<T>(I)...});
  }

  template <std::size_t... I>
  THRONG_PRIMITIVE static Pack gather(const T* source, const std::int32_t* indices,
                                      std::index_sequence<I...>) {
    return Pack(Vector<T>{source[indices[I]]...});
  }

  template <std::size_t Offset, std::size_t... I>
  THRONG_PRIMITIVE Pack slide(const Pack& next, std::index_sequence<I...>) const {
    return Pack(__builtin_shufflevector(native, next.native, (I + Offset)...));
  }

  template <bool Least, std::size_t Stride, std::size_t... I>
  THRONG_PRIMITIVE T fold(std::index_sequence<I...> lanes) const {
    if constexpr (Stride == 0) {
      return native[0];
    } else {
      const Pack partner(__builtin_shufflevector(native, native, (I ^ Stride)...));
      const Pack better = Least ? minimum(*this, partner) : maximum(*this, partner);
      return better.template fold<Least, Stride / 2>(lanes);
    }
  }
};

template <Lane T>
THRONG_PRIMITIVE Pack<T> select(const typename Pack<T>::Mask& mask, T yes, T no) {
  return select(mask, Pack<T>(yes), Pack<T>(no));
}

/// Names this level to a kernel.
struct Isa {
  template <Lane T>
  using PackOf = Pack<T>;
};
