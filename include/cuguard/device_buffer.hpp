#pragma once

#include <cuguard/detail/owner.hpp>
#include <cuguard/detail/region.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// Owns uninitialised device memory. The optional name appears in reports. Constructors throw
/// `out_of_memory`, and `size_overflow` for a negative or impossible count.
template <class T>
class device_buffer : public detail::flat_owner<device_buffer<T>, T, detail::memory::device, device_span> {
  using base = detail::flat_owner<device_buffer<T>, T, detail::memory::device, device_span>;
  struct store_the_resource_in_a_variable {};  // See advice.hpp.

 public:
  /// Unallocated.
  device_buffer(source_line at = detail::site::here()) noexcept : base(detail::access{}, at) {}

  /// From `cudaMalloc`. Freeing it waits for the device.
  explicit device_buffer(detail::count n, source_line at = detail::site::here()) : device_buffer({}, n, at) {}
  device_buffer(detail::label name, detail::count n, source_line at = detail::site::here())
      : base(detail::access{}, base::request(name, n, at)) {}

  /// Pooled: from the default resource, allocated and freed in the order of `on` without waiting. It keeps a
  /// `cuguard::stream` alive; a raw handle must outlive it.
  device_buffer(detail::count n, stream_ref on, source_line at = detail::site::here())
      : device_buffer({}, n, on, at) {}
  device_buffer(detail::label name, detail::count n, stream_ref on, source_line at = detail::site::here())
      : base(detail::access{}, pooled(name, n, on, nullptr, at)) {}

  /// The same from `resource`, which must outlive it and its clones. What that throws is passed on.
  device_buffer(detail::count n, stream_ref on, memory_resource& resource,
                source_line at = detail::site::here())
      : device_buffer({}, n, on, resource, at) {}
  device_buffer(detail::label name, detail::count n, stream_ref on, memory_resource& resource,
                source_line at = detail::site::here())
      : base(detail::access{}, pooled(name, n, on, __builtin_addressof(resource), at)) {}
  device_buffer(detail::count, stream_ref, memory_resource&&, store_the_resource_in_a_variable = {}) = delete;
  device_buffer(detail::label, detail::count, stream_ref, memory_resource&&,
                store_the_resource_in_a_variable = {}) = delete;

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
    return device_buffer(base::request(name, n, at), first, nullptr);
  }

  /// The same for any device memory. At its end the buffer waits for the device, and calls `deleter(first)`.
  template <class Deleter, detail::require<std::is_invocable_v<Deleter&, T*>> = 0>
  [[nodiscard]] static device_buffer adopt(T* first, detail::count n, Deleter deleter,
                                           source_line at = detail::site::here()) {
    return adopt({}, first, n, std::move(deleter), at);
  }
  template <class Deleter, detail::require<std::is_invocable_v<Deleter&, T*>> = 0>
  [[nodiscard]] static device_buffer adopt(detail::label name, T* first, detail::count n, Deleter deleter,
                                           source_line at = detail::site::here()) {
    return device_buffer(base::request(name, n, at), first,
                         new detail::typed_deleter<T, Deleter>(std::move(deleter)));
  }

  /// Gives up the memory, which the caller must pass to `cudaFree`. That of a resource or a deleter is first
  /// copied to new memory, and freed. A pooled buffer waits for its stream.
  [[nodiscard]] T* release(source_line at = detail::site::here()) {
    return static_cast<T*>(core().release(at));
  }

  // Growth. A pooled buffer does it in the order of its stream, and any other waits for its copies. Views go
  // stale when the memory moves or the size shrinks. A call that throws has changed nothing.

  /// How many elements fit before the memory must move. Those beyond `size()` are out of bounds.
  std::size_t capacity() const noexcept { return detail::access::core(*this).pitch() / sizeof(T); }

  /// Makes room for `n` elements. After this, `clear` or `append`, `resize` keeps the capacity.
  void reserve(detail::count n, source_line at = detail::site::here()) {
    core().reserve(base::request({}, n, at));
  }
  void shrink_to_fit(source_line at = detail::site::here()) { core().shrink_to_fit(at); }
  /// Makes the size 0, and keeps the capacity.
  void clear(source_line at = detail::site::here()) { core().clear(at); }

  using base::resize;
  /// The same, and sets the new elements to `value`.
  void resize(detail::count n, const T& value, source_line at = detail::site::here()) {
    core().resize(base::request({}, n, at), detail::bytes_of(__builtin_addressof(value)));
  }

  /// Copies host or device elements to the end; they may be this buffer's own, or written `{pointer, n}`.
  /// The capacity at least doubles when it must grow.
  template <class Range = host_span<const T>>
  void append(const Range& elements, source_line at = detail::site::here()) {
    constexpr bool is_range = detail::is_device_range<const Range&> || detail::is_host_range<const Range&>;
    static_assert(is_range,
                  "cuguard: append takes a buffer, a span or a container. For one element write "
                  "append({value}), and for a host pointer append({pointer, n})");
    if constexpr (is_range) {
      static_assert(std::is_same_v<detail::value_in<const Range&>, T>,
                    "cuguard: the element types differ, and append converts nothing");
      const detail::region from = detail::region_of(elements);
      core().append(base::request({}, from.size(), at), from);
    }
  }
  void append(std::initializer_list<T> elements, source_line at = detail::site::here()) {
    append(host_span<const T>(elements.begin(), elements.size(), at), at);
  }

  template <class I>
  T& operator[](I) const {
    static_assert(detail::advice::never<I>,
                  "cuguard: the host cannot index device memory. Use cuguard::load(buffer, i), "
                  "cuguard::store(buffer, i, value) or cuguard::download");
  }

 private:
  device_buffer(const detail::allocation_request& wanted, T* adopted, detail::any_deleter* deleter)
      : base(detail::access{}, wanted, adopted, deleter) {}

  detail::allocation& core() { return detail::access::core(*this); }

  static detail::allocation_request pooled(detail::label name, detail::count n, const stream_ref& on,
                                           memory_resource* resource, detail::site at) {
    detail::allocation_request wanted = base::request(name, n, at, detail::memory::pooled);
    wanted.on = &on;
    wanted.resource = resource;
    return wanted;
  }
};

/// A new buffer of `n` elements, from `cudaMalloc`, each set to `value`. Waits for that.
//
// Constrained, since a count of 0 is also a null name.
template <class T, detail::require<!std::is_convertible_v<const T&, stream_ref> &&
                                   !std::is_same_v<T, source_line>> = 0>
[[nodiscard]] device_buffer<T> filled(detail::label name, detail::count n, const T& value,
                                      source_line at = detail::site::here()) {
  device_buffer<T> buffer(name, n, at);
  detail::access::core(buffer).fill(detail::bytes_of(__builtin_addressof(value)), at);
  return buffer;
}
template <class T>
[[nodiscard]] device_buffer<T> filled(detail::count n, const T& value,
                                      source_line at = detail::site::here()) {
  return filled(detail::label(), n, value, at);
}

/// The same, pooled, and filled in the order of `on` without waiting.
template <class T>
[[nodiscard]] device_buffer<T> filled(detail::label name, detail::count n, const T& value, stream_ref on,
                                      source_line at = detail::site::here()) {
  device_buffer<T> buffer(name, n, on, at);
  detail::access::core(buffer).fill(detail::bytes_of(__builtin_addressof(value)), at);
  return buffer;
}
template <class T>
[[nodiscard]] device_buffer<T> filled(detail::count n, const T& value, stream_ref on,
                                      source_line at = detail::site::here()) {
  return filled(detail::label(), n, value, on, at);
}

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<device_buffer<T>> : basic_traits<T, form::owner, true> {};

}  // namespace cuguard
