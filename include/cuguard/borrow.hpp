// Views of device memory that cuguard does not own.
#pragma once

#include <cuguard/stream.hpp>
#include <cuguard/strided_span.hpp>

namespace cuguard {
namespace detail {

/// Checks the memory and, in a checked program, returns the id that leads to its name.
record_id describe_borrowed(label name, const volatile void* first, std::size_t n, element type, site at);

/// The same for all that an array with these extents and strides reaches. Throws `size_overflow`.
record_id describe_borrowed(label name, const volatile void* first, const count* extents,
                            const count* strides, std::size_t rank, element type, site at);

/// The same for memory whose contents mean nothing, in a checked build. Returns what its views start from.
origin track_borrowed(label name, void* first, std::size_t n, element type, const stream_ref& on, site at);

template <std::size_t Rank>
struct counts {
  count each[Rank];
};

template <class I, std::size_t Rank, std::size_t... Axis>
counts<Rank> counts_of(const I (&numbers)[Rank], std::index_sequence<Axis...>) {
  return {{numbers[Axis]...}};
}

struct unwritten_t {
  explicit unwritten_t() = default;
};

[[noreturn]] void throw_bad_symbol(cudaError_t status, site at);

}  // namespace detail

/// Tells `borrow` that nothing has been written to the memory yet.
inline constexpr detail::unwritten_t unwritten{};

inline namespace CUGUARD_MODE {

/// A named span over `n` elements that something else owns, such as a tensor; a null view if `first` is null.
/// Throws `wrong_memory_space` if no kernel can use them. Nothing is remembered of the address, so the
/// owner may free it and hand it out again.
template <class T>
device_span<T> borrow(detail::label name, T* first, detail::count n, source_line at = detail::site::here()) {
  const detail::element type = detail::element_of<T>();
  const std::size_t size = detail::checked_size(n, type, at);
  if (first == nullptr && size != 0) return nullptr;
  const detail::origin from{detail::describe_borrowed(name, first, size, type, at)};
  return {detail::access{}, detail::bounds<T>(first, size, from)};
}

/// The same for fresh memory, such as that of `torch::empty`. A checked build waits for the device,
/// overwrites the elements with its poison, and reports reads of those that nothing has written since; but
/// not while `on` is being captured. That lasts until the same line borrows under the same name again.
template <class T>
device_span<T> borrow(detail::label name, T* first, detail::count n, detail::unwritten_t, stream_ref on = {},
                      source_line at = detail::site::here()) {
  static_assert(!std::is_const_v<T>,
                "cuguard: unwritten memory is there to be written, so it cannot be const");
  const device_span<T> all = borrow(name, first, n, at);
  if (!CUGUARD_CHECKS || all.empty()) return all;
  const detail::origin from =
      detail::track_borrowed(name, first, all.size(), detail::element_of<T>(), on, at);
  return from.id != 0 ? device_span<T>(detail::access{}, detail::bounds<T>(first, all.size(), from)) : all;
}

/// A named array over elements that something else owns, in which index `(i, j, ...)` is at
/// `first[i * strides[0] + j * strides[1] + ...]`. Throws as the flat form does, for all that it reaches.
template <class T, std::size_t Rank>
strided_span<T, Rank> borrow(detail::label name, T* first, const detail::count (&extents)[Rank],
                             const detail::count (&strides)[Rank], source_line at = detail::site::here()) {
  const detail::origin from{
      detail::describe_borrowed(name, first, extents, strides, Rank, detail::element_of<T>(), at)};
  detail::strided_layout<T, Rank> layout;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    layout.extents[axis] = extents[axis].bits;
    layout.strides[axis] = detail::scaled(strides[axis].bits, sizeof(T));
  }
  layout.start_at(first, detail::bounds<T>(first, 1, from));
  if (first == nullptr && layout.run.size != 0) return nullptr;
  return {detail::access{}, layout};
}

/// The same with extents and strides that are already in arrays.
template <class T, class Extent, class Stride, std::size_t Rank,
          detail::require<std::is_integral_v<Extent> && std::is_integral_v<Stride>> = 0>
strided_span<T, Rank> borrow(detail::label name, T* first, const Extent (&extents)[Rank],
                             const Stride (&strides)[Rank], source_line at = detail::site::here()) {
  constexpr auto axes = std::make_index_sequence<Rank>{};
  return borrow(name, first, detail::counts_of(extents, axes).each, detail::counts_of(strides, axes).each,
                at);
}

/// On the host: a span over a `__constant__` or `__device__` variable of the current device, for transfers
/// and launches. An array of any rank gives all its elements, and anything else one.
//
// Static for the same reason as `launch`.
template <class Variable, class T = std::remove_all_extents_t<Variable>>
static device_span<T> symbol(Variable& variable, source_line at = detail::site::here()) {
  void* address = nullptr;
  const volatile void* const on_host = __builtin_addressof(variable);
  if (const cudaError_t status = cudaGetSymbolAddress(&address, const_cast<const void*>(on_host))) {
    cudaGetLastError();
    detail::throw_bad_symbol(status, at);
  }
  return borrow("symbol", static_cast<T*>(address), detail::elements_in<Variable>, at);
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard
