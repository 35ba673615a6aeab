// The front of the library's pool, which keeps a few freed blocks for their stream.
#pragma once

#include "memory/block_cache.hpp"

namespace cuguard::detail {

/// Whether a block of this size, from the pool, is kept when `owner` frees it. Only those of the legacy
/// stream and of a `cuguard::stream` are, since any other stream may end unnoticed.
bool is_recycled(const record& owner, std::size_t bytes) noexcept;

/// Sets the block's address and contents, if one of its size was kept for the stream of `owner`.
bool take_recycled(const record& owner, block& wanted);

/// Keeps the block or frees it, in the order of the stream of `owner`, which is not being captured.
cudaError_t recycle(const record& owner, const block& memory) noexcept;

/// Gives all that is kept back to the pool. It waits for the device.
void stop_recycling(context_state& home);

}  // namespace cuguard::detail
