// Getting each kind of memory from the runtime, and giving it back.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// Allocates what the record describes. Sets its `data`, and its `pitch` if it has rows. Passes on what
/// a resource throws.
cudaError_t allocate_memory(record& entry);

/// More memory of the record's kind, and never from a resource.
cudaError_t allocate_beside(const record& entry, std::byte*& data, std::size_t bytes);

enum class free_order {
  as_allocated,    // A pool's in the order of its stream; any other after a wait for the device.
  device_is_idle,  // At once, and on no stream.
};

/// Frees the record's memory, if it still owns that.
cudaError_t free_memory(record& entry, free_order order) noexcept;
/// Frees memory from `allocate_beside`.
cudaError_t free_beside(const record& entry, std::byte* data, free_order order) noexcept;

/// Calls the record's deleter, if it has one that has not been called.
void call_deleter(record& entry) noexcept;

}  // namespace cuguard::detail
