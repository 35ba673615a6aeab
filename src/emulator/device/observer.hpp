#pragma once

#include <cstdint>

namespace cuguard::detail::emulator {

class block;
class fiber;

/// Is told what the threads of a kernel do between their accesses.
class kernel_observer {
 public:
  /// A new block, or one that was set aside and has its shared memory back.
  virtual void block_runs(const block& running, bool is_new) noexcept = 0;

  /// `threadIdx` says which thread it is.
  virtual void thread_starts(const fiber& stack) noexcept = 0;
  virtual void thread_resumes(const fiber& stack) noexcept = 0;
  /// It ends, or is about to wait.
  virtual void thread_stops() noexcept = 0;

  virtual void thread_reaches_barrier(const void* return_address) noexcept = 0;
  virtual void barrier_opens() noexcept = 0;
  /// The lanes of `mask` have all come to a warp function, or ended.
  virtual void lanes_meet(unsigned warp, unsigned mask) noexcept = 0;

 protected:
  ~kernel_observer() = default;
};

/// That of the running kernel, if it has one.
[[gnu::visibility("hidden")]] inline kernel_observer* running_observer = nullptr;

}  // namespace cuguard::detail::emulator
