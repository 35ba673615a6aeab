// Runs the kernel of <cuguard/detail/shadow_kernel.hpp>, from whichever of the user's files has it.
#pragma once

#include "cuda/context_state.hpp"
#include "records/source_files.hpp"

namespace cuguard::detail {

/// Loads the file's copy into the current context, unless that has one. A first launch might wait for the
/// device.
void load_shadow_kernel(context_state& current, const kernel_file& file);

/// Returns false, having queued nothing, if the current context has no such kernel or the runtime refuses.
bool enqueue_shadow_job(context_state& current, const shadow_job& job, cudaStream_t stream);

}  // namespace cuguard::detail
