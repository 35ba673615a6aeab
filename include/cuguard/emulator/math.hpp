// The mathematical functions that every .cu file sees: the host's libm, and CUDA's additions to it.
#pragma once

#include <math.h>

#include <type_traits>

namespace cuguard::detail::emulator {

/// The result of `min` and `max`, which exist for two integers or for two floating-point numbers.
template <class A, class B>
using extremum_t = std::enable_if_t<std::is_floating_point_v<A> == std::is_floating_point_v<B>,
                                    decltype(std::enable_if_t<std::is_arithmetic_v<A>, A>() +
                                             std::enable_if_t<std::is_arithmetic_v<B>, B>())>;

}  // namespace cuguard::detail::emulator

template <class A, class B, class Result = cuguard::detail::emulator::extremum_t<A, B>>
Result min(A a, B b) noexcept {
  const auto x = static_cast<Result>(a);
  const auto y = static_cast<Result>(b);
  if constexpr (std::is_floating_point_v<Result>) {
    return fmin(x, y);
  } else {
    return y < x ? y : x;
  }
}

template <class A, class B, class Result = cuguard::detail::emulator::extremum_t<A, B>>
Result max(A a, B b) noexcept {
  const auto x = static_cast<Result>(a);
  const auto y = static_cast<Result>(b);
  if constexpr (std::is_floating_point_v<Result>) {
    return fmax(x, y);
  } else {
    return x < y ? y : x;
  }
}
