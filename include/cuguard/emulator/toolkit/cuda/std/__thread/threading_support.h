// The toolkit's header, through which all of libcu++ waits. Its way is to sleep, which in a kernel would stop
// the threads that it waits for.
#pragma once
#pragma GCC system_header

#include <cuda/std/chrono>
#include <cuguard/emulator/synchronization.hpp>

#define __cccl_thread_poll_with_backoff poll_on_host
#include_next <cuda/std/__thread/threading_support.h>
#undef __cccl_thread_poll_with_backoff

namespace cuda::std {
inline namespace _LIBCUDACXX_ABI_NAMESPACE {

/// Returns false if `is_done` is still false after `limit`. A limit of zero is none.
template <class Condition>
bool __cccl_thread_poll_with_backoff(Condition&& is_done, chrono::nanoseconds limit = {}) {
  if (!cuguard::detail::emulator::in_kernel()) return poll_on_host(is_done, limit);
  using clock = chrono::high_resolution_clock;
  const bool is_limited = limit != limit.zero();
  const clock::time_point end = is_limited ? clock::now() + limit : clock::time_point{};
  while (!is_done()) {
    // Volatile, so that a thread that waits for the clock has news on its stack, and is not taken for stuck.
    const volatile auto left = is_limited ? (end - clock::now()).count() : 1;
    if (left <= 0) return false;
    cuguard::detail::emulator::yield_thread();
  }
  return true;
}

}  // namespace _LIBCUDACXX_ABI_NAMESPACE
}  // namespace cuda::std
