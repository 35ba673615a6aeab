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

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<host_buffer<T>> : basic_traits<T, form::owner, false> {};

}  // namespace cuguard
