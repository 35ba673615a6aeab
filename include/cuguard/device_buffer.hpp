#pragma once

#include <cuguard/detail/owner.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// Owns uninitialised device memory. The optional name appears in reports. Constructors throw
/// `out_of_memory`, and `size_overflow` for a negative or impossible count.
template <class T>
class device_buffer : public detail::flat_owner<device_buffer<T>, T, detail::memory::device, device_span> {
  using base = detail::flat_owner<device_buffer<T>, T, detail::memory::device, device_span>;

 public:
  /// Unallocated.
  device_buffer(source_line at = detail::site::here()) noexcept : base(detail::access{}, at) {}

  /// From `cudaMalloc`. Freeing it waits for the device.
  explicit device_buffer(detail::count n, source_line at = detail::site::here()) : device_buffer({}, n, at) {}
  device_buffer(detail::label name, detail::count n, source_line at = detail::site::here())
      : base(detail::access{}, base::request(name, n, at)) {}

  /// From the library's pool, allocated and freed in the order of `on` without waiting. It keeps a
  /// `cuguard::stream` alive; a raw handle must outlive it.
  device_buffer(detail::count n, stream_ref on, source_line at = detail::site::here())
      : device_buffer({}, n, on, at) {}
  device_buffer(detail::label name, detail::count n, stream_ref on, source_line at = detail::site::here())
      : base(detail::access{}, pooled(name, n, on, at)) {}

  /// Unlike a vector, a buffer takes no initial value.
  template <class V, detail::require<std::is_arithmetic_v<V>> = 0>
  device_buffer(detail::count, V,
                detail::advice::use_fill_for_a_value_or_empty_braces_for_the_default_stream = {}) = delete;
  template <class V, detail::require<std::is_arithmetic_v<V>> = 0>
  device_buffer(detail::label, detail::count, V,
                detail::advice::use_fill_for_a_value_or_empty_braces_for_the_default_stream = {}) = delete;

  CUGUARD_MOVE_ONLY(device_buffer);

  /// Takes over `n` elements from `cudaMalloc`. If this throws, they still belong to the caller.
  [[nodiscard]] static device_buffer adopt(T* first, detail::count n, source_line at = detail::site::here()) {
    return adopt({}, first, n, at);
  }
  [[nodiscard]] static device_buffer adopt(detail::label name, T* first, detail::count n,
                                           source_line at = detail::site::here()) {
    return device_buffer(base::request(name, n, at), first);
  }

  /// Gives up the memory, which the caller must pass to `cudaFree`. A pooled buffer waits for its stream.
  [[nodiscard]] T* release(source_line at = detail::site::here()) {
    return static_cast<T*>(detail::access::core(*this).release(at));
  }

  template <class I>
  T& operator[](I) const {
    static_assert(detail::advice::never<I>,
                  "cuguard: the host cannot index device memory. Use cuguard::load(buffer, i), "
                  "cuguard::store(buffer, i, value) or cuguard::download");
  }

 private:
  device_buffer(const detail::allocation_request& wanted, T* adopted)
      : base(detail::access{}, wanted, adopted) {}

  static detail::allocation_request pooled(detail::label name, detail::count n, const stream_ref& on,
                                           detail::site at) {
    detail::allocation_request wanted = base::request(name, n, at, detail::memory::pooled);
    wanted.on = &on;
    return wanted;
  }
};

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<device_buffer<T>> : basic_traits<T, form::owner, true> {};

}  // namespace cuguard
