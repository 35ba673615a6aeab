// A failed thread ends, and others that spin on it then hang. The watchdog prints the fault meanwhile.
#pragma once

namespace cuguard::detail {

/// Starts the thread, if it is not running. It reads the mailboxes twice a second and never calls CUDA.
void start_watchdog();
void stop_watchdog() noexcept;

/// Marks a blocking call, during which a fault is printed sooner.
class waiting_scope {
 public:
  waiting_scope() noexcept;
  waiting_scope(const waiting_scope&) = delete;
  waiting_scope& operator=(const waiting_scope&) = delete;
  ~waiting_scope();
};

}  // namespace cuguard::detail
