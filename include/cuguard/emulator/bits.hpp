// The integer intrinsics of the kernel language, and the casts between integers and floating-point bits.
#pragma once

#include <vector_types.h>

namespace cuguard::detail::emulator {

template <class To, class From>
To bits_as(const From& from) noexcept {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

inline unsigned long long join_words(unsigned low, unsigned high) noexcept {
  return static_cast<unsigned long long>(high) << 32 | low;
}

/// `sum` plus the products of the elements of `a` with those of `b` from `first` on, wrapping around.
template <class A, class B, class Word, class PackedA, class PackedB>
Word packed_dot(PackedA a, PackedB b, unsigned first, Word sum) noexcept {
  const auto a_bits = bits_as<unsigned>(a);
  const auto b_bits = bits_as<unsigned>(b);
  long long total = sum;
  for (unsigned i = 0; i < 4 / sizeof(A); ++i) {
    total += static_cast<A>(a_bits >> 8 * sizeof(A) * i) * static_cast<B>(b_bits >> 8 * (first + i));
  }
  return static_cast<Word>(total);
}

}  // namespace cuguard::detail::emulator

inline int __popc(unsigned x) noexcept { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) noexcept { return __builtin_popcountll(x); }
inline int __ffs(int x) noexcept { return __builtin_ffs(x); }
inline int __ffsll(long long x) noexcept { return __builtin_ffsll(x); }
inline int __clz(int x) noexcept { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }
inline int __clzll(long long x) noexcept {
  return x == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(x));
}

inline unsigned __brev(unsigned x) noexcept {
  x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
  x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
  return __builtin_bswap32((x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU));
}

inline unsigned long long __brevll(unsigned long long x) noexcept {
  return cuguard::detail::emulator::join_words(__brev(static_cast<unsigned>(x >> 32)),
                                               __brev(static_cast<unsigned>(x)));
}

inline unsigned short __nv_bswap16(unsigned short x) noexcept { return __builtin_bswap16(x); }
inline unsigned __nv_bswap32(unsigned x) noexcept { return __builtin_bswap32(x); }
inline unsigned long long __nv_bswap64(unsigned long long x) noexcept { return __builtin_bswap64(x); }

inline unsigned __fns(unsigned mask, unsigned base, int offset) noexcept {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += static_cast<unsigned>(step)) {
    if ((mask >> bit & 1) == 0) continue;
    offset -= step;
    if (offset == 0) return bit;
  }
  return ~0U;
}

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) noexcept {
  const unsigned long long bytes = cuguard::detail::emulator::join_words(x, y);
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  }
  return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) noexcept {
  if (shift >= 32) return low;
  return static_cast<unsigned>(cuguard::detail::emulator::join_words(low, high) << shift >> 32);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) noexcept {
  if (shift >= 32) return high;
  return static_cast<unsigned>(cuguard::detail::emulator::join_words(low, high) >> shift);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) noexcept {
  return __funnelshift_lc(low, high, shift & 31);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) noexcept {
  return __funnelshift_rc(low, high, shift & 31);
}

inline int __mul24(int x, int y) noexcept {
  const auto low_24_bits = [](int value) { return ((value & 0xffffffLL) ^ 0x800000) - 0x800000; };
  return static_cast<int>(low_24_bits(x) * low_24_bits(y));
}

inline unsigned __umul24(unsigned x, unsigned y) noexcept { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) noexcept { return static_cast<int>(1LL * x * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) noexcept {
  return static_cast<unsigned>(1ULL * x * y >> 32);
}

inline long long __mul64hi(long long x, long long y) noexcept {
  return static_cast<long long>(static_cast<__int128_t>(x) * y >> 64);
}

inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) noexcept {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(x) * y >> 64);
}

inline unsigned __sad(int x, int y, unsigned z) noexcept {
  return static_cast<unsigned>(__builtin_llabs(0LL + x - y)) + z;
}

inline unsigned __usad(unsigned x, unsigned y, unsigned z) noexcept { return (x < y ? y - x : x - y) + z; }
inline int __hadd(int x, int y) noexcept { return (x & y) + ((x ^ y) >> 1); }
inline int __rhadd(int x, int y) noexcept { return (x | y) - ((x ^ y) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) noexcept { return (x & y) + ((x ^ y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) noexcept { return (x | y) - ((x ^ y) >> 1); }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CUGUARD_DOT_PRODUCTS(Word, Short, Byte, Shorts, Bytes)             \
  inline Word __dp4a(Bytes a, Bytes b, Word c) noexcept {                  \
    return cuguard::detail::emulator::packed_dot<Byte, Byte>(a, b, 0, c);  \
  }                                                                        \
  inline Word __dp2a_lo(Shorts a, Bytes b, Word c) noexcept {              \
    return cuguard::detail::emulator::packed_dot<Short, Byte>(a, b, 0, c); \
  }                                                                        \
  inline Word __dp2a_hi(Shorts a, Bytes b, Word c) noexcept {              \
    return cuguard::detail::emulator::packed_dot<Short, Byte>(a, b, 2, c); \
  }
#define CUGUARD_BIT_CAST(name, To, From) \
  inline To name(From x) noexcept { return cuguard::detail::emulator::bits_as<To>(x); }
// NOLINTEND(bugprone-macro-parentheses)

CUGUARD_DOT_PRODUCTS(int, short, signed char, int, int)
CUGUARD_DOT_PRODUCTS(int, short, signed char, short2, char4)
CUGUARD_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, unsigned, unsigned)
CUGUARD_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4)

CUGUARD_BIT_CAST(__float_as_int, int, float)
CUGUARD_BIT_CAST(__float_as_uint, unsigned, float)
CUGUARD_BIT_CAST(__int_as_float, float, int)
CUGUARD_BIT_CAST(__uint_as_float, float, unsigned)
CUGUARD_BIT_CAST(__double_as_longlong, long long, double)
CUGUARD_BIT_CAST(__longlong_as_double, double, long long)

#undef CUGUARD_BIT_CAST
#undef CUGUARD_DOT_PRODUCTS

inline int __double2hiint(double x) noexcept { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) noexcept { return static_cast<int>(__double_as_longlong(x)); }

inline double __hiloint2double(int high, int low) noexcept {
  using namespace cuguard::detail::emulator;
  return bits_as<double>(join_words(static_cast<unsigned>(low), static_cast<unsigned>(high)));
}
