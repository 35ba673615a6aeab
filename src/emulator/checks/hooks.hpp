// What the files that define hooks share. The rewriter directs the compiler's calls to them.
#pragma once

#include "checks/launch_watch.hpp"

#define CUGUARD_CALLER __builtin_return_address(0)

namespace cuguard::detail::emulator {

/// Null for host code, and for a thread's own variables.
[[gnu::always_inline]] inline launch_watch* watch_over(const volatile void* address) noexcept {
  launch_watch* const watch = watching;
  return watch && !watch->is_on_own_stack(reinterpret_cast<std::uintptr_t>(address)) ? watch : nullptr;
}

// Out of line, so that a hook with nothing to do saves no registers. A `Bytes` of 0 stands for `bytes`.
template <std::size_t Bytes, unsigned Traits>
[[gnu::noinline]] void check_access(launch_watch& watch, std::uintptr_t address, std::size_t bytes,
                                    const void* from) noexcept {
  if constexpr ((Traits & trait::store) != 0) {
    watch.store(address, Bytes != 0 ? Bytes : bytes, Traits, from);
  } else {
    watch.load(address, Bytes != 0 ? Bytes : bytes, Traits, from);
  }
}

template <unsigned Traits, std::size_t Bytes = 0>
[[gnu::always_inline]] inline void note_access(const volatile void* address, const void* from,
                                               std::size_t bytes = Bytes) noexcept {
  if (launch_watch* const watch = watch_over(address); watch && bytes != 0)
    check_access<Bytes, Traits>(*watch, reinterpret_cast<std::uintptr_t>(address), bytes, from);
}

}  // namespace cuguard::detail::emulator
