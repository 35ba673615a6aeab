// The transfers that each `host_buffer` must outlive. Found by address, since a release view carries no id.
#pragma once

#include "cuda/marker.hpp"

namespace cuguard::detail {

void add_pinned(const std::byte* data, std::size_t bytes);
void remove_pinned(const std::byte* data) noexcept;

bool is_in_host_buffer(const std::byte* address);

/// Records that the buffer around `address` is in use until `end`, a marker on the stream of that identity.
void hold_pinned(const std::byte* address, unsigned long long stream, marker_ptr end);

/// Waits for all such uses of the buffer that starts at `data`.
cudaError_t wait_for_pinned(const std::byte* data) noexcept;

}  // namespace cuguard::detail
