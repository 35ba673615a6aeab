// Any owner, view or container, described for the untyped half of the library.
#pragma once

#include <cuguard/detail/allocation.hpp>
#include <cuguard/device_span.hpp>
#include <cuguard/host_span.hpp>

#include <vector>

namespace cuguard::detail {

/// The extents and the strides, in bytes, of a `strided_span`. They are the view's own, so it must outlive
/// this.
struct strided_axes {
  std::size_t rank = 0;
  const std::size_t* extents = nullptr;
  const std::ptrdiff_t* strides = nullptr;
};

struct region {
  std::byte* data = nullptr;
  std::size_t cols = 0;
  std::size_t rows = 1;
  std::size_t pitch = 0;  // Bytes from row to row; 0 for a flat run.
  bool on_device = true;
  record_id id = 0;
  const allocation* owner = nullptr;  // If the user passed the owner itself.
  bool surely_on_host = false;        // Its type says so, and the runtime need not be asked.
  strided_axes axes{};                // If there are any, these say where the elements are, and `pitch` is 0.

  bool is_strided() const { return axes.rank != 0; }
  std::size_t size() const { return rows * cols; }
  /// From the first byte to the last, with the padding between. Not for a strided region.
  std::size_t extent_in_bytes(std::size_t element_bytes) const {
    return size() == 0 ? 0 : (rows - 1) * pitch + cols * element_bytes;
  }
};

/// Whether two regions share a byte; what lies between their elements does not count. A null view shares
/// none.
bool overlap(const region& a, std::size_t a_element_bytes, const region& b, std::size_t b_element_bytes);

inline std::byte* bytes_of(const volatile void* p) { return static_cast<std::byte*>(const_cast<void*>(p)); }

template <class X, class = void>
struct element_finder {
  using type = element_t<X>;
};
template <class X>
struct element_finder<X, std::enable_if_t<is_container<X>>> {
  using type = container_element<X>;
};

/// The elements, const or not, that an argument of type `X&&` gives.
template <class X>
using element_in = typename element_finder<X>::type;
template <class X>
using value_in = std::remove_cv_t<element_in<X>>;

template <class X>
inline constexpr form shape_of = traits<plain<X>>::shape;
/// Whether X is device or host memory of a known size. Managed memory counts as the device's.
template <class X>
inline constexpr bool is_device_range =
    traits<plain<X>>::on_device&& shape_of<X> != form::pointer&& shape_of<X> != form::restricted;
template <class X>
inline constexpr bool is_host_range = is_container<X> ||
                                      (traits<plain<X>>::on_host && !traits<plain<X>>::on_device);

template <class X>
inline constexpr bool holds_host_memory = std::is_array_v<X>;
template <class T>
inline constexpr bool holds_host_memory<std::vector<T>> = true;

inline namespace CUGUARD_MODE {

template <class T>
region region_of_run(const bounds<T>& run, bool on_device = true) {
  return {bytes_of(run.base), run.size, 1, 0, on_device, run.id()};
}

/// The element that a pointer is at. Nothing says how many more its user will reach.
template <class T>
region region_of_cursor(const cursor<T>& position) {
  return {bytes_of(position.get()), 1, 1, 0, true, position.id()};
}

template <class X>
region region_of(const X& x) {
  using kind = traits<X>;
  if constexpr (is_owner<X>) {
    const allocation& core = access::core(x);
    const std::size_t pitch = kind::shape == form::grid_owner ? core.pitch() : 0;
    return {bytes_of(core.data()), core.size(), core.rows(), pitch, kind::on_device, core.from().id, &core};
  } else if constexpr (kind::shape == form::span) {
    return region_of_run(access::core(x), kind::on_device);
  } else if constexpr (kind::shape == form::grid) {
    const auto& layout = access::core(x);
    const std::size_t cols = layout.extents[std::size(layout.extents) - 1];
    return {bytes_of(layout.run.base),
            cols,
            cols == 0 ? 0 : x.size() / cols,
            layout.pitch,
            true,
            layout.run.id()};
  } else if constexpr (kind::shape == form::strided) {
    const auto& layout = access::core(x);
    region all = region_of_run(layout.run);
    all.cols = layout.extents[X::rank() - 1];
    all.rows = all.cols == 0 ? 0 : x.size() / all.cols;
    all.axes = {X::rank(), layout.extents, layout.strides};
    return all;
  } else if constexpr (kind::shape == form::pointer || kind::shape == form::restricted) {
    return region_of_cursor(access::core(x));
  } else {
    return {bytes_of(std::data(x)), static_cast<std::size_t>(std::size(x)), 1, 0, false, 0, nullptr,
            holds_host_memory<X>};
  }
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail
