#pragma once

#include <cuguard/detail/advice.hpp>
#include <cuguard/detail/host_algorithms.hpp>

namespace cuguard {
namespace detail {

template <class C>
using data_pointer = decltype(std::data(std::declval<C&>()));

/// Whether C is someone else's contiguous container or span, such as a vector or an array.
template <class C, class = void>
inline constexpr bool is_container = false;
template <class C>
inline constexpr bool is_container<C, std::void_t<data_pointer<C>, decltype(std::size(std::declval<C&>()))>> =
    std::is_pointer_v<data_pointer<C>>&& traits<plain<C>>::shape == form::other;

/// A temporary container gives const elements, since writing to it would be lost; a temporary span does not.
template <class C>
using container_element =
    std::remove_pointer_t<data_pointer<std::conditional_t<std::is_lvalue_reference_v<C>, C, const C>>>;

template <class Owner, class T>
inline constexpr bool owns_on_host =
    is_owner<Owner>&& traits<plain<Owner>>::on_host&& adds_qualifiers<element_t<Owner>, T>;

}  // namespace detail

inline namespace CUGUARD_MODE {

/// A run of elements in host memory, which it does not own. A checked build checks every access.
template <class T>
class host_span {
 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = detail::host_iterator<T>;
  using const_iterator = detail::host_iterator<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;

  host_span() = default;
  host_span(std::nullptr_t) {}
  host_span(detail::access, const detail::bounds<T>& run) : core_(run) {}

  host_span(T* first, detail::count n, source_line at = detail::site::here())
      : core_(first, detail::checked_size(n, detail::element_of<T>(), at)) {
    if (first == nullptr) core_.size = 0;
  }

  /// From `first` up to `last`. A template, so that a literal 0 is still a count.
  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  host_span(T* first, U* last, source_line at = detail::site::here()) : host_span(first, last - first, at) {}

  template <class C, detail::require<detail::is_container<C>> = 0,
            detail::require<detail::adds_qualifiers<detail::container_element<C>, T>> = 0>
  host_span(C&& container)  // NOLINT(bugprone-forwarding-reference-overload): constrained above.
      : core_(std::data(container), static_cast<std::size_t>(std::size(container))) {}

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  host_span(const host_span<U>& other)
      : core_(detail::access::core(other).template rebound<T>(other.data(), other.size())) {}

  /// Throws `unallocated` if the owner is.
  template <class Owner, detail::require<detail::owns_on_host<Owner, T>> = 0>
  host_span(Owner& owner, source_line at = detail::site::here())
      : core_(static_cast<T*>(detail::access::core(owner).data()), owner.size(),
              detail::access::core(owner).host_origin(at)) {}

  template <class Owner, detail::require<detail::owns_on_host<Owner, T>> = 0>
  host_span(const Owner&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

  T& operator[](detail::subscript i) const { return core_.at(i.value, i.at); }
  T& front(source_line at = detail::site::here()) const { return (*this)[{0, at}]; }
  T& back(source_line at = detail::site::here()) const { return (*this)[{size() - 1, at}]; }

  std::size_t size() const { return core_.size; }
  std::size_t size_bytes() const { return core_.size * sizeof(T); }
  bool empty() const { return core_.size == 0; }
  T* data() const { return core_.base; }
  explicit operator bool() const { return core_.base != nullptr; }

  /// A part. One that does not fit is `out_of_bounds`, in release too.
  host_span subspan(detail::count offset, detail::count n, source_line at = detail::site::here()) const {
    return {detail::access{}, detail::part_of(core_, offset, n, at)};
  }
  host_span subspan(detail::count offset, source_line at = detail::site::here()) const {
    return subspan(offset, detail::rest_of(core_, offset), at);
  }
  host_span first(detail::count n, source_line at = detail::site::here()) const { return subspan(0, n, at); }
  host_span last(detail::count n, source_line at = detail::site::here()) const {
    return subspan(detail::rest_of(core_, n), n, at);
  }

  /// The same with constants, as `std::span` takes them.
  template <std::size_t Offset, std::size_t N = ~std::size_t{0}>
  host_span subspan(source_line at = detail::site::here()) const {
    return N == ~std::size_t{0} ? subspan(Offset, at) : subspan(Offset, N, at);
  }
  template <std::size_t N>
  host_span first(source_line at = detail::site::here()) const {
    return first(N, at);
  }
  template <std::size_t N>
  host_span last(source_line at = detail::site::here()) const {
    return last(N, at);
  }

  iterator begin(source_line at = detail::site::here()) const { return detail::begin_of(core_, at); }
  iterator end(source_line at = detail::site::here()) const { return begin(at) + size(); }
  const_iterator cbegin(source_line at = detail::site::here()) const { return begin(at); }
  const_iterator cend(source_line at = detail::site::here()) const { return end(at); }
  reverse_iterator rbegin(source_line at = detail::site::here()) const { return reverse_iterator(end(at)); }
  reverse_iterator rend(source_line at = detail::site::here()) const { return reverse_iterator(begin(at)); }

 private:
  friend detail::access;

  detail::host_bounds<T> core_;
};

template <class C, detail::require<detail::is_container<C>> = 0>
host_span(C&&) -> host_span<detail::container_element<C>>;
template <class Owner, detail::require<detail::is_owner<Owner>> = 0>
host_span(Owner&) -> host_span<detail::element_t<Owner>>;

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<host_span<T>> : basic_traits<T, form::span, false> {};

}  // namespace cuguard
