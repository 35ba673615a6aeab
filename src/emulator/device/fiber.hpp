#pragma once

#include <cstddef>

#if !defined(__x86_64__)
#include <ucontext.h>
#endif

namespace cuguard::detail::emulator {

/// A place where execution can be suspended and resumed.
class fiber {
 public:
  /// Stands for whichever stack first switches away from it.
  fiber() = default;
  /// Owns a stack, which it keeps until the process ends.
  explicit fiber(std::size_t stack_bytes);
  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;

  /// Forgets what was running: the next switch to this fiber calls `entry`, which must not return.
  /// Not to be called on the running fiber.
  void restart(void (*entry)()) noexcept;

  /// Suspends this fiber, which must be the running one, until another switches to it.
  void switch_to(fiber& next) noexcept;

  /// Like `switch_to`, for a fiber that will not run again before it is restarted.
  [[noreturn]] void leave_for(fiber& next) noexcept;

 private:
  static void start() noexcept;
  void transfer(fiber& next, void** fake_stack) noexcept;

  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  void (*entry_)() = nullptr;
#if defined(__x86_64__)
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace cuguard::detail::emulator
