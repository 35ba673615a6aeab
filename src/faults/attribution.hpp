// From a kernel's messages to their buffers and their launch.
#pragma once

#include "report/info.hpp"

namespace cuguard::detail {

/// Fills in the buffers and the launch, and puts the faults in the order of the report.
void attribute(failed_launch& failure);

/// Whether the same check failed at the same line.
bool same_place(const arrived_fault& a, const arrived_fault& b);

}  // namespace cuguard::detail
