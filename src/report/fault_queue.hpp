// Faults and warnings that have been found, and wait for a call that can throw them.
#pragma once

#include "report/report.hpp"

#include <optional>
#include <thread>

namespace cuguard::detail {

/// `culprit`, if it comes by first, gets this fault before any older one.
void queue_fault(report fault, std::thread::id culprit, site about = {});
/// At most one warning waits for each line and kind.
void queue_warning(report finding, site at);

/// Cheap: takes no lock.
bool is_anything_queued() noexcept;
/// Whether a fault about that line is waiting to be thrown.
bool is_fault_queued(site about);

std::optional<report> take_fault();
/// Hands each warning to `warn`.
void give_warnings();
/// Empties the queue as the process ends. Returns whether it held any fault.
bool print_pending_faults();

/// For a forked child.
void forget_queued_faults() noexcept;

}  // namespace cuguard::detail
