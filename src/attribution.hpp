// From a kernel's note to a report: which buffer, which launch, and whether it is news.
#pragma once

#include "mailbox.hpp"

namespace cuguard::detail {

/// Fills in the buffer and the launch.
void attribute(arrived_fault& fault);

/// Queues one report for each fault that is not the consequence or the repeat of another. Calls must not
/// overlap. `overflowed` says that more kernels failed than the mailbox could hold.
void queue_kernel_faults(std::vector<arrived_fault> faults, bool overflowed, collection when);

}  // namespace cuguard::detail
