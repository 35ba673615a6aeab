// Judges pairs of conflicting uses once the later has started: they overlapped if the earlier had not
// finished.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// A use of a buffer on a stream that may not have finished.
struct pending_use {
  use_info info;
  marker_ptr end;
};

struct suspicion {
  record_id buffer;
  pending_use earlier;
  use_info later;
  marker_ptr later_start;
};

void watch_conflict(suspicion pair);

/// Queues a fault for each overlap of two transfers, and a warning for the others.
void judge_conflicts();

}  // namespace cuguard::detail
