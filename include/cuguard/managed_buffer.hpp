#pragma once

#include <cuguard/detail/owner.hpp>
#include <cuguard/host_span.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// Owns uninitialised memory from `cudaMallocManaged`. It converts to both a `device_span` and a `host_span`,
/// and `[]` is for the host. Elsewhere it counts as device memory: in transfers, `span`, `begin` and `end`.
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
};

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<managed_buffer<T>> : basic_traits<T, form::owner, true, true> {};

}  // namespace cuguard
