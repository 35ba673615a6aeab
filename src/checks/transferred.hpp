// What a transfer tells the shadow of its destination. The bytes between the rows of a window, or between the
// elements of a strided view, belong to other elements, and stay as unwritten as they were.
#pragma once

#include "checks/check.hpp"

namespace cuguard::detail {

/// For a use that has no other elements among its own, its bytes with their padding. Otherwise 0.
std::size_t solid_bytes_of(const use& u);

void mark_written(const use& to, const work_stream& stream);
/// A copy passes on what is unwritten in its source.
void mark_copied(const use& to, const use& from, const work_stream& stream);

}  // namespace cuguard::detail
