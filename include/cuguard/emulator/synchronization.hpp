// Barriers and fences of the kernel language.
#pragma once

#include <cuguard/emulator/thread.hpp>

namespace cuguard::detail::emulator {

/// As a defaulted parameter, the place of the call: a report says where each thread waits.
struct call_site {
  const char* file;
  /// As wide as the register that it is passed in. With padding, g++ stores half of it and loads the whole,
  /// which stalls the CPU at every barrier.
  long line;

  static constexpr call_site here(const char* path = __builtin_FILE(),
                                  int number = __builtin_LINE()) noexcept {
    return {path, number};
  }
};

struct barrier_votes {
  int in_favour;
  int against;
};

/// Returns once every thread of the block has arrived or ended.
void wait_at_barrier(call_site site = call_site::here()) noexcept;

/// Like `wait_at_barrier`. Threads that have ended have no vote.
barrier_votes vote_at_barrier(bool in_favour, call_site site) noexcept;

/// Like `wait_at_barrier`, for all blocks. Ends the kernel unless its launch was cooperative.
void wait_at_grid_barrier(call_site site) noexcept;

/// Lets the other threads run, and now and then other blocks and streams.
void yield_thread(call_site site = call_site::here()) noexcept;

/// Says that the caller may be spinning on a value that another thread has to write.
CUGUARD_UNSEEN inline void note_spin(call_site site = call_site::here()) noexcept {
  if (in_kernel() && --this_block.spins_before_yield == 0) yield_thread(site);
}

inline void fence(fence_scope scope, call_site site) noexcept {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (is_watched_file) note_fence(scope);
  note_spin(site);
}

}  // namespace cuguard::detail::emulator

/// The last parameter of every function in which a thread can wait.
#define CUGUARD_CALL_SITE \
  ::cuguard::detail::emulator::call_site site = ::cuguard::detail::emulator::call_site::here()

inline void __syncthreads(CUGUARD_CALL_SITE) noexcept { cuguard::detail::emulator::wait_at_barrier(site); }

inline int __syncthreads_count(int predicate, CUGUARD_CALL_SITE) noexcept {
  return cuguard::detail::emulator::vote_at_barrier(predicate != 0, site).in_favour;
}

inline int __syncthreads_and(int predicate, CUGUARD_CALL_SITE) noexcept {
  return cuguard::detail::emulator::vote_at_barrier(predicate != 0, site).against == 0;
}

inline int __syncthreads_or(int predicate, CUGUARD_CALL_SITE) noexcept {
  return __syncthreads_count(predicate, site) != 0;
}

// Kernel threads share one host thread, so only the host can observe a reordering by the CPU.
inline void __threadfence_block(CUGUARD_CALL_SITE) noexcept {
  cuguard::detail::emulator::fence(cuguard::detail::emulator::fence_scope::block, site);
}

inline void __threadfence(CUGUARD_CALL_SITE) noexcept {
  cuguard::detail::emulator::fence(cuguard::detail::emulator::fence_scope::device, site);
}

inline void __threadfence_system(CUGUARD_CALL_SITE) noexcept {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __threadfence(site);
}

inline void __nanosleep(unsigned, CUGUARD_CALL_SITE) noexcept {
  cuguard::detail::emulator::yield_thread(site);
}
