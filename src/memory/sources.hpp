// Getting each kind of memory from the runtime, and giving it back.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// Allocates what the record describes. Sets its `data`, and its `pitch` if it has rows.
cudaError_t allocate_memory(record& entry);

/// More memory, got as the record's own is.
cudaError_t allocate_beside(const record& entry, std::byte*& data, std::size_t bytes);

enum class free_order {
  as_allocated,    // A pool's in the order of its stream; any other after a wait for the device.
  device_is_idle,  // At once, and on no stream.
};

/// Frees the record's memory, or that from `allocate_beside`.
cudaError_t free_memory(const record& entry, std::byte* data,
                        free_order order = free_order::as_allocated) noexcept;

}  // namespace cuguard::detail
