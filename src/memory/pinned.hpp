// The devices whose transfers each `host_buffer` must outlive. It is found by address, since a release view
// carries no id. An event for each transfer would say more, and would add half to the cost of a small one.
#pragma once

#include "records/streams.hpp"

namespace cuguard::detail {

void add_pinned(const std::byte* data, std::size_t bytes);
void remove_pinned(const std::byte* data) noexcept;

/// Comes before a transfer on `on`, in the current context, if the address may be in a `host_buffer`.
void hold_if_pinned(const std::byte* address, const stream_ref& on);

/// Waits for each device that has had such a transfer of the buffer that starts at `data`.
cudaError_t wait_for_pinned(const std::byte* data) noexcept;

}  // namespace cuguard::detail
