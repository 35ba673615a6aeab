// The building block of a strided view.
#pragma once

#include <cuguard/detail/bounds.hpp>

namespace cuguard::detail {

/// The size of a signed number, which may be the most negative one.
CUGUARD_INLINE constexpr std::size_t magnitude(count n) { return n.negative ? 0 - n.bits : n.bits; }

/// `n` steps of `bytes`. Unsigned, because the stride of an axis with one element may be anything.
CUGUARD_INLINE constexpr std::ptrdiff_t scaled(std::size_t n, std::size_t bytes) {
  return static_cast<std::ptrdiff_t>(n * bytes);
}

template <std::size_t Axis>
struct axis_number {
  static constexpr std::size_t value = Axis;
};

template <class Visit, std::size_t... Axis>
CUGUARD_INLINE void for_axes(const Visit& visit, std::index_sequence<Axis...>) {
  (visit(axis_number<Axis>{}), ...);
}

/// Calls `visit` with 0 to `Rank - 1`. nvcc would unroll a loop only after it has optimised the user's loops,
/// which would then not know a view's extents, and keep their checks.
template <std::size_t Rank, class Visit>
CUGUARD_INLINE void for_axes(const Visit& visit) {
  for_axes(visit, std::make_index_sequence<Rank>{});
}

/// `extents[axis]`, for the same reason without an index that is known only once the call is inlined.
template <std::size_t Rank>
CUGUARD_INLINE std::size_t extent_on(const std::size_t (&extents)[Rank], std::size_t axis) {
  std::size_t found = extents[0];
  for_axes<Rank>([&](auto each) {
    if (axis == decltype(each)::value) found = extents[decltype(each)::value];
  });
  return found;
}

inline namespace CUGUARD_MODE {

template <class T, std::size_t Rank>
struct strided_layout {
  bounds<T> run;  // It starts at the element whose indices are all 0, and its size counts the elements.
  std::size_t extents[Rank] = {};
  std::ptrdiff_t strides[Rank] = {};  // In bytes, since a pitch need not be a multiple of an element.

  /// Sets `run` for the extents, within the allocation of `whole`.
  template <class U>
  CUGUARD_INLINE void start_at(T* first, const bounds<U>& whole) {
    std::size_t size = 1;
    for_axes<Rank>([&](auto each) { size *= extents[decltype(each)::value]; });
    run = whole.line(first, size).with_gaps();
  }

  template <std::size_t Axis>
  CUGUARD_INLINE void expect_on_axis(const subscript& i, site where) const {
    run.template expect<fault::axis>(i.is_within(extents[Axis]), static_cast<word>(i.value), extents[Axis],
                                     axis_detail(Axis, Rank, address_of(run.base)), where);
  }

  template <std::size_t... Axis>
  CUGUARD_INLINE T& at(const subscript (&index)[Rank], std::index_sequence<Axis...>) const {
    const site where = index[0].at;
    run.expect_in_kernel(index[0].value, where);
    (expect_on_axis<Axis>(index[Axis], where), ...);
    std::size_t flat = 0;
    ((flat = flat * extents[Axis] + static_cast<std::size_t>(index[Axis].value)), ...);
    return run.use_in_loop(pun<T>(pun<char>(run.base) + (... + (index[Axis].value * strides[Axis]))), flat,
                           where);
  }

  /// The elements that have index `i` on one axis.
  template <std::size_t Fixed>
  CUGUARD_INLINE strided_layout<T, Rank - 1> slice(const subscript& i) const {
    expect_on_axis<Fixed>(i, i.at);
    strided_layout<T, Rank - 1> rest;
    for_axes<Rank - 1>([&](auto each) {
      constexpr std::size_t axis = decltype(each)::value;

      constexpr std::size_t from = axis + 1 > Fixed ? axis + 1 : axis;
      rest.extents[axis] = extents[from];
      rest.strides[axis] = strides[from];
    });
    rest.start_at(pun<T>(pun<char>(run.base) + i.value * strides[Fixed]), run);
    return rest;
  }

  /// As `bounds::expose`, for all that lies between the lowest element and the highest.
  CUGUARD_INLINE T* expose() const {
    if (!CUGUARD_CHECKS || run.size == 0) return run.base;
    std::ptrdiff_t lowest = 0;
    std::ptrdiff_t highest = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis)
      (strides[axis] < 0 ? lowest : highest) +=
          static_cast<std::ptrdiff_t>(extents[axis] - 1) * strides[axis];
    const std::size_t between = (static_cast<std::size_t>(highest - lowest) + sizeof(T) - 1) / sizeof(T);
    run.rebound(pun<T>(pun<char>(run.base) + lowest), between + 1).expose();
    return run.base;
  }
};

/// Checks that `n` indices, `step` apart from `first` on, are all below `size`. No argument can overflow it.
template <class T>
CUGUARD_INLINE void expect_steps(const bounds<T>& run, std::size_t first, count n, count step, site at) {
  CUGUARD_ON_HOST(checked_size(n, element_of<T>(), at);)
  run.template expect<fault::subrange>(!n.negative && (n.bits != 0 || first <= run.size), first, run.size,
                                       n.bits, at);
  run.template expect<fault::index>(n.bits == 0 || first < run.size, first, run.size, address_of(run.base),
                                    at);
  const std::size_t room = step.negative ? first : run.size - 1 - first;
  run.template expect<fault::steps>(n.bits == 0 || __uint128_t{n.bits - 1} * magnitude(step) <= room,
                                    first + (n.bits - 1) * step.bits, run.size, n.bits, at);
}

/// `n` elements of a run whose own are `stride` bytes apart. The caller has checked that they are in it.
template <class T>
CUGUARD_INLINE strided_layout<T, 1> steps_of(const bounds<T>& run, std::ptrdiff_t stride, count first,
                                             count n, count step) {
  const auto bytes = static_cast<std::size_t>(stride);
  strided_layout<T, 1> line{{}, {n.bits}, {scaled(step.bits, bytes)}};
  line.start_at(pun<T>(pun<char>(run.base) + scaled(first.bits, bytes)), run);
  return line;
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail
