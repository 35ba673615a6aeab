// The mathematical functions that every .cu file sees: the host's libm, and CUDA's additions to it.
#pragma once

// In C++ these two put the float overloads, and isnan and its kin, in the global namespace.
#include <math.h>
#include <stdlib.h>

#include <type_traits>

namespace cuguard::detail::emulator::math {

double sinpi(double x) noexcept;
double cospi(double x) noexcept;
double erfinv(double x) noexcept;
double erfcinv(double x) noexcept;
double erfcx(double x) noexcept;
double normcdf(double x) noexcept;
double cyl_bessel_i(int order, double x) noexcept;

/// The Euclidean length, with no overflow on the way.
template <class T>
double norm(int count, const T* coordinates) noexcept {
  long double length = 0;
  for (int i = 0; i < count; ++i) length = hypotl(length, coordinates[i]);
  return static_cast<double>(length);
}

template <class... T>
double norm_of(T... coordinates) noexcept {
  const double all[] = {coordinates...};
  return norm(sizeof...(T), all);
}

template <class T>
T smaller(T a, T b) noexcept {
  if constexpr (std::is_floating_point_v<T>) return fmin(a, b);
  return b < a ? b : a;
}

template <class T>
T larger(T a, T b) noexcept {
  if constexpr (std::is_floating_point_v<T>) return fmax(a, b);
  return a < b ? b : a;
}

}  // namespace cuguard::detail::emulator::math

// The float forms are computed as doubles, which is well within CUDA's error bounds.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define CUGUARD_FUNCTION(T, name, parameters, result) \
  inline T name parameters noexcept {                 \
    namespace math = cuguard::detail::emulator::math; \
    return static_cast<T>(result);                    \
  }
#define CUGUARD_UNARY(name, result)                                                      \
  inline double name(double x) noexcept { return result; }                               \
  inline float name##f(float x) noexcept { return static_cast<float>(name(double{x})); } \
  inline float name(float x) noexcept { return name##f(x); }
// NOLINTEND(bugprone-macro-parentheses)

// C23 took these over from CUDA, so a recent C library has all but the overloads.
#if __GLIBC_PREREQ(2, 41)
inline float sinpi(float x) noexcept { return sinpif(x); }
inline float cospi(float x) noexcept { return cospif(x); }
#else
CUGUARD_UNARY(sinpi, cuguard::detail::emulator::math::sinpi(x))
CUGUARD_UNARY(cospi, cuguard::detail::emulator::math::cospi(x))
#endif
#if __GLIBC_PREREQ(2, 42)
inline float rsqrt(float x) noexcept { return rsqrtf(x); }
#else
CUGUARD_UNARY(rsqrt, 1 / sqrt(x))
#endif

CUGUARD_UNARY(rcbrt, 1 / cbrt(x))
CUGUARD_UNARY(erfinv, cuguard::detail::emulator::math::erfinv(x))
CUGUARD_UNARY(erfcinv, cuguard::detail::emulator::math::erfcinv(x))
CUGUARD_UNARY(erfcx, cuguard::detail::emulator::math::erfcx(x))
CUGUARD_UNARY(normcdf, cuguard::detail::emulator::math::normcdf(x))
CUGUARD_UNARY(normcdfinv, 0 - M_SQRT2 * erfcinv(2 * x))
CUGUARD_UNARY(cyl_bessel_i0, cuguard::detail::emulator::math::cyl_bessel_i(0, x))
CUGUARD_UNARY(cyl_bessel_i1, cuguard::detail::emulator::math::cyl_bessel_i(1, x))

CUGUARD_FUNCTION(double, norm, (int count, const double* p), math::norm(count, p))
CUGUARD_FUNCTION(float, normf, (int count, const float* p), math::norm(count, p))
CUGUARD_FUNCTION(double, rnorm, (int count, const double* p), 1 / math::norm(count, p))
CUGUARD_FUNCTION(float, rnormf, (int count, const float* p), 1 / math::norm(count, p))
CUGUARD_FUNCTION(double, rhypot, (double a, double b), 1 / math::norm_of(a, b))
CUGUARD_FUNCTION(float, rhypotf, (float a, float b), 1 / math::norm_of(a, b))
CUGUARD_FUNCTION(double, norm3d, (double a, double b, double c), math::norm_of(a, b, c))
CUGUARD_FUNCTION(float, norm3df, (float a, float b, float c), math::norm_of(a, b, c))
CUGUARD_FUNCTION(double, rnorm3d, (double a, double b, double c), 1 / math::norm_of(a, b, c))
CUGUARD_FUNCTION(float, rnorm3df, (float a, float b, float c), 1 / math::norm_of(a, b, c))
CUGUARD_FUNCTION(double, norm4d, (double a, double b, double c, double d), math::norm_of(a, b, c, d))
CUGUARD_FUNCTION(float, norm4df, (float a, float b, float c, float d), math::norm_of(a, b, c, d))
CUGUARD_FUNCTION(double, rnorm4d, (double a, double b, double c, double d), 1 / math::norm_of(a, b, c, d))
CUGUARD_FUNCTION(float, rnorm4df, (float a, float b, float c, float d), 1 / math::norm_of(a, b, c, d))

#undef CUGUARD_UNARY
#undef CUGUARD_FUNCTION

inline void sincospi(double x, double* sine, double* cosine) noexcept {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

inline void sincospif(float x, float* sine, float* cosine) noexcept {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

inline void sincospi(float x, float* sine, float* cosine) noexcept { sincospif(x, sine, cosine); }
inline void sincos(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }
inline float exp10(float x) noexcept { return exp10f(x); }
inline float fdividef(float x, float y) noexcept { return x / y; }

// The fast forms are as accurate as the ordinary ones here. glibc declares these names and exports none.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return exp10f(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline void __sincosf(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }

/// A card goes through the logarithm, so that a negative base gives NaN whatever the power.
inline float __powf(float x, float y) noexcept { return static_cast<float>(exp2(y * log2(double{x}))); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// A card multiplies by the reciprocal, which is 0 for a divisor above 2^126.
inline float __fdividef(float x, float y) noexcept {
  return fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y;
}

inline float __saturatef(float x) noexcept { return x > 0 ? fminf(x, 1) : 0; }

// Exactly CUDA's overloads. They are no templates, so they win over std::min and std::max as they do there.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CUGUARD_EXTREMA(prefix, Result, A, B)                                                        \
  inline Result prefix##min(A a, B b) noexcept {                                                     \
    return cuguard::detail::emulator::math::smaller(static_cast<Result>(a), static_cast<Result>(b)); \
  }                                                                                                  \
  inline Result prefix##max(A a, B b) noexcept {                                                     \
    return cuguard::detail::emulator::math::larger(static_cast<Result>(a), static_cast<Result>(b));  \
  }
#define CUGUARD_MIXED_EXTREMA(Weaker, Stronger) \
  CUGUARD_EXTREMA(, Weaker, Weaker, Weaker)     \
  CUGUARD_EXTREMA(, Stronger, Weaker, Stronger) \
  CUGUARD_EXTREMA(, Stronger, Stronger, Weaker) \
  CUGUARD_EXTREMA(, Stronger, Stronger, Stronger)
// NOLINTEND(bugprone-macro-parentheses)

CUGUARD_MIXED_EXTREMA(int, unsigned)
CUGUARD_MIXED_EXTREMA(long, unsigned long)
CUGUARD_MIXED_EXTREMA(long long, unsigned long long)
CUGUARD_MIXED_EXTREMA(float, double)
CUGUARD_EXTREMA(u, unsigned, unsigned, unsigned)
CUGUARD_EXTREMA(ll, long long, long long, long long)
CUGUARD_EXTREMA(ull, unsigned long long, unsigned long long, unsigned long long)

#undef CUGUARD_MIXED_EXTREMA
#undef CUGUARD_EXTREMA
