#pragma once

#include <cuguard/device_span.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

#if CUGUARD_CHECKS
/// Replaces a `T* __restrict__` parameter, and in release is exactly that. So that what builds checked also
/// builds in release, it offers only what a raw pointer does. It is filled by `launch` or by `restricted`.
template <class T>
class restrict_ptr : public detail::pointer_operators<restrict_ptr<T>, T> {
  using base = detail::pointer_operators<restrict_ptr<T>, T>;

 public:
  restrict_ptr() = default;
  CUGUARD_INLINE constexpr restrict_ptr(std::nullptr_t) {}
  CUGUARD_INLINE restrict_ptr(detail::access, const detail::cursor<T>& position) : base(position) {}

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE restrict_ptr(const restrict_ptr<U>& other)
      : base(detail::access::core(other).template qualified<T>()) {}

  CUGUARD_NO_POINTER_CAST;

  // As with a raw pointer, a temporary cannot be moved in place.
  template <class I, detail::if_integer<I> = 0>
  CUGUARD_INLINE restrict_ptr& operator+=(I n) & {
    return base::operator+=(n);
  }
  template <class I, detail::if_integer<I> = 0>
  CUGUARD_INLINE restrict_ptr& operator-=(I n) & {
    return base::operator-=(n);
  }
  CUGUARD_INLINE restrict_ptr& operator++() & { return base::operator++(); }
  CUGUARD_INLINE restrict_ptr& operator--() & { return base::operator--(); }
  CUGUARD_INLINE restrict_ptr operator++(int) & { return base::operator++(0); }
  CUGUARD_INLINE restrict_ptr operator--(int) & { return base::operator--(0); }
};

template <class T>
CUGUARD_INLINE restrict_ptr<T> restricted(const device_ptr<T>& pointer) {
  return {detail::access{}, detail::access::core(pointer)};
}

/// The argument for a `device_ptr` parameter, with the same position and bounds.
template <class T>
CUGUARD_INLINE device_ptr<T> unrestricted(const restrict_ptr<T>& pointer) {
  return {detail::access{}, detail::access::core(pointer)};
}
#else
template <class T>
using restrict_ptr = T* __restrict__;

template <class T>
CUGUARD_INLINE T* restricted(const device_ptr<T>& pointer) {
  return pointer.data();
}

template <class T>
CUGUARD_INLINE device_ptr<T> unrestricted(T* pointer) {
  return {detail::access{}, detail::bounds<T>(pointer, 0)};
}
#endif

/// The argument for a `restrict_ptr` parameter of a `<<<>>>` launch or a device function.
template <class T>
CUGUARD_INLINE auto restricted(const device_span<T>& span) {
  return restricted(span.begin());
}
template <class Owner, detail::require<detail::is_owner<Owner>> = 0>
auto restricted(Owner& owner, source_line at = detail::site::here()) {
  return restricted(owner.span(at));
}

}  // namespace CUGUARD_MODE

#if CUGUARD_CHECKS
template <class T>
struct detail::traits<restrict_ptr<T>> : basic_traits<T, form::restricted, true> {};
#endif

}  // namespace cuguard
