// What the library keeps on one device, from first use until `cudaDeviceReset`.
#pragma once

#include "runtime.hpp"

#include <cuguard/detail/mailbox.hpp>
#include <cuguard/detail/origin.hpp>

#include <atomic>
#include <mutex>
#include <unordered_set>
#include <vector>

namespace cuguard::detail {

/// Never destroyed: after a reset, old owners ask theirs whether it still is `alive`, and a new one takes
/// over.
struct context {
  explicit context(int ordinal) : device(ordinal) {}

  /// False after a reset and once the process is exiting. Nothing of it may be given to the runtime then.
  bool alive() noexcept;

  /// Copies on the private stream and waits for that alone, so it neither orders the user's work nor
  /// disturbs a capture.
  cudaError_t copy_now(void* to, const void* from, std::size_t bytes) noexcept;
  /// The same for new zeroed device memory, which is never freed.
  cudaError_t allocate_zeroed(void** memory, std::size_t bytes) noexcept;

  /// Registered with the runtime, but the library's own memory: it outlasts a reset, and shows that one
  /// happened by no longer being registered.
  alignas(4096) mailbox box{};

  const int device;
  cudaStream_t private_stream = nullptr;
  std::atomic<bool> was_reset{false};
  context* older = nullptr;

  std::mutex mutex;  // Guards the members below.
  cudaMemPool_t pool = nullptr;
  std::vector<cudaEvent_t> idle_events;
  std::vector<cudaEvent_t> idle_timed_events;
  std::vector<std::uint32_t*> state_pages;
  // To be freed once the whole device has been waited for.
  std::vector<std::function<void()>> garbage;
  std::unordered_set<record_id> spent_shadows;

  std::vector<std::byte*> staging;  // Belongs to staging.cpp.

  // Belong to mailbox.cpp.
  fault_route route{};
  std::atomic<unsigned> files_connected{0};
  std::unordered_set<fault_port*> unswept_ports;
};

/// The context of the current device, made on first use.
context& current_context(const call_site& call);

/// Heads the list, through `older`, of every context that there has been.
context* newest_context() noexcept;

/// From now on no context is alive.
void abandon_contexts() noexcept;

}  // namespace cuguard::detail
