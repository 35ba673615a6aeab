// Conversions and arithmetic that name their rounding: `_rn` to nearest, `_rz` towards zero, `_ru` up and
// `_rd` down.
#pragma once

#include <math.h>

#include <limits>
#include <type_traits>

namespace cuguard::detail::emulator {

enum class rounding { nearest, towards_zero, up, down };

/// Saturates, and gives a NaN the value that PTX's `cvt` does.
template <class To, class From>
To round_to_integer(From x, rounding mode) noexcept {
  using limits = std::numeric_limits<To>;
  if (isnan(x))
    return sizeof(From) == 8 || sizeof(To) == 8 ? static_cast<To>(1ULL << (8 * sizeof(To) - 1)) : 0;
  if (mode == rounding::nearest) x = rint(x);
  if (mode == rounding::up) x = ceil(x);
  if (mode == rounding::down) x = floor(x);
  if (x <= static_cast<From>(limits::min())) return limits::min();
  if (x >= static_cast<From>(limits::max())) return limits::max();
  return static_cast<To>(x);
}

template <class To, class From>
To round_to_floating(From x, rounding mode) noexcept {
  const auto nearest = static_cast<To>(x);
  // A long double holds every 64-bit integer.
  const auto exact = static_cast<long double>(x);
  if (mode == rounding::towards_zero) mode = exact < 0 ? rounding::up : rounding::down;
  constexpr To infinity = std::numeric_limits<To>::infinity();
  if (mode == rounding::up && nearest < exact) return nextafter(nearest, infinity);
  if (mode == rounding::down && nearest > exact) return nextafter(nearest, -infinity);
  return nearest;
}

/// Sets the CPU's rounding mode, and returns the one that it had.
rounding exchange_rounding(rounding mode) noexcept;

/// Keeps the compiler from folding a value, fusing it into a multiply-add, or moving its use across a call.
template <class T>
T opaque(T value) noexcept {
  const volatile T copy = value;
  return copy;
}

template <class Operation>
auto compute_rounded(rounding mode, Operation operation) noexcept {
  if (mode == rounding::nearest) return opaque(operation());
  const rounding previous = exchange_rounding(mode);
  const auto result = opaque(operation());
  exchange_rounding(previous);
  return result;
}

}  // namespace cuguard::detail::emulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define CUGUARD_IN_MODE(Result, name, parameters, chosen, ...)         \
  inline Result name parameters noexcept {                             \
    using namespace cuguard::detail::emulator;                         \
    constexpr auto mode = cuguard::detail::emulator::rounding::chosen; \
    return __VA_ARGS__;                                                \
  }
#define CUGUARD_IN_EVERY_MODE(Result, name, parameters, ...)                \
  CUGUARD_IN_MODE(Result, name##_rn, parameters, nearest, __VA_ARGS__)      \
  CUGUARD_IN_MODE(Result, name##_rz, parameters, towards_zero, __VA_ARGS__) \
  CUGUARD_IN_MODE(Result, name##_ru, parameters, up, __VA_ARGS__)           \
  CUGUARD_IN_MODE(Result, name##_rd, parameters, down, __VA_ARGS__)
#define CUGUARD_TO_INTEGER(name, From, To) \
  CUGUARD_IN_EVERY_MODE(To, name, (From x), round_to_integer<To>(x, mode))
#define CUGUARD_TO_FLOATING(name, From, To) \
  CUGUARD_IN_EVERY_MODE(To, name, (From x), round_to_floating<To>(x, mode))
#define CUGUARD_ARITHMETIC(T, name, parameters, result) \
  CUGUARD_IN_EVERY_MODE(T, name, parameters, compute_rounded(mode, [=] { return result; }))
// NOLINTEND(bugprone-macro-parentheses)

CUGUARD_TO_INTEGER(__float2int, float, int)
CUGUARD_TO_INTEGER(__float2uint, float, unsigned)
CUGUARD_TO_INTEGER(__float2ll, float, long long)
CUGUARD_TO_INTEGER(__float2ull, float, unsigned long long)
CUGUARD_TO_INTEGER(__double2int, double, int)
CUGUARD_TO_INTEGER(__double2uint, double, unsigned)
CUGUARD_TO_INTEGER(__double2ll, double, long long)
CUGUARD_TO_INTEGER(__double2ull, double, unsigned long long)

CUGUARD_TO_FLOATING(__int2float, int, float)
CUGUARD_TO_FLOATING(__uint2float, unsigned, float)
CUGUARD_TO_FLOATING(__ll2float, long long, float)
CUGUARD_TO_FLOATING(__ull2float, unsigned long long, float)
CUGUARD_TO_FLOATING(__double2float, double, float)
CUGUARD_TO_FLOATING(__ll2double, long long, double)
CUGUARD_TO_FLOATING(__ull2double, unsigned long long, double)
inline double __int2double_rn(int x) noexcept { return x; }
inline double __uint2double_rn(unsigned x) noexcept { return x; }

CUGUARD_ARITHMETIC(float, __fadd, (float x, float y), opaque(x) + opaque(y))
CUGUARD_ARITHMETIC(float, __fsub, (float x, float y), opaque(x) - opaque(y))
CUGUARD_ARITHMETIC(float, __fmul, (float x, float y), opaque(x) * opaque(y))
CUGUARD_ARITHMETIC(float, __fdiv, (float x, float y), opaque(x) / opaque(y))
CUGUARD_ARITHMETIC(float, __frcp, (float x), 1 / opaque(x))
CUGUARD_ARITHMETIC(float, __fsqrt, (float x), sqrtf(opaque(x)))
CUGUARD_ARITHMETIC(float, __fmaf, (float x, float y, float z), fmaf(opaque(x), opaque(y), opaque(z)))
CUGUARD_ARITHMETIC(float, __fmaf_ieee, (float x, float y, float z), fmaf(opaque(x), opaque(y), opaque(z)))
CUGUARD_ARITHMETIC(double, __dadd, (double x, double y), opaque(x) + opaque(y))
CUGUARD_ARITHMETIC(double, __dsub, (double x, double y), opaque(x) - opaque(y))
CUGUARD_ARITHMETIC(double, __dmul, (double x, double y), opaque(x) * opaque(y))
CUGUARD_ARITHMETIC(double, __ddiv, (double x, double y), opaque(x) / opaque(y))
CUGUARD_ARITHMETIC(double, __drcp, (double x), 1 / opaque(x))
CUGUARD_ARITHMETIC(double, __dsqrt, (double x), sqrt(opaque(x)))
CUGUARD_ARITHMETIC(double, __fma, (double x, double y, double z), fma(opaque(x), opaque(y), opaque(z)))
inline float __frsqrt_rn(float x) noexcept { return static_cast<float>(1 / sqrtl(x)); }

#undef CUGUARD_ARITHMETIC
#undef CUGUARD_TO_FLOATING
#undef CUGUARD_TO_INTEGER
#undef CUGUARD_IN_EVERY_MODE
#undef CUGUARD_IN_MODE
