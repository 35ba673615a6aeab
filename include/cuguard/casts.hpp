// From one kind of view to another: `as` changes the element type, and `raw` leaves the checks behind.
#pragma once

#include <cuguard/device_mdspan.hpp>
#include <cuguard/host_span.hpp>
#include <cuguard/restrict_ptr.hpp>

namespace cuguard {
namespace detail {

/// A cast never takes `const` away.
template <class U, class T>
using as_const_as = std::conditional_t<std::is_const_v<T>, const U, U>;

inline namespace CUGUARD_MODE {

template <class U, class T>
CUGUARD_INLINE void expect_aligned(const bounds<T>& run, const volatile void* first, site at) {
  const std::uintptr_t address = address_of(first);
  run.template rebound<U>(nullptr, 0)
      .template expect<fault::misaligned>(address % alignof(U) == 0, alignof(U), 0, address, at);
}

template <class U, class T>
CUGUARD_INLINE bounds<U> reinterpret(const bounds<T>& run, site at) {
  expect_aligned<U>(run, run.base, at);
  return run.rebound(pun<U>(run.base), run.size * sizeof(T) / sizeof(U));
}

template <class U, class T>
CUGUARD_INLINE cursor<U> reinterpret(const cursor<T>& position, site at) {
#if CUGUARD_CHECKS
  // The new bounds are the whole U's that lie within the old ones and in step with the position.
  const bounds<T>& run = position.run;
  expect_aligned<U>(run, position.get(), at);
  constexpr auto step = static_cast<std::ptrdiff_t>(sizeof(U));
  const auto ahead = static_cast<std::ptrdiff_t>(static_cast<std::size_t>(position.offset) * sizeof(T));
  const std::ptrdiff_t skipped = (ahead % step + step) % step;
  const std::size_t bytes = run.size * sizeof(T);
  const auto lost = static_cast<std::size_t>(skipped);
  U* const first = pun<U>(pun<char>(run.base) + skipped);
  return {run.rebound(first, bytes < lost ? 0 : (bytes - lost) / sizeof(U)), (ahead - skipped) / step};
#else
  return reinterpret<U>(bounds<T>(position.get(), 0), at);
#endif
}

}  // namespace CUGUARD_MODE
}  // namespace detail

inline namespace CUGUARD_MODE {

/// The same bytes as elements of type U, within the same bounds; a remainder too short for one U is left out.
/// A start that is not aligned for U is `misaligned`.
template <class U, class T>
CUGUARD_INLINE auto as(const device_span<T>& span, source_line at = source_line::current()) {
  using V = detail::as_const_as<U, T>;
  return device_span<V>(detail::access{}, detail::reinterpret<V>(detail::access::core(span), at));
}

template <class U, class T>
CUGUARD_INLINE auto as(const device_ptr<T>& pointer, source_line at = source_line::current()) {
  using V = detail::as_const_as<U, T>;
  return device_ptr<V>(detail::access{}, detail::reinterpret<V>(detail::access::core(pointer), at));
}

/// Each row on its own, so only the last extent changes. Every row must start aligned for U.
template <class U, class T, std::size_t Rank>
CUGUARD_INLINE auto as(const device_mdspan<T, Rank>& array, source_line at = source_line::current()) {
  using V = detail::as_const_as<U, T>;
  const auto& given = detail::access::core(array);
  detail::expect_aligned<V>(given.run, given.run.base, at);
  if (array.size() > given.extents[Rank - 1]) detail::expect_aligned<V>(given.run, given.row(1), at);
  detail::array_layout<V, Rank> cast{{}, {}, given.pitch};
  for (std::size_t axis = 0; axis < Rank; ++axis) cast.extents[axis] = given.extents[axis];
  cast.extents[Rank - 1] = given.extents[Rank - 1] * sizeof(T) / sizeof(V);
  cast.start_at(detail::pun<V>(given.run.base), given.run);
  return device_mdspan<V, Rank>(detail::access{}, cast);
}

template <class U, class T>
auto as(const host_span<T>& span, source_line at = detail::site::here()) {
  using V = detail::as_const_as<U, T>;
  const detail::bounds<T>& run = detail::access::core(span);
  return host_span<V>(detail::access{}, detail::reinterpret<V>(run, at));
}

template <class U, class Buffer, class T, detail::memory Kind, template <class> class Span>
auto as(detail::flat_owner<Buffer, T, Kind, Span>& owner, source_line at = detail::site::here()) {
  return as<U>(owner.span(at), at);
}
template <class U, class Buffer, class T, detail::memory Kind, template <class> class Span>
auto as(const detail::flat_owner<Buffer, T, Kind, Span>& owner, source_line at = detail::site::here()) {
  return as<U>(owner.span(at), at);
}
template <class U, class Buffer, class T, detail::memory Kind, template <class> class Span>
void as(const detail::flat_owner<Buffer, T, Kind, Span>&&) {
  static_assert(detail::advice::never<T>, "cuguard: store the buffer in a variable before taking a view");
}

/// A release `restrict_ptr` is a raw pointer, so these take one too.
template <class U, class T>
CUGUARD_INLINE auto as(T* pointer, source_line at = source_line::current()) {
  return detail::reinterpret<detail::as_const_as<U, T>>(detail::bounds<T>(pointer, 0), at).base;
}
template <class T>
CUGUARD_INLINE T* raw(T* pointer) {
  return pointer;
}

#if CUGUARD_CHECKS
template <class U, class T>
CUGUARD_INLINE auto as(const restrict_ptr<T>& pointer, source_line at = source_line::current()) {
  using V = detail::as_const_as<U, T>;
  return restrict_ptr<V>(detail::access{}, detail::reinterpret<V>(detail::access::core(pointer), at));
}
#endif

/// The bare pointer. Accesses through it are not checked.
template <class Pointer, class T>
CUGUARD_INLINE T* raw(const detail::pointer_operators<Pointer, T>& pointer) {
  return detail::access::core(pointer).expose();
}
template <class T>
CUGUARD_INLINE T* raw(const device_span<T>& span) {
  return span.data();
}
template <class T, std::size_t Rank>
CUGUARD_INLINE T* raw(const device_mdspan<T, Rank>& array) {
  return array.data();
}
template <class T, std::size_t Rank>
CUGUARD_INLINE T* raw(const strided_span<T, Rank>& array) {
  return array.data();
}
template <class T>
T* raw(const host_span<T>& span) {
  return span.data();
}
template <class Owner, detail::require<detail::is_owner<Owner>> = 0>
auto* raw(Owner& owner) {
  return owner.data();
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard
