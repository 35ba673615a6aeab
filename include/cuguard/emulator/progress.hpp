// What the rewriter adds to device code that counts on other threads running beside it.
#pragma once

#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/warp.hpp>

namespace cuguard::detail::emulator {

/// Called at each turn of a loop that may be a spin-wait, be it in a `constexpr` or a host function.
[[gnu::always_inline]] constexpr void note_loop_turn(CUGUARD_CALL_SITE) noexcept {
  if (!__builtin_is_constant_evaluated()) note_spin(site);
}

/// Tells the access hooks whether the caller is within a `lockstep_store`, which they leave alone.
void note_lockstep_store(bool is_in_progress) noexcept;

/// Keeps the lanes of a warp in step across a volatile store, as code written before `__syncwarp` expects.
///
/// `v[i] += v[j]` becomes `(lockstep_store(...), v)[i] += v[j]`. The right side of an assignment is
/// evaluated first, so all lanes read before any writes, and all write before any goes on.
class lockstep_store {
 public:
  /// `position` grows from store to store of a file. Lanes at different stores go on in that order.
  [[gnu::always_inline]] lockstep_store(std::uint64_t position, bool waits_before, bool waits_after,
                                        CUGUARD_CALL_SITE) noexcept
      : position_(position), waits_after_(waits_after), site_(site) {
    if (!in_kernel()) return;
    if (is_watched_file) note_lockstep_store(true);
    if (waits_before) meet_in_warp(warp_operation::keep_step, ~0U, site_, 2 * position_);
  }
  lockstep_store(const lockstep_store&) = delete;
  lockstep_store& operator=(const lockstep_store&) = delete;
  [[gnu::always_inline]] ~lockstep_store() {
    if (!in_kernel()) return;
    if (is_watched_file) note_lockstep_store(false);
    if (waits_after_) meet_in_warp(warp_operation::keep_step, ~0U, site_, 2 * position_ + 1);
  }

 private:
  std::uint64_t position_;
  bool waits_after_;
  call_site site_;
};

}  // namespace cuguard::detail::emulator
