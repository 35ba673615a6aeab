// What the library keeps in one CUDA context, from first use until that is destroyed or its device is reset.
#pragma once

#include "runtime.hpp"

#include <cuguard/detail/mailbox.hpp>
#include <cuguard/detail/origin.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_set>
#include <vector>

namespace cuguard::detail {

/// Never destroyed: after a reset, old owners ask theirs whether it still is `alive`, and a new one takes
/// over.
struct context {
  /// Whether the CUDA context is still there.
  bool exists() noexcept;
  /// The same, and false once the process is exiting. Nothing of it may be given to the runtime then.
  bool alive() noexcept;

  /// Makes it current, unless the thread is in a green context that is a part of it.
  context_scope enter() const noexcept;

  /// Copies on the private stream and waits for that alone, so it neither orders the user's work nor
  /// disturbs a capture.
  cudaError_t copy_now(void* to, const void* from, std::size_t bytes) noexcept;
  /// The same for setting device memory to repeats of four bytes. It waits for no kernel.
  cudaError_t set_now(void* to, std::uint32_t pattern, std::size_t bytes) noexcept;
  /// The same for new zeroed device memory, which is never freed.
  cudaError_t allocate_zeroed(void** memory, std::size_t bytes) noexcept;

  /// Null if the mailbox went with the CUDA context.
  mailbox* readable_box() noexcept;

  /// The library's own memory outlasts a reset. Where that cannot be registered, `box` is the runtime's.
  alignas(4096) mailbox own_box{};
  mailbox* box = nullptr;
  unsigned long long box_id = 0;  // The driver's number for the box, which it forgets with the context.

  CUcontext handle = nullptr;
  int device = 0;
  cudaStream_t private_stream = nullptr;
  cudaStream_t probe_stream = nullptr;
  std::byte* scratch = nullptr;  // A few bytes from `cudaMalloc`.
  std::atomic<bool> was_reset{false};
  context* older = nullptr;

  std::mutex mutex;  // Guards the members below.
  cudaMemPool_t pool = nullptr;
  std::atomic<bool> lacks_pools{false};
  std::unordered_set<int> pool_guests;
  std::vector<cudaEvent_t> idle_events;
  std::vector<cudaEvent_t> idle_timed_events;
  std::vector<std::uint32_t*> state_pages;
  // To be freed once the whole device has been waited for.
  std::vector<std::function<void()>> garbage;
  std::unordered_set<record_id> spent_shadows;

  std::vector<std::byte*> staging;  // Belongs to staging.cpp.

  // Belong to repeat_kernel.cpp.
  std::atomic<bool> wants_repeat_kernel{false};
  std::atomic<cudaKernel_t> repeat_kernel{nullptr};

  // Belong to mailbox.cpp.
  fault_route route{};
  std::atomic<unsigned> files_connected{0};
  std::map<unsigned, fault_port*> unswept_ports;  // By the number of their file.
};

/// That of the calling thread's CUDA context, made on first use.
context& current_context(const call_site& call);
/// The same, but null where that would have to make one.
context* find_current_context() noexcept;

/// Heads the list, through `older`, of every context that there has been.
context* newest_context() noexcept;

/// From now on no context is alive.
void abandon_contexts() noexcept;

}  // namespace cuguard::detail
