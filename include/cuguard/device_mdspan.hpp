#pragma once

#include <cuguard/restrict_ptr.hpp>
#include <cuguard/strided_span.hpp>

namespace cuguard {
namespace detail {

/// A place or a size in a matrix, written `{y, x}`.
struct count_pair {
  CUGUARD_INLINE constexpr count_pair(count y, count x) : on_axis{y, x} {}

  count on_axis[2];
};

/// The elements of an array with these extents. With `saturate`, an overflow gives a number that no bounds
/// can hold.
template <std::size_t Rank>
CUGUARD_INLINE std::size_t product_of(const std::ptrdiff_t (&extents)[Rank], bool saturate) {
  constexpr std::size_t most = ~std::size_t{0} >> 1;
  std::size_t product = 1;
  for (const std::ptrdiff_t extent : extents) {
    const __uint128_t wide = __uint128_t{product} * static_cast<std::size_t>(extent);
    product = saturate && wide > most ? most : static_cast<std::size_t>(wide);
  }
  return product;
}

inline namespace CUGUARD_MODE {

/// Row-major elements whose rows, along the last axis, may be padded.
template <class T, std::size_t Rank>
struct array_layout {
  bounds<T> run;  // Its size counts the elements, not the padding.
  std::size_t extents[Rank] = {};
  std::size_t pitch = 0;  // In bytes, since the runtime's need not be a multiple of an element.

  CUGUARD_INLINE void expect_on_axis(std::size_t axis, std::size_t i, site at) const {
    run.expect_below(i, extents[axis], axis_detail(axis, Rank, address_of(run.base)), at);
  }

  /// Sets `run` for the extents and the pitch, within the allocation of `whole`.
  template <class U>
  CUGUARD_INLINE void start_at(T* first, const bounds<U>& whole) {
    std::size_t size = 1;
    for_axes<Rank>([&](auto each) { size *= extents[decltype(each)::value]; });
    run = whole.rebound(first, size).with_gaps(pitch != extents[Rank - 1] * sizeof(T));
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
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;

  device_mdspan() = default;
  CUGUARD_INLINE constexpr device_mdspan(std::nullptr_t) {}
  CUGUARD_INLINE device_mdspan(detail::access, const detail::array_layout<T, Rank>& layout) : core_(layout) {}

  template <class U, detail::require<detail::adds_qualifiers<U, T>> = 0>
  CUGUARD_INLINE device_mdspan(const device_mdspan<U, Rank>& other) {
    const auto& given = detail::access::core(other);
    for (std::size_t axis = 0; axis < Rank; ++axis) core_.extents[axis] = given.extents[axis];
    core_.pitch = given.pitch;
    core_.start_at(given.run.base, given.run);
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
    return {detail::access{}, core_.run.line(core_.row(index), core_.extents[1])};
  }

  CUGUARD_INLINE strided_span<T> column(detail::subscript j) const {
    static_assert(Rank == 2, "cuguard: only a device_mdspan of rank 2 has columns");
    core_.expect_on_axis(1, static_cast<std::size_t>(j.value), j.at);
    const std::size_t rows = core_.extents[0];
    const detail::strided_layout<T, 1> column{core_.run.line(core_.run.base + j.value, rows).with_gaps(),
                                              {rows},
                                              {static_cast<std::ptrdiff_t>(core_.pitch)}};
    return {detail::access{}, column};
  }

  /// The part of a matrix that starts at `{y, x}` and has `{rows, cols}`. One that does not fit is
  /// `out_of_bounds`; on the host that holds in release too.
  CUGUARD_INLINE device_mdspan window(detail::count_pair corner, detail::count_pair extents,
                                      source_line at = source_line::current()) const {
    static_assert(Rank == 2, "cuguard: only a device_mdspan of rank 2 has windows");
    detail::array_layout<T, Rank> part = core_;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::size_t first = corner.on_axis[axis].bits;
      const std::size_t n = part.extents[axis] = extents.on_axis[axis].bits;
      const std::size_t limit = core_.extents[axis];
      CUGUARD_ON_HOST(detail::checked_size(extents.on_axis[axis], detail::element_of<T>(), at);)
      core_.run.template expect<detail::fault::window>(first <= limit && n <= limit - first, first, limit,
                                                       detail::axis_detail(axis, Rank, detail::address_in(n)),
                                                       at);
    }
    part.start_at(core_.row(corner.on_axis[0].bits) + corner.on_axis[1].bits, core_.run);
    return {detail::access{}, part};
  }

  /// A view of one axis less, so that `tile[y][x]` needs no change: at rank 2 a row, and at rank 1 an
  /// element.
  CUGUARD_INLINE decltype(auto) operator[](detail::subscript i) const {
    if constexpr (Rank == 1) {
      return (*this)(i);
    } else if constexpr (Rank == 2) {
      return row(i);
    } else {
      auto rows = static_cast<std::size_t>(i.value);
      core_.expect_on_axis(0, rows, i.at);
      detail::array_layout<T, Rank - 1> rest{{}, {}, core_.pitch};
      for (std::size_t axis = 1; axis < Rank; ++axis) rest.extents[axis - 1] = core_.extents[axis];
      for (std::size_t axis = 1; axis + 1 < Rank; ++axis) rows *= core_.extents[axis];
      rest.start_at(core_.row(rows), core_.run);
      return device_mdspan<T, Rank - 1>(detail::access{}, rest);
    }
  }

  CUGUARD_INLINE static constexpr std::size_t rank() { return Rank; }
  CUGUARD_INLINE std::size_t extent(detail::subscript axis) const {
    return detail::extent_on(core_.extents, detail::checked_axis<Rank>(core_.run, axis));
  }
  /// The elements from one to the next along an axis. A pitch that is no multiple of their size is
  /// `misaligned`.
  CUGUARD_INLINE std::ptrdiff_t stride(detail::subscript axis) const {
    return strided_span<T, Rank>(*this).stride(axis);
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

  CUGUARD_NO_POINTER_CAST;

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
  detail::for_axes<rank>([&](auto each) {
    constexpr std::size_t axis = decltype(each)::value;

    product *= layout.extents[axis] = static_cast<std::size_t>(extents[axis]);
    negative |= extents[axis] < 0;
  });
  layout.run.template expect<detail::fault::shape>(product == span.size() && !negative, product, span.size(),
                                                   0, first.at);
  layout.pitch = layout.extents[rank - 1] * sizeof(T);
  return {detail::access{}, layout};
}

/// The array that starts at a pointer. A checked build tests that all of it is within the pointer's bounds.
template <class Pointer, class T, class... I>
CUGUARD_INLINE device_mdspan<T, sizeof...(I) + 1> reshape(
    const detail::pointer_operators<Pointer, T>& pointer, detail::subscript first, I... rest) {
  const std::ptrdiff_t extents[] = {first.value, detail::subscript(rest).value...};
  CUGUARD_ON_HOST(detail::expect_countable(extents, sizeof...(I) + 1, detail::element_of<T>(), first.at);)
  const detail::bounds<T> run =
      detail::access::core(pointer).next(detail::product_of(extents, CUGUARD_CHECKS), first.at);
  return reshape(device_span<T>(detail::access{}, run), first, rest...);
}

#if !CUGUARD_CHECKS
/// A release `restrict_ptr` is a raw pointer.
template <class T, class... I>
CUGUARD_INLINE device_mdspan<T, sizeof...(I) + 1> reshape(T* pointer, detail::subscript first, I... rest) {
  return reshape(unrestricted(pointer), first, rest...);
}
#endif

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
