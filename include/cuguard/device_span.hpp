#pragma once

#include <cuguard/device_ptr.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// A run of elements in device memory, which it does not own. A checked build checks every access; in
/// release it is a pointer and a size. On the host an access throws `wrong_memory_space`, and the rest
/// works.
template <class T>
class device_span {
 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = device_ptr<T>;
  using const_iterator = device_ptr<const T>;

  device_span() = default;
  CUGUARD_INLINE constexpr device_span(std::nullptr_t) {}
  CUGUARD_INLINE device_span(detail::access, const detail::bounds<T>& run) : core_(run) {}

  /// Over memory that the library knows nothing of. `borrow` does the same and gives it a name.
  CUGUARD_INLINE explicit device_span(T* first, detail::count n,
                                      [[maybe_unused]] source_line at = source_line::current())
      : core_(first, first != nullptr ? n.bits : 0) {
    CUGUARD_ON_HOST(detail::checked_size(n, detail::element_of<T>(), at);)
    core_.template expect<detail::fault::subrange>(!n.negative, 0, 0, n.bits, {});
  }

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE device_span(const device_span<U>& other)
      : core_(detail::access::core(other).template rebound<T>(detail::access::core(other).base,
                                                              other.size())) {}

  /// Throws `unallocated` if the owner is.
  template <class Owner, detail::require<detail::gives<Owner, detail::form::owner, T>> = 0>
  device_span(Owner& owner, source_line at = detail::site::here()) : device_span(owner.span(at)) {}

  template <class Owner, detail::require<detail::gives<Owner, detail::form::owner, T>> = 0>
  device_span(const Owner&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

  // A `host_buffer` in a variable cannot bind to this, so it still picks an overload for a `host_span`. But
  // g++ and clang++ print a constructor that nearly fits.
  template <class Owner, detail::require<detail::is_owner<Owner> && !detail::traits<Owner>::on_device> = 0>
  device_span(const Owner&&, detail::advice::use_mapped_for_zero_copy_or_to_device_for_a_copy = {}) = delete;

  CUGUARD_INLINE T& operator[](detail::subscript i) const { return core_.at(i); }
  CUGUARD_INLINE T& front(source_line at = source_line::current()) const { return core_.at({0, at}); }
  CUGUARD_INLINE T& back(source_line at = source_line::current()) const { return core_.at({size() - 1, at}); }

  CUGUARD_INLINE std::size_t size() const { return core_.size; }
  CUGUARD_INLINE std::size_t size_bytes() const { return core_.size * sizeof(T); }
  CUGUARD_INLINE bool empty() const { return core_.size == 0; }
  /// The raw pointer. Accesses through it are not checked.
  CUGUARD_INLINE T* data() const { return core_.expose(); }

  /// A part. One that does not fit is `out_of_bounds`; on the host that holds in release too.
  CUGUARD_INLINE device_span subspan(detail::count offset, detail::count n,
                                     source_line at = source_line::current()) const {
    return {detail::access{}, detail::part_of(core_, offset, n, at)};
  }
  CUGUARD_INLINE device_span subspan(detail::count offset, source_line at = source_line::current()) const {
    return subspan(offset, detail::rest_of(core_, offset), at);
  }
  CUGUARD_INLINE device_span first(detail::count n, source_line at = source_line::current()) const {
    return subspan(0, n, at);
  }
  CUGUARD_INLINE device_span last(detail::count n, source_line at = source_line::current()) const {
    return subspan(detail::rest_of(core_, n), n, at);
  }

  /// The same with constants, as `std::span` takes them.
  template <std::size_t Offset, std::size_t N = ~std::size_t{0}>
  CUGUARD_INLINE device_span subspan(source_line at = source_line::current()) const {
    return N == ~std::size_t{0} ? subspan(Offset, at) : subspan(Offset, N, at);
  }
  template <std::size_t N>
  CUGUARD_INLINE device_span first(source_line at = source_line::current()) const {
    return first(N, at);
  }
  template <std::size_t N>
  CUGUARD_INLINE device_span last(source_line at = source_line::current()) const {
    return last(N, at);
  }

  CUGUARD_INLINE iterator begin() const { return {detail::access{}, core_}; }
  CUGUARD_INLINE iterator end() const { return begin() + size(); }
  CUGUARD_INLINE const_iterator cbegin() const { return begin(); }
  CUGUARD_INLINE const_iterator cend() const { return end(); }
  template <class I, detail::if_integer<I> = 0>
  CUGUARD_INLINE iterator operator+(I n) const {
    return begin() + n;
  }

  /// Whether it is not null: the test for an optional argument.
  CUGUARD_INLINE explicit operator bool() const { return core_.base != nullptr; }
  CUGUARD_INLINE friend bool operator==(const device_span& s, std::nullptr_t) { return !s; }
  CUGUARD_INLINE friend bool operator==(std::nullptr_t, const device_span& s) { return !s; }
  CUGUARD_INLINE friend bool operator!=(const device_span& s, std::nullptr_t) { return !!s; }
  CUGUARD_INLINE friend bool operator!=(std::nullptr_t, const device_span& s) { return !!s; }

  CUGUARD_NO_POINTER_CAST;

 private:
  friend detail::access;

  detail::bounds<T> core_;
};

template <class Owner, detail::require<detail::is_owner<Owner>> = 0>
device_span(Owner&) -> device_span<detail::element_t<Owner>>;

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<device_span<T>> : basic_traits<T, form::span, true> {};

}  // namespace cuguard
