// What the library keeps in one CUDA context, from first use until that is destroyed or its device is reset.
#pragma once

#include "cuda/runtime.hpp"

#include <cuguard/detail/mailbox.hpp>

#include <array>
#include <atomic>
#include <memory>

namespace cuguard::detail {

/// Never destroyed: after a reset, old owners ask theirs whether it still is `alive`, and a new one takes
/// over.
struct context_state {
  /// Whether the CUDA context is still there.
  bool exists() noexcept;
  /// The same, and false once the process is exiting. Nothing of it may be given to the runtime then.
  bool alive() noexcept;

  /// Makes it current, unless the thread is in a green context that is a part of it.
  context_scope enter() const noexcept;

  /// Whether a multiprocessor is free, so that a kernel on the private stream need not wait for the user's.
  bool has_room_for_a_kernel() const noexcept;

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
  context_state* older = nullptr;

  /// What one module keeps for this context: a `Part` of its own, made on first use and never destroyed.
  template <class Part>
  Part& part() {
    static const std::size_t index = part_types++;
    std::atomic<void*>& slot = parts.at(index);
    void* present = slot.load(std::memory_order_acquire);
    if (present != nullptr) return *static_cast<Part*>(present);
    auto fresh = std::make_unique<Part>();
    return slot.compare_exchange_strong(present, fresh.get()) ? *fresh.release()
                                                              : *static_cast<Part*>(present);
  }

  static std::atomic<std::size_t> part_types;
  std::array<std::atomic<void*>, 16> parts{};
};

/// That of the calling thread's CUDA context, made on first use.
context_state& current_state();
/// The same, but null where that would have to make one.
context_state* find_current_state() noexcept;

/// Heads the list, through `older`, of every state that there has been.
context_state* newest_state() noexcept;

/// From now on none is alive.
void abandon_states() noexcept;

}  // namespace cuguard::detail
