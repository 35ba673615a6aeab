// Whether a view's memory is still there. The host asks the record; a kernel asks a word in device memory.
//
// That word belongs to the record's slot and is below a view's key while some of its allocation may be
// unwritten, equal to it while all is written, and above it once freed. Keys grow, so an allocation need not
// write it.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// Queues the new value on `stream`, or with no stream writes it before returning.
cudaError_t set_state(context_state& home, std::uint32_t* state, std::uint32_t value,
                      cudaStream_t stream) noexcept;

/// Throws `stale_view` if the allocation has been freed.
void expect_live(record_id id, const role& as, site at);

}  // namespace cuguard::detail
