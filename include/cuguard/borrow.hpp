// Views of device memory that cuguard does not own.
#pragma once

#include <cuguard/device_span.hpp>
#include <cuguard/stream.hpp>

namespace cuguard {
namespace detail {

/// Checks the memory and, in a checked program, returns the id that leads to its name.
record_id describe_borrowed(label name, const volatile void* first, std::size_t n, element type, site at);

/// The same for memory whose contents mean nothing, in a checked build. Returns what its views start from.
origin track_borrowed(label name, void* first, std::size_t n, element type, const stream_ref& on, site at);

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
