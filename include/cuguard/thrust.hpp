// With this header, Thrust's algorithms take the iterators of buffers and spans, and run on the device.
#pragma once

#include <cuguard/borrow.hpp>
#include <cuguard/detail/thrust_policy.hpp>

#include <thrust/iterator/iterator_traits.h>

THRUST_NAMESPACE_BEGIN

// The iterator is not proclaimed contiguous: Thrust would unwrap it with `&*it` on the host, which throws,
// and the raw pointer would escape the checks.
template <class T>
struct iterator_system<cuguard::device_ptr<T>> {
  using type = cuguard::detail::thrust_system::tag;
};

// Declared only, which spares files that have no vectors the time to compile them.
template <class T, class Allocator>
class device_vector;

THRUST_NAMESPACE_END

namespace cuguard {
inline namespace CUGUARD_MODE {

/// A policy that runs an algorithm on `on`, with temporaries from the default resource. The algorithm waits
/// for the stream, and throws the faults of its kernels. The policy may be stored while the stream lives.
inline detail::thrust_system::policy exec_policy(stream_ref on = {}, source_line at = detail::site::here()) {
  return {on, at};
}

/// A span over the vector's elements, valid until it reallocates. As with `borrow`, only bounds are checked.
template <class T, class Allocator>
device_span<T> view(thrust::device_vector<T, Allocator>& vector, source_line at = detail::site::here()) {
  return borrow("device_vector", thrust::raw_pointer_cast(vector.data()), vector.size(), at);
}

template <class T, class Allocator>
device_span<const T> view(const thrust::device_vector<T, Allocator>& vector,
                          source_line at = detail::site::here()) {
  return borrow("device_vector", thrust::raw_pointer_cast(vector.data()), vector.size(), at);
}

template <class T, class Allocator>
void view(const thrust::device_vector<T, Allocator>&&,
          detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

}  // namespace CUGUARD_MODE
}  // namespace cuguard
