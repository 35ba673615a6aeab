#pragma once

#include <utility>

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
  /// So have all threads of a tile of `count` warps, of which the block may lack the last.
  virtual void warps_meet(unsigned first, unsigned count) noexcept = 0;
  /// All blocks have come to it. The barrier of each opens when it next runs.
  virtual void grid_barrier_opens() noexcept = 0;

 protected:
  ~kernel_observer() = default;
};

/// That of the running kernel, if it has one.
[[gnu::visibility("hidden")]] inline kernel_observer* running_observer = nullptr;

/// The same, but only on its host thread, and only while that runs the user's code.
[[gnu::tls_model("initial-exec"),
  gnu::visibility("hidden")]] inline thread_local kernel_observer* access_observer = nullptr;

/// For the emulator's own work within a kernel. That may call the user's `operator new`, hooks and all.
class unobserved {
 public:
  unobserved() noexcept = default;
  unobserved(const unobserved&) = delete;
  unobserved& operator=(const unobserved&) = delete;
  ~unobserved() { access_observer = observer_; }

 private:
  kernel_observer* observer_ = std::exchange(access_observer, nullptr);
};

}  // namespace cuguard::detail::emulator
