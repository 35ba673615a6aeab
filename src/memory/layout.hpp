// Where the elements of a region lie, whatever kind of view it came from.
#pragma once

#include "cuda/byte_rows.hpp"

#include <cuguard/detail/region.hpp>

#include <vector>

namespace cuguard::detail {

/// The runtime's two-dimensional calls take no greater pitch.
inline constexpr std::size_t greatest_pitch = 0x7FFFFFFF;

struct layout {
  struct axis {
    std::size_t extent;
    std::ptrdiff_t stride;  // In bytes.
  };

  std::byte* first;  // The element whose indices are all 0.
  std::size_t element_bytes;
  std::vector<axis> axes;  // The outermost comes first.

  std::size_t size() const;
  /// The start of the lowest element and the end of the highest, of a layout that has some.
  std::byte* begin() const;
  std::byte* end() const;

  /// Calls `visit` with the address of each element, in row-major order.
  template <class Visit>
  void for_each(Visit visit) const {
    if (size() == 0) return;
    std::vector<std::size_t> index(axes.size());
    for (std::ptrdiff_t offset = 0;;) {
      visit(first + offset);
      std::size_t a = axes.size();
      for (; a > 0 && ++index[a - 1] == axes[a - 1].extent; index[--a] = 0)
        offset -= static_cast<std::ptrdiff_t>(axes[a - 1].extent - 1) * axes[a - 1].stride;
      if (a == 0) return;
      offset += axes[a - 1].stride;
    }
  }
};

layout layout_of(const region& r, std::size_t element_bytes);

/// Regions without strides that together hold exactly the bytes of `r`, in any order. There is one, unless
/// several axes have gaps.
std::vector<region> slices_of(const region& r, std::size_t element_bytes);
/// One of them, at little cost however many there are.
region some_slice_of(const region& r, std::size_t element_bytes);

/// The bytes of a region without strides.
byte_rows bytes_in(const region& slice, std::size_t element_bytes);

}  // namespace cuguard::detail
