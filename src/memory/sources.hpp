// Getting each kind of memory from the runtime, and giving it back.
#pragma once

#include "memory/block_cache.hpp"

namespace cuguard::detail {

/// Allocates what the record describes. Sets its `data`, and its `pitch` if it has rows. Passes on what
/// a resource throws.
cudaError_t allocate_memory(record& entry);

/// More memory of the record's kind, and never from a resource. `wanted.holds` says which contents would
/// save work, and is then set to those that it has.
cudaError_t allocate_beside(const record& entry, block& wanted);

enum class free_order {
  as_allocated,    // A pool's in the order of its stream; any other after a wait for the device.
  device_is_idle,  // At once, and on no stream.
};

/// Frees the record's memory, if it still owns that.
cudaError_t free_memory(record& entry, free_order order) noexcept;
/// Frees memory from `allocate_beside`.
cudaError_t free_beside(const record& entry, const block& memory, free_order order) noexcept;

/// Whether freeing the record's memory as it was allocated keeps it for the next buffer on its stream.
bool will_be_recycled(const record& entry) noexcept;

/// What the library holds for pooled buffers and Thrust's temporaries, in use or not.
std::size_t pooled_bytes(context_state& home);
/// Gives back what no buffer uses, down to `keep` bytes. It may wait for the device.
void give_back_pooled(context_state& home, std::size_t keep);

/// Calls the record's deleter, if it has one that has not been called.
void call_deleter(record& entry) noexcept;

}  // namespace cuguard::detail
