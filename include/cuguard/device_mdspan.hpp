#pragma once

#include <cuguard/device_span.hpp>

namespace cuguard {
namespace detail {
inline namespace CUGUARD_MODE {

/// Row-major elements whose rows, along the last axis, may be padded.
template <class T, std::size_t Rank>
struct array_layout {
  bounds<T> run;  // Its size counts the elements, not the padding.
  std::size_t extents[Rank] = {};
  std::size_t pitch = 0;  // In bytes, since the runtime's need not be a multiple of an element.

  CUGUARD_INLINE void expect_on_axis(std::size_t axis, std::size_t i, site at) const {
    run.template expect<fault::axis>(i < extents[axis], i, extents[axis],
                                     axis_detail(axis, address_of(run.base)), at);
  }

  CUGUARD_INLINE T* row(std::size_t i) const { return pun<T>(pun<char>(run.base) + i * pitch); }

  template <std::size_t... Axis>
  CUGUARD_INLINE T& at(const std::size_t (&index)[Rank], site where, std::index_sequence<Axis...>) const {
    run.expect_in_kernel(static_cast<std::ptrdiff_t>(index[0]), where);
    (expect_on_axis(Axis, index[Axis], where), ...);
    std::size_t rows = 0;
    ((rows = Axis + 1 < Rank ? rows * extents[Axis] + index[Axis] : rows), ...);
    return run.use(row(rows) + index[Rank - 1], rows * extents[Rank - 1] + index[Rank - 1], where);
  }
};

}  // namespace CUGUARD_MODE
}  // namespace detail

inline namespace CUGUARD_MODE {

/// A row-major array in device memory, which it does not own. A checked build checks each axis on its own.
/// It comes from `reshape`, a `pitched_buffer` or `checked`.
template <class T, std::size_t Rank>
class device_mdspan {
  static_assert(Rank > 0, "cuguard: a device_mdspan has at least one axis");

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;

  device_mdspan() = default;
  CUGUARD_INLINE constexpr device_mdspan(std::nullptr_t) {}
  CUGUARD_INLINE device_mdspan(detail::access, const detail::array_layout<T, Rank>& layout) : core_(layout) {}

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE device_mdspan(const device_mdspan<U, Rank>& other) {
    const auto& given = detail::access::core(other);
    core_.run = given.run.template rebound<T>(given.run.base, given.run.size);
    for (std::size_t axis = 0; axis < Rank; ++axis) core_.extents[axis] = given.extents[axis];
    core_.pitch = given.pitch;
  }

  /// From a `pitched_buffer`. Throws `unallocated` if that is.
  template <class Owner, detail::require<Rank == 2 && detail::gives<Owner, detail::form::grid_owner, T>> = 0>
  device_mdspan(Owner& owner, source_line at = detail::site::here()) : device_mdspan(owner.span(at)) {}

  template <class Owner, detail::require<detail::gives<Owner, detail::form::grid_owner, T>> = 0>
  device_mdspan(const Owner&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

  template <class... I>
  CUGUARD_INLINE T& operator()(detail::subscript first, I... rest) const {
    static_assert(sizeof...(I) + 1 == Rank, "cuguard: give one index for each axis");
    const std::size_t index[Rank] = {static_cast<std::size_t>(first.value),
                                     static_cast<std::size_t>(detail::subscript(rest).value)...};
    return core_.at(index, first.at, std::make_index_sequence<Rank>{});
  }

  /// One row of a matrix, without its padding.
  CUGUARD_INLINE device_span<T> row(detail::subscript i) const {
    static_assert(Rank == 2, "cuguard: only a device_mdspan of rank 2 has rows");
    const auto index = static_cast<std::size_t>(i.value);
    core_.expect_on_axis(0, index, i.at);
    return {detail::access{}, core_.run.rebound(core_.row(index), core_.extents[1])};
  }

  /// The same, so that `tile[y][x]` needs no change.
  CUGUARD_INLINE device_span<T> operator[](detail::subscript i) const { return row(i); }

  CUGUARD_INLINE std::size_t extent(detail::subscript axis) const {
    const auto index = static_cast<std::size_t>(axis.value);
    core_.run.template expect<detail::fault::rank>(index < Rank, index, Rank, 0, axis.at);
    return core_.extents[index];
  }
  CUGUARD_INLINE std::size_t size() const { return core_.run.size; }
  CUGUARD_INLINE bool empty() const { return size() == 0; }
  /// From the start of one row to the start of the next.
  CUGUARD_INLINE std::size_t pitch_bytes() const { return core_.pitch; }
  /// The raw pointer. Accesses through it are not checked.
  CUGUARD_INLINE T* data() const {
    const std::size_t rows = empty() ? 0 : size() / core_.extents[Rank - 1];
    return core_.run.rebound(core_.run.base, (rows * core_.pitch + sizeof(T) - 1) / sizeof(T)).expose();
  }

  CUGUARD_INLINE explicit operator bool() const { return core_.run.base != nullptr; }
  CUGUARD_INLINE friend bool operator==(const device_mdspan& m, std::nullptr_t) { return !m; }
  CUGUARD_INLINE friend bool operator!=(const device_mdspan& m, std::nullptr_t) { return !!m; }
  CUGUARD_INLINE friend bool operator==(std::nullptr_t, const device_mdspan& m) { return !m; }
  CUGUARD_INLINE friend bool operator!=(std::nullptr_t, const device_mdspan& m) { return !!m; }

 private:
  friend detail::access;

  detail::array_layout<T, Rank> core_;
};

/// Sees a span as an array with these extents, the last of which is contiguous. Unless they multiply to its
/// size, that is `size_mismatch`.
template <class T, class... I>
CUGUARD_INLINE device_mdspan<T, sizeof...(I) + 1> reshape(const device_span<T>& span, detail::subscript first,
                                                          I... rest) {
  constexpr std::size_t rank = sizeof...(I) + 1;
  const std::ptrdiff_t extents[rank] = {first.value, detail::subscript(rest).value...};
  CUGUARD_ON_HOST(detail::expect_countable(extents, rank, detail::element_of<T>(), first.at);)

  detail::array_layout<T, rank> layout{detail::access::core(span)};
  std::size_t product = 1;
  bool negative = false;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    product *= layout.extents[axis] = static_cast<std::size_t>(extents[axis]);
    negative |= extents[axis] < 0;
  }
  layout.run.template expect<detail::fault::shape>(product == span.size() && !negative, product, span.size(),
                                                   0, first.at);
  layout.pitch = layout.extents[rank - 1] * sizeof(T);
  return {detail::access{}, layout};
}

template <class Buffer, class T, detail::memory Kind, class... I>
auto reshape(detail::flat_owner<Buffer, T, Kind, device_span>& owner, detail::subscript first, I... rest) {
  return reshape(owner.span(first.at), first, rest...);
}
template <class Buffer, class T, detail::memory Kind, class... I>
auto reshape(const detail::flat_owner<Buffer, T, Kind, device_span>& owner, detail::subscript first,
             I... rest) {
  return reshape(owner.span(first.at), first, rest...);
}
template <class Buffer, class T, detail::memory Kind, class... I>
void reshape(const detail::flat_owner<Buffer, T, Kind, device_span>&&, I...) {
  static_assert(detail::advice::never<T>, "cuguard: store the buffer in a variable before taking a view");
}

}  // namespace CUGUARD_MODE

template <class T, std::size_t Rank>
struct detail::traits<device_mdspan<T, Rank>> : basic_traits<T, form::grid, true> {};

}  // namespace cuguard
