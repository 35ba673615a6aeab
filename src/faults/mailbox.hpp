// The host's end of the mailbox that kernels report to.
#pragma once

#include "cuda/context_state.hpp"
#include "report/info.hpp"

namespace cuguard::detail {

struct mail {
  std::vector<failed_launch> failures;
  bool overflowed = false;  // More kernels failed than the mailboxes could hold.
};

/// Cheap: whether every loaded file's kernels have been told of the context's mailbox.
bool is_connected(context_state& current);
/// Tells them.
void connect_mailbox(context_state& current);

/// Whether a kernel that fails there then traps.
bool traps(context_state& c);

/// Cheap: reads host memory only.
bool mail_has_arrived() noexcept;

enum class collection {
  while_running,
  after_connecting,  // Also looks for kernels that failed before they knew of the mailbox.
  after_wait,        // Likewise, and for the last time.
  from_host_memory,  // Does not call CUDA, and so cannot count the threads.
};

/// Empties the mailboxes. Calls must not overlap.
mail take_mail(collection when);

/// What is in the mailboxes, which stays there. Does not call CUDA.
std::vector<failed_launch> peek_mail();

/// For a forked child.
void forget_mail() noexcept;

}  // namespace cuguard::detail
