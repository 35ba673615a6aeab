#pragma once

#include <cuguard/element.hpp>

#include <algorithm>

namespace cuguard::detail {

/// Throws `size_overflow` if an extent is negative, or the bytes of the whole array do not fit an address. An
/// extent of 0 counts as 1, so that it hides no overflow of the others.
template <class Extent>
void expect_extents_fit(const Extent* extents, std::size_t rank, element type, site at) {
  for (std::size_t axis = 0; axis < rank; ++axis) {
    type.bytes *= std::max<std::size_t>(checked_size(extents[axis], type, at), 1);
  }
}

}  // namespace cuguard::detail
