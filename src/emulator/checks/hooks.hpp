// What the files that define hooks share. The rewriter directs the compiler's calls to them.
#pragma once

#include "checks/launch_watch.hpp"

#define CUGUARD_CALLER __builtin_return_address(0)

namespace cuguard::detail::emulator {

/// Null for host code, and for a kernel that is not checked.
[[gnu::always_inline]] inline launch_watch* running_watch() noexcept {
  return static_cast<launch_watch*>(access_observer);
}

/// Calls a member of the running watch, if there is one.
template <class Member, class... Arguments>
[[gnu::always_inline]] inline void tell_watch(Member member, Arguments... arguments) {
  launch_watch* const watch = running_watch();
  if (!watch) return;
  const unobserved own_work;
  (watch->*member)(arguments...);
}

/// Null for host code, and for a thread's own variables.
[[gnu::always_inline]] inline launch_watch* watch_over(const volatile void* address) noexcept {
  launch_watch* const watch = running_watch();
  return watch && !watch->is_on_own_stack(reinterpret_cast<std::uintptr_t>(address)) ? watch : nullptr;
}

// Out of line, so that a hook with nothing to do saves no registers. A `Bytes` of 0 stands for `bytes`.
template <std::size_t Bytes, unsigned Traits>
[[gnu::noinline]] void check_access(launch_watch& watch, std::uintptr_t address, std::size_t bytes,
                                    const void* from) noexcept {
  const unobserved own_work;
  if constexpr ((Traits & trait::store) != 0) {
    watch.store(address, Bytes != 0 ? Bytes : bytes, Traits, from);
  } else {
    watch.load(address, Bytes != 0 ? Bytes : bytes, Traits, from);
  }
}

template <unsigned Traits>
[[gnu::noinline]] void check_word(launch_watch& watch, std::uintptr_t address, const void* from) noexcept {
  if (Traits == trait::store ? watch.store_word_quickly(address, from)
                             : watch.load_word_quickly(address, from))
    return;
  check_access<history_word_bytes, Traits>(watch, address, history_word_bytes, from);
}

template <unsigned Traits, std::size_t Bytes = 0>
[[gnu::always_inline]] inline void note_access(const volatile void* address, const void* from,
                                               std::size_t bytes = Bytes) noexcept {
  launch_watch* const watch = watch_over(address);
  if (!watch || bytes == 0) return;
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  if constexpr (Bytes == history_word_bytes && (Traits & trait::coherent) == 0) {
    check_word<Traits>(*watch, number, from);
  } else {
    check_access<Bytes, Traits>(*watch, number, bytes, from);
  }
}

}  // namespace cuguard::detail::emulator
