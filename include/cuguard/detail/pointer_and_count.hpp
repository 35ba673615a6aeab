// The parameter of `to_device` that takes a pointer and a count in braces.
//
// C++ deduces no type from `{pointer, n}`. So there is an overload for each of the usual element types, and
// any other is named by the caller.
#pragma once

#include <cuguard/detail/site.hpp>

namespace cuguard::detail {

template <class T>
struct pointer_and_count {
  pointer_and_count(const T* pointer, count size) : first(pointer), n(size) {}

  const T* first;
  count n;
};

/// T, but neither deduced nor known before the template is used.
template <class T, int = 0>
struct deferred {
  using type = T;
};

template <class T>
inline constexpr bool is_usual_element = false;

struct pointer_to_unusual_and_count {
  template <class T, require<!is_usual_element<T>> = 0>
  pointer_to_unusual_and_count(const T*, count) {}
};

}  // namespace cuguard::detail
