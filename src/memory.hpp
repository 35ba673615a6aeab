// Getting each kind of memory from the runtime, and giving it back.
#pragma once

#include "records.hpp"

namespace cuguard::detail {

/// Allocates what `facts` describes and sets its `data`, and its `pitch` if it is pitched. Throws
/// `out_of_memory`.
void acquire_memory(record& entry, buffer_facts& facts, const call_site& call);

void free_memory(record& entry) noexcept;

/// `cudaDeviceSynchronize`, and then frees what had to wait for that.
cudaError_t synchronize_and_free_garbage() noexcept;

}  // namespace cuguard::detail
