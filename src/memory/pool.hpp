// The library's own pool of stream-ordered memory: one in each context, made on first use.
#pragma once

#include "cuda/context_state.hpp"

namespace cuguard::detail {

/// `cudaErrorNotSupported` on a device that has no pools.
cudaError_t allocate_from_pool(context_state& home, void** memory, std::size_t bytes, cudaStream_t stream);
cudaError_t free_to_pool(void* memory, cudaStream_t stream) noexcept;
/// Whether an allocation has made it.
bool has_pool(context_state& home);
/// True once an allocation has found that the device has none.
bool lacks_pools(context_state& home);

/// What it has taken from the device.
std::size_t bytes_in_pool(context_state& home);
/// Gives back what no buffer uses, down to `keep` bytes. Only frees that the host has waited for count.
void shrink_pool(context_state& home, std::size_t keep);

/// Lets kernels on `device`, the current one, use the pool of `home`, if the program has enabled their peer
/// access to its device. A pool ignores that by itself. Returns whether they can.
bool share_pool(context_state& home, int device);

}  // namespace cuguard::detail
