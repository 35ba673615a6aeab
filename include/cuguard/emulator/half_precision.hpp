// What the toolkit's headers for half and bfloat16 hide from a host compiler, written once for both.
#pragma once

#include <cuguard/emulator/prelude.hpp>

namespace cuguard::detail::emulator {

/// `a * b + c`, rounded to odd, so that rounding it again to 16 bits gives what a single rounding would.
inline double narrow_fma(float a, float b, float c) noexcept {
  const double product = double{a} * b;
  const double sum = product + c;
  if (!isfinite(sum)) return sum;
  const double share_of_c = sum - product;
  const double error = (product - (sum - share_of_c)) + (c - share_of_c);
  if (error == 0 || (bits_as<unsigned long long>(sum) & 1) != 0) return sum;
  return nextafter(sum, copysign(HUGE_VAL, error));
}

}  // namespace cuguard::detail::emulator

// In these macros T is the scalar, T2 its pair, and `word` what the toolkit's function names call T.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CUGUARD_HALF_FUNCTION(T, T2, word, name, result) \
  inline T h##name(T value) noexcept {                   \
    const double x = __##word##2float(value);            \
    return __double2##word(result);                      \
  }                                                      \
  inline T2 h2##name(T2 pair) noexcept { return {h##name(pair.x), h##name(pair.y)}; }

#define CUGUARD_HALF_MATH(T, T2, word)                \
  CUGUARD_HALF_FUNCTION(T, T2, word, trunc, trunc(x)) \
  CUGUARD_HALF_FUNCTION(T, T2, word, ceil, ceil(x))   \
  CUGUARD_HALF_FUNCTION(T, T2, word, floor, floor(x)) \
  CUGUARD_HALF_FUNCTION(T, T2, word, rint, rint(x))   \
  CUGUARD_HALF_FUNCTION(T, T2, word, sqrt, sqrt(x))   \
  CUGUARD_HALF_FUNCTION(T, T2, word, rsqrt, rsqrt(x)) \
  CUGUARD_HALF_FUNCTION(T, T2, word, rcp, 1 / x)      \
  CUGUARD_HALF_FUNCTION(T, T2, word, log, log(x))     \
  CUGUARD_HALF_FUNCTION(T, T2, word, log2, log2(x))   \
  CUGUARD_HALF_FUNCTION(T, T2, word, log10, log10(x)) \
  CUGUARD_HALF_FUNCTION(T, T2, word, exp, exp(x))     \
  CUGUARD_HALF_FUNCTION(T, T2, word, exp2, exp2(x))   \
  CUGUARD_HALF_FUNCTION(T, T2, word, exp10, exp10(x)) \
  CUGUARD_HALF_FUNCTION(T, T2, word, sin, sin(x))     \
  CUGUARD_HALF_FUNCTION(T, T2, word, cos, cos(x))     \
  CUGUARD_HALF_FUNCTION(T, T2, word, tanh, tanh(x))   \
  CUGUARD_HALF_FUNCTION(T, T2, word, tanh_approx, tanh(x))

#define CUGUARD_HALF_FMA_FORM(T, T2, word, suffix, result)                                           \
  inline T __hfma##suffix(T a, T b, T c) noexcept {                                                  \
    const double x = cuguard::detail::emulator::narrow_fma(__##word##2float(a), __##word##2float(b), \
                                                           __##word##2float(c));                     \
    return __double2##word(result);                                                                  \
  }                                                                                                  \
  inline T2 __hfma2##suffix(T2 a, T2 b, T2 c) noexcept {                                             \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                           \
  }

#define CUGUARD_HALF_FMA(T, T2, word)                                                                  \
  CUGUARD_HALF_FMA_FORM(T, T2, word, , x)                                                              \
  CUGUARD_HALF_FMA_FORM(T, T2, word, _sat, x > 0 ? fmin(x, 1.0) : 0.0)                                 \
  CUGUARD_HALF_FMA_FORM(T, T2, word, _relu, x <= 0 ? 0.0 : x)                                          \
  inline T2 __hcmadd(T2 a, T2 b, T2 c) noexcept {                                                      \
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))}; \
  }

// The toolkit's `_rz` form saturates and knows what a NaN gives.
#define CUGUARD_HALF_TO_INTEGER(T, name, Integer)                        \
  inline Integer name##_rn(T x) noexcept { return name##_rz(hrint(x)); } \
  inline Integer name##_ru(T x) noexcept { return name##_rz(hceil(x)); } \
  inline Integer name##_rd(T x) noexcept { return name##_rz(hfloor(x)); }

#define CUGUARD_HALF_TO_INTEGERS(T, word)                       \
  CUGUARD_HALF_TO_INTEGER(T, __##word##2short, short)           \
  CUGUARD_HALF_TO_INTEGER(T, __##word##2ushort, unsigned short) \
  CUGUARD_HALF_TO_INTEGER(T, __##word##2int, int)               \
  CUGUARD_HALF_TO_INTEGER(T, __##word##2uint, unsigned)         \
  CUGUARD_HALF_TO_INTEGER(T, __##word##2ll, long long)          \
  CUGUARD_HALF_TO_INTEGER(T, __##word##2ull, unsigned long long)

#define CUGUARD_HALF_SHUFFLE(T, T2, name, Lane)                                                          \
  inline T2 name(unsigned mask, T2 value, Lane lane, int width = warpSize, CUGUARD_CALL_SITE) noexcept { \
    using cuguard::detail::emulator::bits_as;                                                            \
    return bits_as<T2>(name(mask, bits_as<unsigned>(value), lane, width, site));                         \
  }                                                                                                      \
  inline T name(unsigned mask, T value, Lane lane, int width = warpSize, CUGUARD_CALL_SITE) noexcept {   \
    return name(mask, T2(value, value), lane, width, site).x;                                            \
  }

#define CUGUARD_HALF_MEMORY(T, T2)                                              \
  template <>                                                                   \
  inline constexpr bool cuguard::detail::emulator::takes_cache_hint<T> = true;  \
  template <>                                                                   \
  inline constexpr bool cuguard::detail::emulator::takes_cache_hint<T2> = true; \
  inline T atomicAdd(T* address, T value) noexcept {                            \
    using namespace cuguard::detail::emulator;                                  \
    return atomic_update(address, [=](T old) { return __hadd(old, value); });   \
  }                                                                             \
  inline T2 atomicAdd(T2* address, T2 value) noexcept {                         \
    cuguard::detail::emulator::require_aligned(address);                        \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};  \
  }

#define CUGUARD_HALF_PRECISION(T, T2, word)               \
  CUGUARD_HALF_MATH(T, T2, word)                          \
  CUGUARD_HALF_FMA(T, T2, word)                           \
  CUGUARD_HALF_TO_INTEGERS(T, word)                       \
  CUGUARD_HALF_SHUFFLE(T, T2, __shfl_sync, int)           \
  CUGUARD_HALF_SHUFFLE(T, T2, __shfl_up_sync, unsigned)   \
  CUGUARD_HALF_SHUFFLE(T, T2, __shfl_down_sync, unsigned) \
  CUGUARD_HALF_SHUFFLE(T, T2, __shfl_xor_sync, int)       \
  CUGUARD_HALF_MEMORY(T, T2)
// NOLINTEND(bugprone-macro-parentheses)
