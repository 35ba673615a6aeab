// Parameter types that take in a number, a name or a place in the user's source.
#pragma once

#include <cuguard/detail/config.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace cuguard::detail {

template <bool Condition>
using require = std::enable_if_t<Condition, int>;

template <class T>
using plain = std::remove_cv_t<std::remove_reference_t<T>>;

/// A line of source. As a default argument, `site::here()` is the caller's.
struct site {
  const char* file = nullptr;
  int line = 0;

  CUGUARD_INLINE static constexpr site here(const char* file = __builtin_FILE(),
                                            int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// Accepts what a raw pointer's `[]` does: integers, unscoped enums and classes that convert to them.
template <class I>
using if_integer = require<std::is_integral_v<decltype(+std::declval<I>())>>;

/// An index with the line that wrote it: `operator[]` can have no default argument, but its parameter can.
struct subscript {
  std::ptrdiff_t value;
  site at;

  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE constexpr subscript(I i, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : value(static_cast<std::ptrdiff_t>(+i)), at{file, line} {}
};

/// A number of elements of any integer type, which remembers whether it was negative.
struct count {
  std::size_t bits;
  bool negative;

  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE constexpr count(I n)
      : bits(static_cast<std::size_t>(+n)),
        negative(std::is_signed_v<decltype(+n)> && static_cast<std::ptrdiff_t>(+n) < 0) {}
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
