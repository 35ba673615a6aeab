// `std::copy` and `std::fill` for the iterators of host views. A check at each element keeps the compiler
// from using `memmove` or vector instructions, and makes these twenty times as slow. So they check the whole
// range once, and go element by element only to find the one that fails.
#pragma once

#include <cuguard/detail/host_bounds.hpp>

#include <vector>  // It has `std::copy` and `std::fill_n`. <algorithm> would add a tenth to each compile.

namespace cuguard::detail {
inline namespace CUGUARD_MODE {

/// Calls `work` with the iterator or, for one of ours, with its pointer. Returns false, having done nothing,
/// if one of `n` elements would fail its check.
template <class Iterator, class Work>
bool with_unchecked(const Iterator& position, std::size_t, bool, Work work) {
  return work(position);
}
template <class T, class Work>
bool with_unchecked(const host_iterator<T>& position, std::size_t n, bool writes, Work work) {
  T* const first = position.unchecked(access{}, n, writes);
  return first != nullptr && work(first);
}

template <class Iterator, class = void>
inline constexpr bool is_random_access = false;
template <class Iterator>
inline constexpr bool is_random_access<
    Iterator,
    std::enable_if_t<std::is_base_of_v<std::random_access_iterator_tag,
                                       typename std::iterator_traits<Iterator>::iterator_category>>> = true;

template <class In, class Out>
Out copy_range(In from, std::ptrdiff_t n, Out to) {
  if (n <= 0) return to;
  const auto size = static_cast<std::size_t>(n);
  if constexpr (is_random_access<Out>) {
    const bool copied = with_unchecked(from, size, false, [&](auto source) {
      return with_unchecked(to, size, true, [&](auto destination) {
        std::copy(source, source + n, destination);
        return true;
      });
    });
    if (copied) return to + n;
  }
  for (; n > 0; --n, ++from, ++to) *to = *from;
  return to;
}

template <class T, class Value>
host_iterator<T> fill_range(host_iterator<T> to, std::ptrdiff_t n, const Value& value) {
  if (n <= 0) return to;
  if (T* const first = to.unchecked(access{}, static_cast<std::size_t>(n), true)) {
    std::fill_n(first, n, value);
    return to + n;
  }
  for (; n > 0; --n, ++to) *to = value;
  return to;
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

// The standard has no hook for this before C++20's contiguous iterators, and those skip the checks. These
// overloads take only the library's own iterators, and a call that misses them is as right, but slower.
// NOLINTBEGIN(cert-dcl58-cpp, bugprone-std-namespace-modification)
namespace std {

template <class T, class Out>
Out copy(cuguard::detail::host_iterator<T> first, cuguard::detail::host_iterator<T> last, Out to) {
  return cuguard::detail::copy_range(first, last - first, to);
}
template <class In, class T, cuguard::detail::require<cuguard::detail::is_random_access<In>> = 0>
cuguard::detail::host_iterator<T> copy(In first, In last, cuguard::detail::host_iterator<T> to) {
  return cuguard::detail::copy_range(first, last - first, to);
}
template <class T, class U>
cuguard::detail::host_iterator<U> copy(cuguard::detail::host_iterator<T> first,
                                       cuguard::detail::host_iterator<T> last,
                                       cuguard::detail::host_iterator<U> to) {
  return cuguard::detail::copy_range(first, last - first, to);
}

template <class T, class Size, class Out>
Out copy_n(cuguard::detail::host_iterator<T> first, Size n, Out to) {
  return cuguard::detail::copy_range(first, static_cast<ptrdiff_t>(n), to);
}
template <class In, class Size, class T, cuguard::detail::require<cuguard::detail::is_random_access<In>> = 0>
cuguard::detail::host_iterator<T> copy_n(In first, Size n, cuguard::detail::host_iterator<T> to) {
  return cuguard::detail::copy_range(first, static_cast<ptrdiff_t>(n), to);
}
template <class T, class Size, class U>
cuguard::detail::host_iterator<U> copy_n(cuguard::detail::host_iterator<T> first, Size n,
                                         cuguard::detail::host_iterator<U> to) {
  return cuguard::detail::copy_range(first, static_cast<ptrdiff_t>(n), to);
}

template <class T, class Value>
void fill(cuguard::detail::host_iterator<T> first, cuguard::detail::host_iterator<T> last,
          const Value& value) {
  cuguard::detail::fill_range(first, last - first, value);
}
template <class T, class Size, class Value>
cuguard::detail::host_iterator<T> fill_n(cuguard::detail::host_iterator<T> first, Size n,
                                         const Value& value) {
  return cuguard::detail::fill_range(first, static_cast<ptrdiff_t>(n), value);
}

}  // namespace std
// NOLINTEND(cert-dcl58-cpp, bugprone-std-namespace-modification)
