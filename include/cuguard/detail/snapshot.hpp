// A copy on the host of the elements of any owner, view or container, for printing and comparing.
#pragma once

#include <cuguard/detail/region.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cuguard::detail {

/// Where the elements are.
struct array_description {
  struct axis {
    std::size_t extent;
    std::ptrdiff_t stride_bytes;
  };

  element type;
  region memory;           // Its first element, side, record and owner. The shape is in `axes`.
  std::vector<axis> axes;  // None for a release pointer, which knows no bounds.
  std::optional<std::ptrdiff_t> stray_index{};  // Of a checked pointer that has left the run described here.
};

struct snapshot {
  /// How many elements an abridged axis keeps at each end.
  static constexpr std::size_t edge = 3;

  std::string heading;  // `"x" (2 x 3 x float)`.
  std::string absence;  // Why there are no elements, such as "unallocated". Empty if there are.
  std::vector<std::size_t> extents;
  bool abridged = false;
  std::size_t element_bytes = 1;
  std::vector<std::byte> bytes;  // The elements that were kept, in row-major order.
  std::vector<bool> unwritten;   // For each of them, whether it is known that nothing wrote it.

  bool skips_middle_of(std::size_t axis) const { return abridged && extents[axis] > 2 * edge; }
  std::size_t size() const { return unwritten.size(); }
  const std::byte* element_at(std::size_t i) const { return bytes.data() + i * element_bytes; }
};

enum class selection { abridged, whole };

/// Waits for the memory's device, unless it is pageable host memory, and throws its faults. The checks do not
/// see the copy.
snapshot take_snapshot(array_description array, selection wanted, const char* call, site at);

/// The scalars of X: an element that is a C array counts as further axes.
template <class X>
using scalar_in = std::remove_cv_t<std::remove_all_extents_t<element_in<X>>>;

template <class T>
void add_axes_of(array_description& array) {
  if constexpr (std::is_array_v<T>) {
    array.axes.push_back({std::extent_v<T>, sizeof(std::remove_extent_t<T>)});
    add_axes_of<std::remove_extent_t<T>>(array);
  }
}

inline namespace CUGUARD_MODE {

template <class T>
void describe_rest(array_description& array, const cursor<T>& position) {
  array.memory = region_of_cursor(position);
#if CUGUARD_CHECKS
  const auto index = static_cast<std::size_t>(position.offset);
  const bool is_inside = index <= position.run.size;
  array.axes = {{position.run.size - (is_inside ? index : 0), sizeof(T)}};
  if (!is_inside) array.stray_index = position.offset;
#endif
}

template <class X>
array_description describe_array(const X& x) {
  using T = element_in<const X&>;
  constexpr form shape = traits<X>::shape;
  array_description array{element_of<scalar_in<const X&>>(), {}, {}};
  if constexpr (shape == form::pointer) {
    describe_rest(array, access::core(x));
    if (array.axes.empty()) return array;
  } else if constexpr (shape == form::strided) {
    const auto& layout = access::core(x);
    array.memory = region_of_run(layout.run);
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
      array.axes.push_back({layout.extents[axis], layout.strides[axis]});
  } else if constexpr (shape == form::grid) {
    array.memory = region_of(x);
    const auto& extents = access::core(x).extents;
    array.axes.resize(std::size(extents));
    std::size_t stride = sizeof(T);
    for (std::size_t axis = array.axes.size(); axis-- > 0;) {
      array.axes[axis] = {extents[axis], static_cast<std::ptrdiff_t>(stride)};
      stride = axis + 1 == array.axes.size() ? x.pitch_bytes() : stride * extents[axis];
    }
  } else {
    array.memory = region_of(x);
    if (shape == form::grid_owner)
      array.axes = {{array.memory.rows, static_cast<std::ptrdiff_t>(array.memory.pitch)}};
    array.axes.push_back({array.memory.cols, sizeof(T)});
  }
  add_axes_of<T>(array);
  return array;
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail
