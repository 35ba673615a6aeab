// Barriers and fences of the kernel language.
#pragma once

#include <cuguard/emulator/thread.hpp>

namespace cuguard::detail::emulator {

/// Returns once every thread of the block has arrived or ended.
void wait_at_barrier() noexcept;

/// Lets the other threads run, and now and then other blocks and streams.
void yield_thread() noexcept;

/// Says that the caller may be spinning on a value that another thread has to write.
inline void note_spin() noexcept {
  if (in_kernel() && --this_block.spins_before_yield == 0) yield_thread();
}

}  // namespace cuguard::detail::emulator

inline void __syncthreads() noexcept { cuguard::detail::emulator::wait_at_barrier(); }

// Kernel threads share one host thread, so only the host can observe a reordering by the CPU.
inline void __threadfence_block() noexcept {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  cuguard::detail::emulator::note_spin();
}

inline void __threadfence() noexcept { __threadfence_block(); }

inline void __threadfence_system() noexcept {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  cuguard::detail::emulator::note_spin();
}

inline void __nanosleep(unsigned) noexcept { cuguard::detail::emulator::yield_thread(); }
