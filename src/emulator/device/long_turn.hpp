// A loop that never lets another thread run gives `spin_watch` no chance to look at it. A thread of the
// emulator's own notices when one turn of a block goes on and on, and warns.
#pragma once

namespace cuguard::detail::emulator {

/// Lives while a block of `kernel` runs. The caller holds the machine's lock.
class timed_turn {
 public:
  explicit timed_turn(const void* kernel) noexcept;
  timed_turn(const timed_turn&) = delete;
  timed_turn& operator=(const timed_turn&) = delete;
  ~timed_turn();
};

}  // namespace cuguard::detail::emulator
