// Whether a pointer, an owner or a view leads to the kind of memory that its user takes it for.
#pragma once

#include "report/report.hpp"
#include "runtime.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {

/// What the runtime knows of an address. Plain host memory and nonsense both come back as unregistered.
cudaPointerAttributes locate(const void* address, const call_site& call);

/// Throws `unallocated` for an owner that holds nothing.
void expect_allocated(const region& r, const role& as, site at);

/// Throws `wrong_memory_space` for a view of the other side's memory.
void expect_right_space(const region& r, const role& as, const call_site& call);

/// The same for a raw pointer that goes to a kernel. Warns of one that points nowhere.
void expect_kernel_can_use(const std::byte* pointer, const role& as, const call_site& call);

/// Throws unless the pointer is to device memory.
int device_of_adopted(const void* pointer, const call_site& call);

}  // namespace cuguard::detail
