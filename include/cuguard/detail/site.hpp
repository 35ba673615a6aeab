// Parameter types that take in a number or a name.
#pragma once

#include <cuguard/source_line.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace cuguard::detail {

template <bool Condition>
using require = std::enable_if_t<Condition, int>;

template <class T>
using plain = std::remove_cv_t<std::remove_reference_t<T>>;

/// Accepts what a raw pointer's `[]` does: integers, unscoped enums and classes that convert to them.
template <class I>
using if_integer = require<std::is_integral_v<decltype(+std::declval<I>())>>;

// In device code, nvcc gives `__builtin_LINE` the line of the last template constraint that it looked at
// while resolving the call. So no function that a kernel calls with its line, and no parameter of one, has
// any.

/// Out of line, or nvcc merges it with the test before it into one that it cannot drop.
__host__ __device__ inline __attribute__((noinline)) bool is_below_on_second_look(std::ptrdiff_t i,
                                                                                  std::size_t extent) {
  return static_cast<std::size_t>(i) < extent;
}

/// An index with the line that wrote it: `operator[]` can have no default argument, but its parameter can.
struct subscript {
  static constexpr std::size_t most_plain = 0x7FFFFFFF;

  std::ptrdiff_t value;
  site at;
  bool narrow;  // Whether 32 bits hold it, which a GPU compares in one instruction.

  template <class I>
  CUGUARD_INLINE constexpr subscript(I i, site line = site::on_either_side())
      : value(static_cast<std::ptrdiff_t>(+i)), at(line), narrow(sizeof(+i) == 4) {
    static_assert(std::is_integral_v<decltype(+i)>, "cuguard: an index must be an integer");
  }

  /// True only if it is below `extent`, and always then unless that is above `most_plain`. This is the
  /// condition of an `int` loop up to that extent, in which the compiler then drops the check.
  CUGUARD_INLINE constexpr bool is_plainly_within(std::size_t extent) const {
    const auto low = static_cast<int>(value);
    return narrow ? low >= 0 && low < static_cast<int>(extent) : static_cast<std::size_t>(value) < extent;
  }

  CUGUARD_INLINE bool is_within(std::size_t extent) const {
    return __builtin_expect(is_plainly_within(extent), true) ||
           (narrow && is_below_on_second_look(value, extent));
  }
};

/// A number of elements of any integer type, which remembers whether it was negative.
struct count {
  std::size_t bits;
  bool negative;

  CUGUARD_INLINE constexpr count(long long n) : bits(static_cast<std::size_t>(n)), negative(n < 0) {}
  CUGUARD_INLINE constexpr count(long n) : count(static_cast<long long>(n)) {}
  CUGUARD_INLINE constexpr count(int n) : count(static_cast<long long>(n)) {}
  CUGUARD_INLINE constexpr count(unsigned long long n) : bits(n), negative(false) {}
  CUGUARD_INLINE constexpr count(unsigned long n) : bits(n), negative(false) {}
  CUGUARD_INLINE constexpr count(unsigned n) : bits(n), negative(false) {}
};

/// A buffer's name, from any kind of string.
struct label {
  std::string_view text;

  label() = default;
  label(const char* name) : text(name == nullptr ? "" : name) {}
  template <class S, require<std::is_class_v<S> && std::is_convertible_v<const S&, std::string_view>> = 0>
  label(const S& name) : text(name) {}
};

}  // namespace cuguard::detail
