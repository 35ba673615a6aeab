// A process's first use of any pool takes the driver some 15 ms. Thrust on its own calls `cudaMalloc`, so a
// ported program would pay that for nothing. So its first few temporaries come from `cudaMalloc`, and are
// kept for later ones on the same stream, since freeing them would wait for the device.
#pragma once

#include "memory/block_cache.hpp"

namespace cuguard::detail {

/// Sets the block's address. Returns false if the pool should serve it.
bool take_first_temporary(const record& owner, block& wanted);

/// Returns false if the memory is not one of these.
bool give_back_first_temporary(context_state& home, const std::byte* data) noexcept;

std::size_t bytes_in_first_temporaries(context_state& home);

/// Frees those that are not in use. It waits for the device.
void free_first_temporaries(context_state& home);

}  // namespace cuguard::detail
