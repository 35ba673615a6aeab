#pragma once

#include <cuguard/detail/owner.hpp>
#include <cuguard/host_span.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// Owns uninitialised pinned host memory, which transfers reach at full speed and without waiting. It waits
/// for its transfers before it dies.
template <class T>
class host_buffer : public detail::flat_owner<host_buffer<T>, T, detail::memory::pinned, host_span> {
  using base = detail::flat_owner<host_buffer<T>, T, detail::memory::pinned, host_span>;

 public:
  /// Unallocated.
  host_buffer(source_line at = detail::site::here()) noexcept : base(detail::access{}, at) {}

  explicit host_buffer(detail::count n, source_line at = detail::site::here()) : host_buffer({}, n, at) {}
  host_buffer(detail::label name, detail::count n, source_line at = detail::site::here())
      : base(detail::access{}, base::request(name, n, at)) {}

  CUGUARD_MOVE_ONLY(host_buffer);

  T& operator[](detail::subscript i) { return this->span(i.at)[i]; }
  const T& operator[](detail::subscript i) const { return this->span(i.at)[i]; }
};

/// A span through which kernels use the buffer in place, across the bus. The buffer must outlive those
/// kernels. Throws `unallocated` if it is.
template <class T>
device_span<const T> mapped(const host_buffer<T>& buffer, source_line at = detail::site::here()) {
  // Kernels cannot reach the state that a host view consults, so this one has only the buffer's id.
  const detail::origin from{detail::access::core(buffer).host_origin(at).id};
  return {detail::access{}, detail::bounds<const T>(buffer.data(), buffer.size(), from)};
}
template <class T>
device_span<T> mapped(host_buffer<T>& buffer, source_line at = detail::site::here()) {
  const device_span<const T> all = mapped(std::as_const(buffer), at);
  return {detail::access{}, detail::access::core(all).rebound(const_cast<T*>(all.data()), all.size())};
}
template <class T>
void mapped(const host_buffer<T>&&, detail::advice::store_the_buffer_in_a_variable_first = {}) = delete;

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<host_buffer<T>> : basic_traits<T, form::owner, false> {};

}  // namespace cuguard
