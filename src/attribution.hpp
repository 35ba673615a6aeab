// From a kernel's notes to a report: which buffer, which launch, and whether it is news.
#pragma once

#include "mailbox.hpp"

namespace cuguard::detail {

/// Fills in the buffers and the launch, and puts the faults in the order of the report.
void attribute(failed_launch& failure);

/// Queues one report for each failure that is not the consequence or the repeat of another. Calls must not
/// overlap. `overflowed` says that more kernels failed than the mailbox could hold.
void queue_kernel_faults(std::vector<failed_launch> failures, bool overflowed, collection when);

}  // namespace cuguard::detail
