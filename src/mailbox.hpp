// The host's end of the mailbox that kernels report to.
#pragma once

#include "context.hpp"
#include "report/report.hpp"

namespace cuguard::detail {

/// The current context. In a checked program, every file's kernels can then reach its mailbox.
context& connected_context(const call_site& call);

/// Cheap: reads host memory only.
bool mail_has_arrived() noexcept;

enum class collection {
  while_running,
  after_wait,
  from_host_memory,  // Does not call CUDA, and so cannot count the threads.
};

/// Empties the mailboxes into the queue of faults to be thrown.
void collect_faults(collection when);

/// What is in the mailboxes, which stays there. Does not call CUDA.
std::vector<failed_launch> peek_faults();

/// For a forked child.
void forget_mail() noexcept;

}  // namespace cuguard::detail
