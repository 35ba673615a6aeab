// Fills memory with elements that are too wide for the driver's own fills.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace cuguard::detail {

/// What the kernel stores at a time, and the alignment that it needs.
inline constexpr std::size_t repeat_unit = 16;

/// Queues the repetition of the first `period` units at `data` until there are `units` of them. Returns
/// false, having done nothing, if the kernel is not loaded or the current device cannot reach the memory.
bool enqueue_repeat(std::byte* data, std::size_t period, std::size_t units, cudaStream_t stream);

/// Loads the kernel, if it has been missed. That waits for the device, so it is for a call that does anyway.
void load_wanted_repeat_kernel();

}  // namespace cuguard::detail
