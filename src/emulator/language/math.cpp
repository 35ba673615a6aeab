// The special functions that CUDA adds to libm. The spare bits of a long double absorb the rounding errors.
#include <cuguard/emulator/math.hpp>

namespace cuguard::detail::emulator::math {
namespace {

constexpr long double pi = M_PIl;
constexpr long double slope_of_erf_at_0 = M_2_SQRTPIl;

// Newton's method needs at most six steps from the starting points below.
constexpr int newton_steps = 8;

/// For `y` in [-1/2, 1/2].
long double central_erfinv(long double y) {
  long double x = y / slope_of_erf_at_0;
  for (int i = 0; i < newton_steps; ++i) x -= (erfl(x) - y) / (slope_of_erf_at_0 * expl(-x * x));
  return x;
}

/// For `y` up to 1/2. It solves for the logarithm, which is close to a parabola even far out.
long double tail_erfcinv(long double y) {
  if (y == 0) return HUGE_VALL;
  long double x = sqrtl(-logl(y));
  for (int i = 0; i < newton_steps; ++i) {
    const long double tail = erfcl(x);
    x += logl(tail / y) * tail / (slope_of_erf_at_0 * expl(-x * x));
  }
  return x;
}

}  // namespace

// Both reduce the argument exactly, so that whole and half turns give exact zeros.
double sinpi(double x) noexcept {
  double turn = remainder(x, 2.0);
  if (fabs(turn) > 0.5) turn = copysign(1.0, turn) - turn;
  return turn == 0 ? copysign(0.0, x) : static_cast<double>(sinl(pi * turn));
}

double cospi(double x) noexcept { return static_cast<double>(sinl(pi * (0.5L - fabs(remainder(x, 2.0))))); }

double erfinv(double x) noexcept {
  if (x == 0) return x;
  if (fabs(x) <= 0.5) return static_cast<double>(central_erfinv(x));
  return copysign(static_cast<double>(tail_erfcinv(1 - fabs(x))), x);
}

double erfcinv(double x) noexcept {
  if (x < 0.5) return static_cast<double>(tail_erfcinv(x));
  if (x > 1.5) return static_cast<double>(-tail_erfcinv(2 - x));
  return erfinv(1 - x);
}

double erfcx(double x) noexcept {
  const long double square = static_cast<long double>(x) * x;
  if (x < 25) return static_cast<double>(expl(square) * erfcl(x));
  // The factors would overflow and underflow, and here the asymptotic series is exact to the last bit.
  long double sum = 1;
  for (int k = 10; k > 0; --k) sum = 1 - (2 * k - 1) * sum / (2 * square);
  return static_cast<double>(sum * slope_of_erf_at_0 / 2 / x);
}

double normcdf(double x) noexcept { return static_cast<double>(erfcl(-x * M_SQRT1_2l) / 2); }

double cyl_bessel_i(int order, double x) noexcept {
  constexpr double surely_overflows = 720;
  if (fabs(x) > surely_overflows) return order == 0 ? HUGE_VAL : copysign(HUGE_VAL, x);
  if (isnan(x)) return x;
  const long double half = x / 2.0L;
  long double term = order == 0 ? 1 : half;
  long double sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 0x1p-64L; ++k) {
    term *= half * half / (k * (k + order));
    sum += term;
  }
  return static_cast<double>(sum);
}

}  // namespace cuguard::detail::emulator::math
