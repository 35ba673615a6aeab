#pragma once

#include <cuguard/detail/advice.hpp>
#include <cuguard/detail/pointer_operators.hpp>

#include <iterator>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// Replaces a `T*` to device memory, and is the iterator of spans and buffers. It may point anywhere: a
/// checked build compares only its accesses with the bounds of its source. In release it is one pointer.
template <class T>
class device_ptr : public detail::pointer_operators<device_ptr<T>, T> {
  using base = detail::pointer_operators<device_ptr<T>, T>;

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator_category = std::random_access_iterator_tag;

  device_ptr() = default;
  CUGUARD_INLINE constexpr device_ptr(std::nullptr_t) {}
  CUGUARD_INLINE device_ptr(detail::access, const detail::cursor<T>& position) : base(position) {}

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE device_ptr(const device_ptr<U>& other)
      : base(detail::access::core(other).template qualified<T>()) {}

  template <class Span, detail::require<detail::gives<Span, detail::form::span, T>> = 0>
  CUGUARD_INLINE device_ptr(const Span& span) : device_ptr(span.begin()) {}

  /// Throws `unallocated` if the owner is.
  template <class Owner, detail::require<detail::gives<Owner, detail::form::owner, T>> = 0>
  device_ptr(Owner& owner, source_line at = detail::site::here()) : device_ptr(owner.span(at)) {}

  template <class Owner, detail::require<detail::gives<Owner, detail::form::owner, T>> = 0>
  device_ptr(const Owner&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

  CUGUARD_NO_POINTER_CAST;

  /// The raw pointer. Accesses through it are not checked.
  CUGUARD_INLINE T* data() const { return detail::access::core(*this).expose(); }
};

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<device_ptr<T>> : basic_traits<T, form::pointer, true> {};

}  // namespace cuguard
