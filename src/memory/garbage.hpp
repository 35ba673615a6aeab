// Memory that queued work on any stream may still use, and whose owner cannot wait.
#pragma once

#include "cuda/context_state.hpp"

#include <cuguard/detail/origin.hpp>

#include <functional>

namespace cuguard::detail {

/// A `cudaFree` takes as long as twenty launches. So what can wait does so until there is this much.
inline constexpr std::size_t least_worth_freeing = std::size_t{32} << 20;
/// The weight of what cannot.
inline constexpr std::size_t at_next_wait = least_worth_freeing;

/// Has `synchronize_and_free_garbage` call `free`, once the `bytes` of all such calls are worth it. Each
/// allocation has at most one.
void free_after_a_wait(context_state& home, record_id id, std::size_t bytes, std::function<void()> free);
void cancel_free(context_state& home, record_id id);

/// `cudaDeviceSynchronize`, and then frees what had to wait for that.
cudaError_t synchronize_and_free_garbage();

}  // namespace cuguard::detail
