#pragma once

#include <driver_types.h>

#include "device/grid.hpp"
#include "runtime/memory.hpp"

namespace cuguard::detail::emulator {

/// Handles SIGSEGV, SIGBUS and SIGFPE from now on. Host code that touches device memory stops with a report,
/// as does a kernel that divides by zero. Other faults of host code go to the handler that was there before.
void watch_for_faults(memory_table& memory);

/// Runs a kernel with access to device memory. If it crashes, the result is `cudaErrorIllegalAddress`.
cudaError_t run_with_device_memory(grid& kernel);

}  // namespace cuguard::detail::emulator
