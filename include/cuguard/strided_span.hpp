#pragma once

#include <cuguard/detail/strided_layout.hpp>
#include <cuguard/device_span.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

template <class T, std::size_t Rank>
class device_mdspan;

/// An array in device memory, which it does not own, with a stride for each axis. A stride may be zero or
/// negative. A checked build checks each axis on its own. It comes from `strided`, `borrow`, a matrix's
/// `column`, or any other owner or view that has a size.
template <class T, std::size_t Rank = 1>
class strided_span {
  static_assert(Rank > 0, "cuguard: a strided_span has at least one axis");

  template <class X>
  static constexpr bool is_owner_of_these = (Rank == 1 && detail::gives<X, detail::form::owner, T>) ||
                                            (Rank == 2 && detail::gives<X, detail::form::grid_owner, T>);

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;

  strided_span() = default;
  CUGUARD_INLINE constexpr strided_span(std::nullptr_t) {}
  CUGUARD_INLINE strided_span(detail::access, const detail::strided_layout<T, Rank>& layout)
      : core_(layout) {}

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE strided_span(const strided_span<U, Rank>& other) {
    const auto& given = detail::access::core(other);
    detail::for_axes<Rank>([&](auto each) {
      constexpr std::size_t axis = decltype(each)::value;

      core_.extents[axis] = given.extents[axis];
      core_.strides[axis] = given.strides[axis];
    });
    core_.start_at(given.run.base, given.run);
  }

  template <class U, detail::require<Rank == 1 && detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE strided_span(const device_span<U>& span) : core_{{}, {span.size()}, {sizeof(T)}} {
    core_.start_at(detail::access::core(span).base, detail::access::core(span));
  }

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE strided_span(const device_mdspan<U, Rank>& array) {
    const auto& given = detail::access::core(array);
    std::size_t stride = sizeof(T);
    detail::for_axes<Rank>([&](auto each) {
      constexpr std::size_t from_last = decltype(each)::value;

      constexpr std::size_t axis = Rank - 1 - from_last;
      core_.extents[axis] = given.extents[axis];
      core_.strides[axis] = static_cast<std::ptrdiff_t>(stride);
      stride = from_last == 0 ? given.pitch : stride * given.extents[axis];
    });
    core_.start_at(given.run.base, given.run);
  }

  /// From a flat owner at rank 1, or a `pitched_buffer` at rank 2. Throws `unallocated` if that is.
  template <class Owner, detail::require<is_owner_of_these<Owner>> = 0>
  strided_span(Owner& owner, source_line at = detail::site::here()) : strided_span(owner.span(at)) {}

  template <class Owner, detail::require<is_owner_of_these<Owner>> = 0>
  strided_span(const Owner&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

  template <class... I>
  CUGUARD_INLINE T& operator()(detail::subscript first, I... rest) const {
    static_assert(sizeof...(I) + 1 == Rank, "cuguard: give one index for each axis");
    const detail::subscript index[Rank] = {first, rest...};
    return core_.at(index, std::make_index_sequence<Rank>{});
  }

  /// At rank 1 an element. Otherwise a view of one axis less, so that `a[y][x]` is `a(y, x)`.
  CUGUARD_INLINE decltype(auto) operator[](detail::subscript i) const {
    if constexpr (Rank == 1) {
      return (*this)(i);
    } else {
      return strided_span<T, Rank - 1>(detail::access{}, core_.template slice<0>(i));
    }
  }

  CUGUARD_INLINE strided_span<T> row(detail::subscript i) const {
    static_assert(Rank == 2, "cuguard: only a strided_span of rank 2 has rows");
    return {detail::access{}, core_.template slice<0>(i)};
  }
  CUGUARD_INLINE strided_span<T> column(detail::subscript j) const {
    static_assert(Rank == 2, "cuguard: only a strided_span of rank 2 has columns");
    return {detail::access{}, core_.template slice<1>(j)};
  }

  CUGUARD_INLINE static constexpr std::size_t rank() { return Rank; }
  CUGUARD_INLINE std::size_t extent(detail::subscript axis) const {
    return detail::extent_on(core_.extents, detail::checked_axis<Rank>(core_.run, axis));
  }
  /// From one element to the next along an axis.
  CUGUARD_INLINE std::ptrdiff_t stride_bytes(detail::subscript axis) const {
    return core_.strides[detail::checked_axis<Rank>(core_.run, axis)];
  }
  /// The same in elements. A pitch that is no multiple of their size is `misaligned`.
  CUGUARD_INLINE std::ptrdiff_t stride(detail::subscript axis) const {
    return detail::in_elements(core_.run, stride_bytes(axis), axis.at);
  }
  /// The product of the extents.
  CUGUARD_INLINE std::size_t size() const {
    return Rank == 1 ? core_.extents[0] : core_.run.size;  // The very number that `[]` compares with.
  }
  CUGUARD_INLINE bool empty() const { return size() == 0; }
  /// The raw pointer to the element whose indices are all 0. Accesses through it are not checked.
  CUGUARD_INLINE T* data() const { return core_.expose(); }

  CUGUARD_INLINE explicit operator bool() const { return core_.run.base != nullptr; }
  CUGUARD_INLINE friend bool operator==(const strided_span& s, std::nullptr_t) { return !s; }
  CUGUARD_INLINE friend bool operator==(std::nullptr_t, const strided_span& s) { return !s; }
  CUGUARD_INLINE friend bool operator!=(const strided_span& s, std::nullptr_t) { return !!s; }
  CUGUARD_INLINE friend bool operator!=(std::nullptr_t, const strided_span& s) { return !!s; }

  CUGUARD_NO_RAW_POINTER(T);

 private:
  friend detail::access;

  detail::strided_layout<T, Rank> core_;
};

template <class T>
strided_span(device_span<T>) -> strided_span<T>;
template <class T, std::size_t Rank>
strided_span(device_mdspan<T, Rank>) -> strided_span<T, Rank>;
template <class Owner, detail::require<detail::is_owner<Owner>> = 0>
strided_span(Owner&)
    -> strided_span<detail::element_t<Owner>,
                    detail::traits<detail::plain<Owner>>::shape == detail::form::owner ? 1 : 2>;

/// The `n` elements `view[first]`, `view[first + step]` and so on. Unless all are within the view, that is
/// `out_of_bounds`; on the host that holds in release too.
template <class T>
CUGUARD_INLINE strided_span<T> strided(const strided_span<T>& view, detail::count first, detail::count n,
                                       detail::count step, source_line at = source_line::current()) {
  const auto& line = detail::access::core(view);
  detail::expect_steps(line.run, first.bits, n, step, at);
  return {detail::access{}, detail::steps_of(line.run, line.strides[0], first, n, step)};
}

template <class T>
CUGUARD_INLINE strided_span<T> strided(const device_span<T>& view, detail::count first, detail::count n,
                                       detail::count step, source_line at = source_line::current()) {
  const detail::bounds<T>& run = detail::access::core(view);
  detail::expect_steps(run, first.bits, n, step, at);
  return {detail::access{}, detail::steps_of(run, sizeof(T), first, n, step)};
}

/// `first` counts from the pointer, and may be negative. In release a pointer has no bounds to check.
template <class T>
CUGUARD_INLINE strided_span<T> strided(const device_ptr<T>& view, detail::count first, detail::count n,
                                       detail::count step, source_line at = source_line::current()) {
  const detail::cursor<T>& position = detail::access::core(view);
#if CUGUARD_CHECKS
  return strided(device_span<T>(detail::access{}, position.run),
                 static_cast<std::size_t>(position.offset) + first.bits, n, step, at);
#else
  return {detail::access{}, detail::steps_of(position.next(n, at), sizeof(T), first, n, step)};
#endif
}

template <class Buffer, class T, detail::memory Kind>
strided_span<T> strided(detail::flat_owner<Buffer, T, Kind, device_span>& owner, detail::count first,
                        detail::count n, detail::count step, source_line at = detail::site::here()) {
  return strided(owner.span(at), first, n, step, at);
}
template <class Buffer, class T, detail::memory Kind>
strided_span<const T> strided(const detail::flat_owner<Buffer, T, Kind, device_span>& owner,
                              detail::count first, detail::count n, detail::count step,
                              source_line at = detail::site::here()) {
  return strided(owner.span(at), first, n, step, at);
}
template <class Buffer, class T, detail::memory Kind>
void strided(const detail::flat_owner<Buffer, T, Kind, device_span>&&, detail::count, detail::count,
             detail::count) {
  static_assert(detail::advice::never<T>, "cuguard: store the buffer in a variable before taking a view");
}

}  // namespace CUGUARD_MODE

template <class T, std::size_t Rank>
struct detail::traits<strided_span<T, Rank>> : basic_traits<T, form::strided, true> {};

}  // namespace cuguard
