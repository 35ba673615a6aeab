// A sample of what host code reads as volatile or atomic, from which the runtime can tell that it polls.
#pragma once

#include <atomic>

namespace cuguard::detail::emulator {

/// The address of the first such load since this was last set to null.
[[gnu::visibility("hidden")]] inline std::atomic<const volatile void*> sampled_host_load{nullptr};

inline void note_host_load(const volatile void* address) noexcept {
  if (!sampled_host_load.load(std::memory_order_relaxed))
    sampled_host_load.store(address, std::memory_order_relaxed);
}

}  // namespace cuguard::detail::emulator
