// Memory that queued work on any stream may still use, and whose owner cannot wait.
#pragma once

#include "cuda/context_state.hpp"

#include <cuguard/detail/origin.hpp>

#include <functional>

namespace cuguard::detail {

/// Has the next `synchronize_and_free_garbage` call `free`. Each allocation has at most one such call.
void free_after_next_wait(context_state& home, record_id id, std::function<void()> free);
void cancel_free(context_state& home, record_id id);

/// `cudaDeviceSynchronize`, and then frees what had to wait for that.
cudaError_t synchronize_and_free_garbage();

}  // namespace cuguard::detail
