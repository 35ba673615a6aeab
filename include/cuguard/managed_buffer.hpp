#pragma once

#include <cuguard/detail/owner.hpp>
#include <cuguard/host_span.hpp>

namespace cuguard {
namespace detail {

enum class prefetch_to { device, host };

void prefetch(const allocation& buffer, std::size_t bytes, prefetch_to where, const stream_ref& on, site at);

}  // namespace detail

inline namespace CUGUARD_MODE {

/// Owns uninitialised memory from `cudaMallocManaged`. It converts to both a `device_span` and a `host_span`,
/// and `[]` and `host` are for the host. Elsewhere it counts as device memory: in transfers, `span`, `begin`
/// and `end`.
template <class T>
class managed_buffer : public detail::flat_owner<managed_buffer<T>, T, detail::memory::managed, device_span> {
  using base = detail::flat_owner<managed_buffer<T>, T, detail::memory::managed, device_span>;

 public:
  /// Unallocated.
  managed_buffer(source_line at = detail::site::here()) noexcept : base(detail::access{}, at) {}

  explicit managed_buffer(detail::count n, source_line at = detail::site::here())
      : managed_buffer({}, n, at) {}
  managed_buffer(detail::label name, detail::count n, source_line at = detail::site::here())
      : base(detail::access{}, base::request(name, n, at)) {}

  CUGUARD_MOVE_ONLY(managed_buffer);

  T& operator[](detail::subscript i) { return host_span<T>(*this, i.at)[i]; }
  const T& operator[](detail::subscript i) const { return host_span<const T>(*this, i.at)[i]; }

  /// The elements for host code, as in `for (T& x : buffer.host())`. Throws `unallocated` if the buffer is.
  host_span<T> host(source_line at = detail::site::here()) & { return {*this, at}; }
  host_span<const T> host(source_line at = detail::site::here()) const& { return {*this, at}; }
  void host(detail::advice::store_the_buffer_in_a_variable_first = {}) const&& = delete;

  /// Queues a move of the memory to the device of `on`, or to the host, and does not wait. It only saves page
  /// faults, and does nothing in a capture or on a device that cannot prefetch. Throws `unallocated`.
  void prefetch(stream_ref on = {}, source_line at = detail::site::here()) const {
    detail::prefetch(detail::access::core(*this), this->size_bytes(), detail::prefetch_to::device, on, at);
  }
  void prefetch_to_host(stream_ref on = {}, source_line at = detail::site::here()) const {
    detail::prefetch(detail::access::core(*this), this->size_bytes(), detail::prefetch_to::host, on, at);
  }
};

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<managed_buffer<T>> : basic_traits<T, form::owner, true, true> {};

}  // namespace cuguard
