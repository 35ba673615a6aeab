// `<<` and `to_string` for owners and views: `"x" (2000 x float) [0, 1, 2, ..., 1997, 1998, 1999]`.
//
// Above 1000 elements each axis keeps three at either end, and only those are downloaded. Printing waits for
// the memory's device and throws its faults. It gives no warning of its own and changes nothing: a checked
// build shows an unwritten element as `?`, and an unallocated, null or stale argument is printed as that.
#pragma once

#include <cuguard/cuguard.hpp>
#include <cuguard/detail/element_text.hpp>
#include <cuguard/detail/snapshot.hpp>

namespace cuguard {
namespace detail {

/// Not a `restrict_ptr`, which in release is a raw pointer.
template <class X>
inline constexpr bool is_printable = traits<X>::shape != form::other&& traits<X>::shape != form::restricted;

/// The format of `out`, with its width, applies to each element.
void write_snapshot(std::ostream& out, const snapshot& taken, element_writer write);
std::string snapshot_text(const snapshot& taken, element_writer write);

}  // namespace detail

inline std::ostream& operator<<(std::ostream& out, errc kind) { return out << to_string(kind); }

inline namespace CUGUARD_MODE {

/// The stream's precision, width and other flags apply to each element. A `device_ptr` is printed up to the
/// end of its source or, in release, of its buffer.
template <class X, detail::require<detail::is_printable<X>> = 0>
std::ostream& operator<<(std::ostream& out, const X& x) {
  detail::write_snapshot(
      out, detail::take_snapshot(detail::describe_array(x), detail::selection::abridged, "printing", {}),
      detail::write_element<detail::scalar_in<X>>);
  return out;
}

template <class X, detail::require<detail::is_printable<X>> = 0>
[[nodiscard]] std::string to_string(const X& x, source_line at = detail::site::here()) {
  return detail::snapshot_text(
      detail::take_snapshot(detail::describe_array(x), detail::selection::abridged, "to_string", at),
      detail::write_element<detail::scalar_in<X>>);
}

// GoogleTest calls these. Without them it would take a buffer for a container and read it on the host.
template <template <class> class X, class T, detail::require<detail::is_printable<X<T>>> = 0>
void PrintTo(const X<T>& x, std::ostream* out) {
  *out << x;
}
template <template <class, std::size_t> class X, class T, std::size_t Rank,
          detail::require<detail::is_printable<X<T, Rank>>> = 0>
void PrintTo(const X<T, Rank>& x, std::ostream* out) {
  *out << x;
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard
