// What the rewriter adds to device code that counts on other threads running beside it.
#pragma once

#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/warp.hpp>

namespace cuguard::detail::emulator {

/// Called at each turn of a loop that may be a spin-wait, be it in a `constexpr` or a host function.
[[gnu::always_inline]] constexpr void note_loop_turn(CUGUARD_CALL_SITE) noexcept {
  if (!__builtin_is_constant_evaluated()) note_spin(site);
}

/// Keeps the lanes of a warp in step across a volatile store, as code written before `__syncwarp` expects.
///
/// `v[i] += v[j]` becomes `(lockstep_store(), v)[i] += v[j]`. The right side of an assignment is evaluated
/// first, so all lanes read before any writes, and all write before any goes on.
class lockstep_store {
 public:
  explicit lockstep_store(CUGUARD_CALL_SITE) noexcept : site_(site) { converge(); }
  lockstep_store(const lockstep_store&) = delete;
  lockstep_store& operator=(const lockstep_store&) = delete;
  ~lockstep_store() { converge(); }

 private:
  void converge() const noexcept {
    if (in_kernel()) converged_lanes(site_);
  }

  call_site site_;
};

}  // namespace cuguard::detail::emulator
