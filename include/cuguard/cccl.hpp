// Conversions to and from libcu++. Those of views work in kernels too.
#pragma once

#include <cuguard/borrow.hpp>
#include <cuguard/detail/cccl_resource.hpp>
#include <cuguard/device_mdspan.hpp>
#include <cuguard/stream.hpp>

#if !CUGUARD_CUDA_12_6
#error "cuguard: <cuguard/cccl.hpp> needs the libcu++ of CUDA 12.6 or later"
#endif

#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <cuda/stream_ref>

namespace cuguard {
namespace detail {

template <class T, std::size_t Rank>
using strided_mdspan = cuda::std::mdspan<T, cuda::std::dextents<std::size_t, Rank>, cuda::std::layout_stride>;

template <class T, class Extents, std::size_t... Axis>
CUGUARD_INLINE device_mdspan<T, 1 + sizeof...(Axis)> with_extents(const device_span<T>& span,
                                                                  const Extents& extents, site at,
                                                                  std::index_sequence<Axis...>) {
  return reshape(span, subscript(extents.extent(0), at), extents.extent(1 + Axis)...);
}

}  // namespace detail

inline namespace CUGUARD_MODE {

/// The same elements as a `cuda::std::span`. As with `data()`, accesses through it are not checked.
template <class T>
CUGUARD_INLINE cuda::std::span<T> to_cccl(const device_span<T>& span) {
  return {span.data(), span.size()};
}

/// The same elements as a `cuda::std::mdspan` with `layout_stride`, which keeps the padding. Its strides
/// count elements, so a pitch that is no multiple of their size is `misaligned`.
template <class T, std::size_t Rank>
CUGUARD_INLINE detail::strided_mdspan<T, Rank> to_cccl(const device_mdspan<T, Rank>& array,
                                                       source_line at = source_line::current()) {
  const auto& layout = detail::access::core(array);
  layout.run.template expect<detail::fault::odd_pitch>(layout.pitch % sizeof(T) == 0, 0, 0, layout.pitch, at);
  cuda::std::array<std::size_t, Rank> extents{};
  cuda::std::array<std::size_t, Rank> strides{};
  std::size_t stride = 1;
  for (std::size_t axis = Rank; axis-- > 0;) {
    extents[axis] = layout.extents[axis];
    strides[axis] = stride > 0 ? stride : 1;  // Even an empty array needs positive strides.
    stride = axis == Rank - 1 ? layout.pitch / sizeof(T) : stride * extents[axis];
  }
  using result = detail::strided_mdspan<T, Rank>;
  return {array.data(), typename result::mapping_type(typename result::extents_type(extents), strides)};
}

/// The same for all of a buffer. Throws `unallocated` if that is.
template <class Owner,
          detail::require<detail::is_owner<Owner> && detail::traits<detail::plain<Owner>>::on_device> = 0>
auto to_cccl(Owner& owner, source_line at = detail::site::here()) {
  if constexpr (detail::traits<detail::plain<Owner>>::shape == detail::form::grid_owner) {
    return to_cccl(owner.span(at), at);
  } else {
    return to_cccl(device_span<detail::element_t<Owner>>(owner, at));
  }
}

template <class Owner, detail::require<detail::is_owner<Owner>> = 0>
void to_cccl(const Owner&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

/// A checked span over the same elements. On the host it throws as `borrow` does.
template <class T, std::size_t Extent>
CUGUARD_INLINE device_span<T> from_cccl(cuda::std::span<T, Extent> span,
                                        source_line at = source_line::current()) {
  device_span<T> result;
  CUGUARD_ON_HOST(result = borrow({}, span.data(), span.size(), at);)
  CUGUARD_ON_DEVICE(result = device_span<T>(span.data(), span.size(), at);)
  return result;
}

/// The same for a row-major array without padding, which is `layout_right`.
template <class T, class Extents, class Layout>
CUGUARD_INLINE device_mdspan<T, Extents::rank()> from_cccl(const cuda::std::mdspan<T, Extents, Layout>& array,
                                                           source_line at = source_line::current()) {
  static_assert(std::is_same_v<Layout, cuda::std::layout_right>,
                "cuguard: a device_mdspan is row-major, so the mdspan must have layout_right");
  return detail::with_extents(from_cccl(cuda::std::span<T>(array.data_handle(), array.size()), at),
                              array.extents(), at, std::make_index_sequence<Extents::rank() - 1>{});
}

/// The same stream, which must outlive the result.
inline cuda::stream_ref to_cccl(stream_ref on) { return on.get(); }

// A template for the same reason as the constructors of `stream_ref`.
template <bool PerThread = CUGUARD_PER_THREAD_STREAM>
stream_ref from_cccl(cuda::stream_ref on) {
  return detail::resolve<PerThread>(on.get());
}

/// A `memory_resource` that passes its calls on to a stream-ordered resource of CCCL's or RMM's, or to a
/// pointer to one. It refers to a variable, and keeps a temporary such as a `resource_ref`. It must outlive
/// its buffers.
template <class Resource, detail::require<detail::is_cccl_resource<Resource>> = 0>
[[nodiscard]] auto from_cccl(Resource&& resource) {
  using held =
      std::conditional_t<std::is_pointer_v<detail::plain<Resource>>, detail::plain<Resource>, Resource>;
  return detail::cccl_resource<held>(std::forward<Resource>(resource));
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard
