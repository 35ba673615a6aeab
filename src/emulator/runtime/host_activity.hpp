#pragma once

#include <chrono>
#include <map>
#include <vector>

namespace cuguard::detail::emulator {

/// What the other threads of the process have done since the first look. Time in which they merely wait for
/// a core counts as nothing, so that a busy machine changes no outcome.
class host_activity {
 public:
  using duration = std::chrono::nanoseconds;

  /// Adds what has happened in the `interval` since the last look.
  void look(duration interval);

  /// For how long all have been asleep without a break.
  duration asleep() const noexcept { return asleep_; }
  duration computing() const noexcept { return computing_; }
  /// Time asleep, with breaks, and time computing.
  duration total() const noexcept { return all_sleep_ + computing_; }
  /// The addresses that they keep reading as volatile or atomic, as far as the access hooks see.
  const std::vector<const void*>& polled() const noexcept { return polled_; }

 private:
  duration asleep_{};
  duration all_sleep_{};
  duration computing_{};
  duration cpu_time_{};
  bool has_looked_ = false;
  std::map<const void*, int> samples_;
  std::vector<const void*> polled_;
};

}  // namespace cuguard::detail::emulator
