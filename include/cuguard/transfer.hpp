// Copies and fills. The destination comes first, and element types and sizes must be equal.
//
// Each runs on its stream and returns when the data has arrived. The `_async` forms do not wait, but outside
// a capture, pageable host memory is free to die on return. A call that throws for its arguments has changed
// nothing.
#pragma once

#include <cuguard/detail/pointer_and_count.hpp>
#include <cuguard/detail/region.hpp>
#include <cuguard/device_buffer.hpp>
#include <cuguard/strided_span.hpp>

#include <vector>

namespace cuguard {
namespace detail {

struct transfer_call {
  const char* name;
  stream_ref on;
  bool waits;
  site at;
};

void copy_region(const region& to, const region& from, element type, const transfer_call& how);
void fill_region(const region& to, const std::byte* value, element type, const transfer_call& how);
/// Element `i` of a flat run. Throws `out_of_bounds` or `unallocated`.
region element_of_region(const region& run, std::ptrdiff_t i, element type, site at);

template <class To>
constexpr void expect_writable() {
  static_assert(!std::is_const_v<element_in<To>>,
                "cuguard: the destination comes first, and it is const or a temporary container");
}

inline namespace CUGUARD_MODE {

template <class To, class From>
void copy_any(To&& to, From&& from, const transfer_call& call) {
  constexpr bool ranges =
      (is_device_range<To> || is_host_range<To>)&&(is_device_range<From> || is_host_range<From>);
  static_assert(
      ranges,
      "cuguard: a transfer needs to know both sizes. Pass a buffer, a span or a container; for a raw "
      "pointer write host_span<T>(pointer, n) or borrow(name, pointer, n)");
  if constexpr (ranges) {
    static_assert(std::is_same_v<value_in<To>, value_in<From>>,
                  "cuguard: the element types differ, and a transfer converts nothing. Use one type on both "
                  "sides, or as<T>(span) to reinterpret");
    expect_writable<To>();
    copy_region(region_of(to), region_of(from), element_of<value_in<To>>(), call);
  }
}

template <class Device, class Host>
void upload_any(Device&& to, Host&& from, const transfer_call& call) {
  static_assert(!is_host_range<Device> && !is_device_range<Host>,
                "cuguard: write upload(device, host), with the destination first. For other directions use "
                "download(host, device) or copy");
  copy_any(std::forward<Device>(to), std::forward<Host>(from), call);
}

template <class Host, class Device>
void download_any(Host&& to, Device&& from, const transfer_call& call) {
  static_assert(!is_device_range<Host> && !is_host_range<Device>,
                "cuguard: write download(host, device), with the destination first. For other directions use "
                "upload(device, host) or copy");
  copy_any(std::forward<Host>(to), std::forward<Device>(from), call);
}

template <class To>
void fill_any(To&& to, const value_in<To>& value, const transfer_call& call) {
  static_assert(is_device_range<To> || is_host_range<To>,
                "cuguard: fill takes a buffer, a span or a container");
  expect_writable<To>();
  fill_region(region_of(to), bytes_of(__builtin_addressof(value)), element_of<value_in<To>>(), call);
}

template <class View>
region one_element(const View& view, std::ptrdiff_t i, site at) {
  constexpr form shape = traits<View>::shape;
  static_assert(
      traits<View>::on_device &&
          (shape == form::owner || shape == form::span || shape == form::pointer || shape == form::strided),
      "cuguard: load and store take a device buffer, a device_span, a strided_span or a device_ptr");
  if constexpr (shape == form::pointer) {
    return region_of_run(access::core(view).element_at(i, at));
  } else if constexpr (shape == form::strided) {
    static_assert(View::rank() == 1, "cuguard: load and store take one index. Write load(view[y], x)");
    const auto& line = access::core(view);
    line.template expect_on_axis<0>(i, at);
    return region_of_run(steps_of(line.run, line.strides[0], i, 1, 0).run);
  } else {
    return element_of_region(region_of(view), i, element_of<value_in<View>>(), at);
  }
}

inline region host_region(const volatile void* data, std::size_t n) {
  return {bytes_of(data), n, 1, 0, false, 0, nullptr, true};
}

}  // namespace CUGUARD_MODE
}  // namespace detail

inline namespace CUGUARD_MODE {

/// Host to device. The host side may be written `{pointer, n}`.
template <class Device, class Host = host_span<const detail::value_in<Device>>>
void upload(Device&& to, Host&& from, stream_ref on = {}, source_line at = detail::site::here()) {
  detail::upload_any(std::forward<Device>(to), std::forward<Host>(from), {"upload", on, true, at});
}
template <class Device, class Host = host_span<const detail::value_in<Device>>>
void upload_async(Device&& to, Host&& from, stream_ref on, source_line at = detail::site::here()) {
  detail::upload_any(std::forward<Device>(to), std::forward<Host>(from), {"upload_async", on, false, at});
}

/// Device to host. The host side may be written `{pointer, n}`.
template <class Device, class Host = host_span<detail::value_in<Device>>>
void download(Host&& to, Device&& from, stream_ref on = {}, source_line at = detail::site::here()) {
  detail::download_any(std::forward<Host>(to), std::forward<Device>(from), {"download", on, true, at});
}
template <class Device, class Host = host_span<detail::value_in<Device>>>
void download_async(Host&& to, Device&& from, stream_ref on, source_line at = detail::site::here()) {
  detail::download_any(std::forward<Host>(to), std::forward<Device>(from), {"download_async", on, false, at});
}

/// Between any two memory spaces or devices. The two sides may not overlap.
template <class To, class From>
void copy(To&& to, From&& from, stream_ref on = {}, source_line at = detail::site::here()) {
  detail::copy_any(std::forward<To>(to), std::forward<From>(from), {"copy", on, true, at});
}
template <class To, class From>
void copy_async(To&& to, From&& from, stream_ref on, source_line at = detail::site::here()) {
  detail::copy_any(std::forward<To>(to), std::forward<From>(from), {"copy_async", on, false, at});
}

/// Sets every element to `value`.
template <class To>
void fill(To&& to, const detail::value_in<To>& value, stream_ref on = {},
          source_line at = detail::site::here()) {
  detail::fill_any(std::forward<To>(to), value, {"fill", on, true, at});
}
template <class To>
void fill_async(To&& to, const detail::value_in<To>& value, stream_ref on,
                source_line at = detail::site::here()) {
  detail::fill_any(std::forward<To>(to), value, {"fill_async", on, false, at});
}

/// Downloads one element.
template <class View>
detail::value_in<View> load(const View& view, detail::subscript i = 0, stream_ref on = {},
                            source_line at = detail::site::here()) {
  using T = detail::value_in<View>;
  alignas(T) std::byte value[sizeof(T)];  // T need not have a default constructor.
  detail::copy_region(detail::host_region(value, 1), detail::one_element(view, i.value, at),
                      detail::element_of<T>(), {"load", on, true, at});
  return *std::launder(reinterpret_cast<T*>(value));
}

/// Uploads one element.
template <class View>
void store(View&& view, detail::subscript i, const detail::value_in<View>& value, stream_ref on = {},
           source_line at = detail::site::here()) {
  detail::expect_writable<View>();
  detail::copy_region(detail::one_element(view, i.value, at),
                      detail::host_region(__builtin_addressof(value), 1),
                      detail::element_of<detail::value_in<View>>(), {"store", on, true, at});
}

/// A new buffer, from `cudaMalloc`, with a copy of host memory.
template <class Host>
[[nodiscard]] device_buffer<detail::value_in<const Host&>> to_device(detail::label name, const Host& from,
                                                                     stream_ref on = {},
                                                                     source_line at = detail::site::here()) {
  static_assert(detail::is_host_range<const Host&>, "cuguard: to_device takes a container or a host_span");
  using T = detail::value_in<const Host&>;
  detail::allocation_request request{detail::memory::device, name, detail::element_of<T>(), at,
                                     std::size(from)};
  request.use = detail::purpose::overwritten;
  device_buffer<T> buffer(at);
  detail::access::core(buffer) = detail::allocation(request);
  detail::copy_any(buffer, from, {"to_device", on, true, at});
  return buffer;
}
template <class Host>
[[nodiscard]] device_buffer<detail::value_in<const Host&>> to_device(const Host& from, stream_ref on = {},
                                                                     source_line at = detail::site::here()) {
  return to_device(detail::label(), from, on, at);
}

/// The same from `{pointer, n}`. T may be left out for numbers and for CUDA's common vector types.
template <class T>
[[nodiscard]] device_buffer<T> to_device(detail::label name,
                                         detail::pointer_and_count<typename detail::deferred<T>::type> from,
                                         stream_ref on = {}, source_line at = detail::site::here()) {
  return to_device(name, host_span<const T>(from.first, from.n, at), on, at);
}
template <class T>
[[nodiscard]] device_buffer<T> to_device(detail::pointer_and_count<typename detail::deferred<T>::type> from,
                                         stream_ref on = {}, source_line at = detail::site::here()) {
  return to_device<T>(detail::label(), from, on, at);
}
template <int Never = 0>
void to_device(detail::pointer_to_unusual_and_count, stream_ref = {}) {
  static_assert(Never != 0, "cuguard: name the element type, as in to_device<particle>(name, {pointer, n})");
}
template <int Never = 0>
void to_device(detail::label, detail::pointer_to_unusual_and_count from, stream_ref = {}) {
  to_device<Never>(from);
}

/// A new vector with a copy of device memory.
template <class Device>
[[nodiscard]] std::vector<detail::value_in<Device>> to_vector(const Device& from, stream_ref on = {},
                                                              source_line at = detail::site::here()) {
  static_assert(detail::is_device_range<Device>,
                "cuguard: to_vector takes a device buffer or view with a size");
  using T = detail::value_in<Device>;
  // A vector<bool> holds bits, so bools take a detour.
  std::vector<std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>> values(from.size());
  detail::copy_region(detail::region_of(values), detail::region_of(from), detail::element_of<T>(),
                      {"to_vector", on, true, at});
  if constexpr (std::is_same_v<T, bool>) {
    return std::vector<bool>(values.begin(), values.end());
  } else {
    return values;
  }
}

}  // namespace CUGUARD_MODE

// These are templates so that a file pays only for those that it calls.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define CUGUARD_USUAL_ELEMENT(T)                                                                          \
  template <>                                                                                             \
  inline constexpr bool detail::is_usual_element<T> = true;                                               \
  inline namespace CUGUARD_MODE {                                                                         \
  template <int Later = 0>                                                                                \
  [[nodiscard]] auto to_device(detail::label name, detail::pointer_and_count<T> from, stream_ref on = {}, \
                               source_line at = detail::site::here()) {                                   \
    return to_device<typename detail::deferred<T, Later>::type>(name, from, on, at);                      \
  }                                                                                                       \
  template <int Later = 0>                                                                                \
  [[nodiscard]] auto to_device(detail::pointer_and_count<T> from, stream_ref on = {},                     \
                               source_line at = detail::site::here()) {                                   \
    return to_device<typename detail::deferred<T, Later>::type>(from, on, at);                            \
  }                                                                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
CUGUARD_USUAL_ELEMENT(bool)
CUGUARD_USUAL_ELEMENT(char)
CUGUARD_USUAL_ELEMENT(signed char)
CUGUARD_USUAL_ELEMENT(unsigned char)
CUGUARD_USUAL_ELEMENT(short)
CUGUARD_USUAL_ELEMENT(unsigned short)
CUGUARD_USUAL_ELEMENT(int)
CUGUARD_USUAL_ELEMENT(unsigned)
CUGUARD_USUAL_ELEMENT(long)
CUGUARD_USUAL_ELEMENT(unsigned long)
CUGUARD_USUAL_ELEMENT(long long)
CUGUARD_USUAL_ELEMENT(unsigned long long)
CUGUARD_USUAL_ELEMENT(float)
CUGUARD_USUAL_ELEMENT(double)
CUGUARD_USUAL_ELEMENT(std::byte)
CUGUARD_USUAL_ELEMENT(uchar4)
CUGUARD_USUAL_ELEMENT(int2)
CUGUARD_USUAL_ELEMENT(int3)
CUGUARD_USUAL_ELEMENT(int4)
CUGUARD_USUAL_ELEMENT(uint2)
CUGUARD_USUAL_ELEMENT(uint4)
CUGUARD_USUAL_ELEMENT(float2)
CUGUARD_USUAL_ELEMENT(float3)
CUGUARD_USUAL_ELEMENT(float4)
CUGUARD_USUAL_ELEMENT(double2)
CUGUARD_USUAL_ELEMENT(double3)
#undef CUGUARD_USUAL_ELEMENT

}  // namespace cuguard
