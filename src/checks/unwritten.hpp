// Reads of elements that nothing wrote. Kernels find those themselves; this keeps up what they consult.
#pragma once

#include "report/info.hpp"

namespace cuguard::detail {

bool is_live_and_written(record_id id);

/// The threads that failed have left their results unwritten. That is no further mistake, so this stops the
/// tracking of all that their kernel may have written.
void excuse_unwritten(const failed_launch& failure);
bool is_unwritten_excused(record_id id);

}  // namespace cuguard::detail
