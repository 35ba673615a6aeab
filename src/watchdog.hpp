// A failed thread ends, and others that wait for it then hang. The watchdog prints the fault meanwhile, and
// ends the process if the device does not finish.
#pragma once

#include "context.hpp"
#include "facts.hpp"

namespace cuguard::detail {

/// Starts the thread, if it is not running. It calls CUDA only when a fault is some seconds old.
void start_watchdog();
/// For a forked child, which has no such thread.
void forget_watchdog() noexcept;

/// For a failure that was taken from the mailbox: its kernel may still be running.
void watch_for_hang(const failed_launch& failure);

/// Says that a wait has ended for `stream`, or with none for all of the context.
void note_kernels_finished(const context* home, cudaStream_t stream) noexcept;

/// Marks a blocking call, during which a fault is printed sooner.
class waiting_scope {
 public:
  waiting_scope() noexcept;
  waiting_scope(const waiting_scope&) = delete;
  waiting_scope& operator=(const waiting_scope&) = delete;
  ~waiting_scope();
};

}  // namespace cuguard::detail
