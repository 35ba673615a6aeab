// A failed thread ends, and others that wait for it then hang. The watchdog prints the fault meanwhile, and
// ends the process if the device does not finish.
#pragma once

#include "report/info.hpp"

namespace cuguard::detail {

/// Starts the thread, if it is not running. It calls CUDA only when a fault is some seconds old.
void start_watchdog();
/// For a forked child, which has no such thread.
void forget_watchdog() noexcept;

/// For a failure that was taken from the mailbox: its kernel may still be running.
void watch_for_hang(const failed_launch& failure);

/// Says that a wait has ended for `stream` or, if that is null, for all of the context.
void mark_kernels_finished(const context_state* home, cudaStream_t stream) noexcept;

}  // namespace cuguard::detail
