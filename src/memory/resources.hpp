// The program's own allocators.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// Returns the one before. Null stands for the library's pool.
memory_resource* exchange_default_resource(int device, memory_resource* resource);
/// Null also within a resource's `allocate`, which may itself make pooled buffers.
memory_resource* default_resource(int device);

/// Sets the record's `data`, which stays null if its resource gives nothing. Passes on what that throws.
void allocate_from_resource(record& entry);

}  // namespace cuguard::detail
