// Whether a pointer, an owner or a view leads to the kind of memory that its user takes it for.
#pragma once

#include "cuda/capture.hpp"
#include "records/allocations.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {

/// Throws `unallocated` for an owner that holds nothing, and `stale_view` for a view of freed memory.
void expect_allocated(const region& r, const role& as, site at);

/// Throws `wrong_memory_space` for a view of the other side's memory. Returns the device that the memory is
/// on, if it is on one.
std::optional<int> expect_right_space(const region& r, const role& as, const work_stream& stream, site at);

/// Throws `wrong_device` for memory of a device that a kernel on `device`, the current one, cannot reach.
void expect_reachable(const region& r, int device, const role& as, site at);

/// Throws `wrong_memory_space` for a raw host pointer that goes to a kernel. Warns of one that points
/// nowhere.
void expect_kernel_can_use(const std::byte* pointer, const role& as, const work_stream& stream, site at);

/// Throws unless the pointer is to device memory.
int device_of_adopted(const void* pointer, site at);

/// Throws unless an allocation starts at the buffer's address and has room for its elements.
void expect_whole_allocation(const buffer_info& adopted, site at);
/// Throws unless its last byte is in some allocation.
void expect_within_allocations(const buffer_info& adopted, site at);

/// Throws `misaligned` or `wrong_memory_space` for memory that a resource should not have given.
void expect_usable_from_resource(const record& entry, site at);

}  // namespace cuguard::detail
