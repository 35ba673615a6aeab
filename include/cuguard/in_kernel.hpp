// Views of the memory that a kernel declares itself.
#pragma once

#include <cuguard/detail/thread.hpp>
#include <cuguard/device_mdspan.hpp>

#if CUGUARD_KERNELS
namespace cuguard {
namespace detail {

/// Reports read an array's extents from the name of this type.
template <std::size_t... Extents>
struct extent_list;

template <class Array, std::size_t... Axis>
__device__ __forceinline__ const char* extents_text(std::index_sequence<Axis...>) {
  return signature<extent_list<std::extent_v<Array, Axis>...>>();
}

inline namespace CUGUARD_MODE {

/// `launch` never sees such a view, so a report finds the launch by the name of the function that made it.
template <class T>
__device__ __forceinline__ device_span<T> span_in_kernel(T* first, std::size_t n, record_id kind,
                                                         const char* function,
                                                         [[maybe_unused]] const char* extents = nullptr) {
  bounds<T> run(first, n, origin{kind | address_of(function)});
#if CUGUARD_CHECKS
  run.header.provenance = address_of(extents);
#endif
  return {access{}, run};
}

template <class Array, class T, std::size_t... Axis>
__device__ __forceinline__ auto shaped_like(const device_span<T>& flat, std::index_sequence<Axis...>) {
  return reshape(flat, std::extent_v<Array, Axis>...);
}

}  // namespace CUGUARD_MODE
}  // namespace detail

inline namespace CUGUARD_MODE {

/// A span over a `__shared__`, `__constant__` or local array, or an mdspan over a nested one.
template <class Row, std::size_t N>
__device__ __forceinline__ auto checked(Row (&array)[N], const char* function = __builtin_FUNCTION()) {
  using T = std::remove_all_extents_t<Row>;
  constexpr auto axes = std::make_index_sequence<std::rank_v<Row> + 1>{};
  const auto flat = detail::span_in_kernel(detail::pun<T>(&array[0]), detail::elements_in<Row[N]>,
                                           detail::array_bit, function, detail::extents_text<Row[N]>(axes));
  if constexpr (std::is_array_v<Row>) {
    return detail::shaped_like<Row[N]>(flat, axes);
  } else {
    return flat;
  }
}

/// A span over the dynamic shared memory that the launch gave. Carve it with `subspan` and `as`.
template <class T>
__device__ __forceinline__ device_span<T> dynamic_shared(const char* function = __builtin_FUNCTION()) {
  return detail::span_in_kernel(static_cast<T*>(detail::this_thread::dynamic_shared_memory()),
                                detail::this_thread::dynamic_shared_bytes() / sizeof(T),
                                detail::dynamic_shared_bit, function);
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard
#endif
