// For tests of error paths: makes a chosen runtime call fail, and counts what is left behind.
#pragma once

#include <driver_types.h>

#include <cstddef>

namespace cuguard::detail::emulator {

/// Makes the calling thread's `nth` following runtime call, counted from 1, return `status` and do nothing
/// but set the last error. 0 cancels that. Calls that only read or describe an error are not counted.
void fail_call(std::size_t nth, cudaError_t status) noexcept;

/// The function that the thread's latest `fail_call` hit, such as "cudaMalloc"; null until it does.
const char* failed_call() noexcept;

/// What some devices lack: a fractional vGPU has no pools, and a confidential-computing card cannot register
/// host memory.
struct optional_features {
  bool memory_pools = true;
  bool host_register = true;
};

void offer(optional_features features);

/// How many allocations, streams and events the process has made and not yet freed.
std::size_t live_resources();

}  // namespace cuguard::detail::emulator
