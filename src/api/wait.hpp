// The waits, which throw the faults of the kernels that they waited for. Each runs within a `public_call`.
#pragma once

#include "cuda/capture.hpp"

#include <cuguard/detail/site.hpp>

namespace cuguard::detail {

void wait_for_stream(cudaStream_t stream, site at);
void wait_for_event(cudaEvent_t event, site at);
/// Slower than `synchronize()`, but it does not ruin a capture on another thread.
void wait_for_device_sparing_captures(site at);

/// Throws a fault that has already arrived, unless that would unwind a capture.
void poll_faults(const work_stream& stream, site at);

}  // namespace cuguard::detail
