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
  using Native = std::conditional_t<size == 16, __mmask16, __mmask8>;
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

  /// Lane i is true if `bytes[i] >= 0`.
  THRONG_PRIMITIVE static LaneMask not_negative(const std::int8_t* bytes) {
#if THRONG_PACK_BYTES == 64
    const auto* source = (const __m128i*)bytes;
    const __m128i lanes = size == 16 ? _mm_loadu_si128(source) : _mm_loadl_epi64(source);
    return LaneMask(static_cast<Native>(_mm_cmpge_epi8_mask(lanes, __m128i{})));
#else
    using Real = std::conditional_t<sizeof(Int) == 4, float, double>;
    return Pack<Real>::load(bytes) >= Real{0};
#endif
  }

  /// True in the first `count` lanes; any count is allowed.
  THRONG_PRIMITIVE static LaneMask first(std::size_t count) {
    return from_bits((1U << (count < size ? count : size)) - 1);
  }

  THRONG_PRIMITIVE std::uint32_t bits() const {
#if THRONG_PACK_BYTES == 64
    return native;
#elif THRONG_PACK_BYTES == 32
    return static_cast<std::uint32_t>(size == 8 ? _mm256_movemask_ps((__m256)native)
                                                : _mm256_movemask_pd((__m256d)native));
#elif defined(__SSE2__)
    return static_cast<std::uint32_t>(size == 4 ? _mm_movemask_ps((__m128)native)
                                                : _mm_movemask_pd((__m128d)native));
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

#if THRONG_PACK_BYTES > 16 || defined(__SSE2__)
  /// The same for signed bytes, which GCC would widen one at a time.
  THRONG_PRIMITIVE static Pack load(const std::int8_t* source)
    requires(narrow || std::floating_point<T>)
  {
    __m128i bytes{};
    if constexpr (size == 16) {
      bytes = _mm_loadu_si128((const __m128i*)source);
    } else {
      std::conditional_t<size == 8, std::int64_t, std::int32_t> word = 0;
      __builtin_memcpy(&word, source, size);
      bytes = _mm_set_epi64x(0, word);
    }
#if THRONG_PACK_BYTES == 64
    if constexpr (narrow) {
      const auto words = (Words)_mm512_maskz_cvtepi8_epi32(0xFFFF, bytes);
      return Pack(__builtin_convertvector(words, Vector<T>));
    } else {
      return Pack(_mm512_maskz_cvtepi32_pd(0xFF, _mm256_cvtepi8_epi32(bytes)));
    }
#elif THRONG_PACK_BYTES == 32
    if constexpr (narrow) {
      return Pack(__builtin_convertvector((Words)_mm256_cvtepi8_epi32(bytes), Vector<T>));
    } else {
      return Pack(_mm256_cvtepi32_pd(_mm_cvtepi8_epi32(bytes)));
    }
#else
    const __m128i pairs = _mm_unpacklo_epi8(bytes, bytes);
    const __m128i words = _mm_srai_epi32(_mm_unpacklo_epi16(pairs, pairs), 24);
    if constexpr (narrow) {
      return Pack(__builtin_convertvector((Words)words, Vector<T>));
    } else {
      return Pack(_mm_cvtepi32_pd(words));
    }
#endif
  }
#endif

  /// Touches only the first `count` numbers; the other lanes get `fill`.
  THRONG_PRIMITIVE static Pack load(const T* source, std::size_t count, T fill) {
#if THRONG_PACK_BYTES == 64
    const auto kept = Mask::first(count).native;
    const auto filled = (__m512i)Pack(fill).native;
    if constexpr (narrow) {
      return Pack((Vector<T>)_mm512_mask_loadu_epi32(filled, kept, source));
    } else {
      return Pack((Vector<T>)_mm512_mask_loadu_epi64(filled, kept, source));
    }
#elif THRONG_PACK_BYTES == 32
    const Mask kept = Mask::first(count);
    const auto lanes = _mm256_maskload_epi32((const int*)source, (__m256i)kept.native);
    return select(kept, Pack((Vector<T>)lanes), fill);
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
#if THRONG_PACK_BYTES == 64
    _mm512_stream_si512((__m512i*)target, (__m512i)native);
#elif THRONG_PACK_BYTES == 32
    _mm256_stream_si256((__m256i*)target, (__m256i)native);
#elif defined(__SSE2__)
    _mm_stream_si128((__m128i*)target, (__m128i)native);
#else
    store(target);
#endif
  }

  /// Writes the lanes where the mask is true, each in its own place.
  THRONG_PRIMITIVE void store(T* target, const Mask& mask) const {
#if THRONG_PACK_BYTES == 64
    if constexpr (narrow) {
      _mm512_mask_storeu_epi32(target, mask.native, (__m512i)native);
    } else {
      _mm512_mask_storeu_epi64(target, mask.native, (__m512i)native);
    }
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
    const auto lanes = (__m512i)native;
    if constexpr (narrow) {
      Pack((Vector<T>)_mm512_mask_compress_epi32(lanes, mask.native, lanes)).store(target);
    } else {
      Pack((Vector<T>)_mm512_mask_compress_epi64(lanes, mask.native, lanes)).store(target);
    }
    return static_cast<std::size_t>(__builtin_popcount(mask.native));
#elif THRONG_PACK_BYTES == 32
    const std::uint32_t words = LaneMask<std::int32_t>((Vector<std::int32_t>)mask.native).bits();
    const auto order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(set_bit_positions[words]));
    Pack((Vector<T>)_mm256_permutevar8x32_epi32((__m256i)native, order)).store(target);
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
#if THRONG_PACK_BYTES == 64
    if constexpr (Offset < size) {  // GCC would permute by a table, which overwrites an input
      Vector<T> held = next.native;
      asm("" : "+v"(held));  // and would load `next` a second time, as integers
      return Pack((Vector<T>)_mm512_maskz_alignr_epi32(0xFFFF, (__m512i)held, (__m512i)native,
                                                       Offset * sizeof(T) / 4));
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
#define THRONG_COMPARE(op, real, integer) compare<real, integer>(a, b)
#else
#define THRONG_COMPARE(op, real, integer) Mask((Words)(a.native op b.native))
#endif
#define THRONG_COMPARISON(op, real, integer)                               \
  THRONG_PRIMITIVE friend Mask operator op(const Pack& a, const Pack& b) { \
    return THRONG_COMPARE(op, real, integer);                              \
  }
  THRONG_COMPARISON(==, _CMP_EQ_OQ, _MM_CMPINT_EQ)
  THRONG_COMPARISON(!=, _CMP_NEQ_UQ, _MM_CMPINT_NE)
  THRONG_COMPARISON(<, _CMP_LT_OQ, _MM_CMPINT_LT)
  THRONG_COMPARISON(<=, _CMP_LE_OQ, _MM_CMPINT_LE)
  THRONG_COMPARISON(>, _CMP_GT_OQ, _MM_CMPINT_NLE)
  THRONG_COMPARISON(>=, _CMP_GE_OQ, _MM_CMPINT_NLT)
#undef THRONG_COMPARISON
#undef THRONG_COMPARE

  THRONG_PRIMITIVE friend Pack select(const Mask& mask, const Pack& yes, const Pack& no) {
#if THRONG_PACK_BYTES == 64
    if constexpr (std::same_as<T, float>) {
      return Pack(_mm512_mask_blend_ps(mask.native, no.native, yes.native));
    } else if constexpr (std::same_as<T, double>) {
      return Pack(_mm512_mask_blend_pd(mask.native, no.native, yes.native));
    } else if constexpr (narrow) {
      return Pack(
          (Vector<T>)_mm512_mask_blend_epi32(mask.native, (__m512i)no.native, (__m512i)yes.native));
    } else {
      return Pack(
          (Vector<T>)_mm512_mask_blend_epi64(mask.native, (__m512i)no.native, (__m512i)yes.native));
    }
#elif THRONG_PACK_BYTES == 32
    return Pack(
        (Vector<T>)_mm256_blendv_ps((__m256)no.native, (__m256)yes.native, (__m256)mask.native));
#else
    return Pack((Vector<T>)((mask.native & (Words)yes.native) | (~mask.native & (Words)no.native)));
#endif
  }

  THRONG_PRIMITIVE friend Pack minimum(const Pack& a, const Pack& b) {
    const Vector<T> x = a.native;
    const Vector<T> y = b.native;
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
#if THRONG_PACK_BYTES == 64
    if constexpr (narrow) {
      return Pack(_mm512_maskz_sqrt_ps(0xFFFF, a.native));
    } else {
      return Pack(_mm512_maskz_sqrt_pd(0xFF, a.native));
    }
#elif THRONG_PACK_BYTES == 32
    if constexpr (narrow) {
      return Pack(_mm256_sqrt_ps(a.native));
    } else {
      return Pack(_mm256_sqrt_pd(a.native));
    }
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

#if THRONG_PACK_BYTES == 64
  template <int Real, int Integer>
  THRONG_PRIMITIVE static Mask compare(const Pack& a, const Pack& b) {
    if constexpr (std::same_as<T, float>) {
      return Mask(_mm512_cmp_ps_mask(a.native, b.native, Real));
    } else if constexpr (std::same_as<T, double>) {
      return Mask(_mm512_cmp_pd_mask(a.native, b.native, Real));
    } else if constexpr (narrow && std::is_signed_v<T>) {
      return Mask(_mm512_cmp_epi32_mask((__m512i)a.native, (__m512i)b.native, Integer));
    } else if constexpr (narrow) {
      return Mask(_mm512_cmp_epu32_mask((__m512i)a.native, (__m512i)b.native, Integer));
    } else if constexpr (std::is_signed_v<T>) {
      return Mask(_mm512_cmp_epi64_mask((__m512i)a.native, (__m512i)b.native, Integer));
    } else {
      return Mask(_mm512_cmp_epu64_mask((__m512i)a.native, (__m512i)b.native, Integer));
    }
  }
#endif
};

/// Names this level to a kernel.
struct Isa {
  template <Lane T>
  using PackOf = Pack<T>;
};
