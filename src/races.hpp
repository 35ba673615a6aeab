// Judges pairs of conflicting uses once the later has started: it is a race if the earlier had not finished.
#pragma once

#include "records.hpp"

namespace cuguard::detail {

struct suspicion {
  record_id buffer;
  pending_use earlier;
  use_facts later;
  marker_ptr later_start;
};

void watch(suspicion pair);

/// Queues a fault for each race between two transfers, and a warning for the others.
void judge_races();

}  // namespace cuguard::detail
