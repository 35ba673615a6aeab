// Faults that have been found and not yet thrown, and the waits that throw them.
#pragma once

#include "report/report.hpp"
#include "runtime.hpp"

namespace cuguard::detail {

/// Keeps a fault until some thread can throw it. `culprit`, if it comes by first, gets this one first.
void queue_fault(report fault, std::thread::id culprit, site about = {});

/// Whether a fault about that line is waiting to be thrown.
bool is_fault_queued(site about);

/// The same for a warning about the line `at`.
void queue_warning(report finding, site at);

/// For a destructor, which cannot throw: queues the failure of a call.
void check_later(cudaError_t status, const char* call) noexcept;

/// Throws a fault that has already arrived, unless that would unwind a capture.
void poll_faults(cudaStream_t stream, site at);

/// These wait, and then throw the oldest fault if there is one.
void wait_for_stream(cudaStream_t stream, const call_site& call);
void wait_for_event(cudaEvent_t event, const call_site& call);
void wait_for_device(const call_site& call);
/// Slower, but unlike `cudaDeviceSynchronize` it does not ruin a capture on another thread.
void wait_for_device_sparing_captures(const call_site& call);

/// For a forked child.
void forget_queued_faults() noexcept;

/// Returns whether there were any.
bool print_pending_faults();

}  // namespace cuguard::detail
