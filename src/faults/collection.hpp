// From the mailboxes to the queue of faults: one report for each failure that is not the consequence or the
// repeat of another.
#pragma once

#include "faults/mailbox.hpp"

namespace cuguard::detail {

/// Makes sure that faults in the current context are noticed. Cheap once they are.
void connect_kernels(context_state& current);

void collect_faults(collection when);

}  // namespace cuguard::detail
