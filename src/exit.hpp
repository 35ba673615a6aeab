#pragma once

namespace cuguard::detail {

/// Arranges that faults which nobody collected are printed at exit, and that the exit status is then not 0.
/// Must be called after the runtime has started: handlers run in reverse, so ours then precedes its teardown.
void watch_for_exit();

}  // namespace cuguard::detail
