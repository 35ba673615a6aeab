// Faults that nobody collected are printed as the process ends, and the exit status is then not 0.
#pragma once

namespace cuguard::detail {

/// For a checked program, at start-up. Does not call CUDA.
void watch_for_any_end();

/// Once CUDA has started. Exit handlers run in reverse, so one that is added now precedes the driver's
/// teardown.
void watch_for_exit();

}  // namespace cuguard::detail
