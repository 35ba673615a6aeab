// Getting each kind of memory from the runtime, and giving it back.
#pragma once

#include "records.hpp"

namespace cuguard::detail {

/// Allocates what `facts` describes and sets its `data`, and its `pitch` if it is pitched. Throws
/// `out_of_memory`.
void acquire_memory(record& entry, buffer_facts& facts, const call_site& call);

/// More device memory, got and freed as the record's own is. Null if there is none.
std::byte* acquire_beside(const record& entry, memory kind, std::size_t bytes) noexcept;

/// Frees its memory, and ends and retires the record.
void close_record(record& entry, ending how, site at) noexcept;

/// `cudaDeviceSynchronize`, and then frees what had to wait for that.
cudaError_t synchronize_and_free_garbage();

/// Lets kernels on the current device use the pool of `home`, if the program has enabled their peer access to
/// its device. A pool ignores that by itself. Returns whether they can.
bool share_pool(context& home, int device, const call_site& call);

}  // namespace cuguard::detail
