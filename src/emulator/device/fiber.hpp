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

  const void* stack_bottom() const noexcept { return stack_; }

  /// Visits the address and size of the memory that holds a suspended fiber's registers and frames.
  template <class Visit>
  void for_each_saved_range(Visit visit) const {
#if defined(__x86_64__)
    const char* const top = static_cast<const char*>(stack_) + stack_bytes_;
    visit(stack_pointer_, static_cast<std::size_t>(top - static_cast<const char*>(stack_pointer_)));
#else
    visit(&context_, sizeof context_);
    visit(stack_, stack_bytes_);
#endif
  }

 private:
  static void start() noexcept;
  void make_tools_forget() noexcept;
  void transfer(fiber& next, void** fake_stack) noexcept;

  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  void (*entry_)() = nullptr;
  /// Whether the stack holds frames that were suspended and never resumed.
  bool has_frames_ = false;
  void* tsan_fiber_ = nullptr;
  unsigned restarts_ = 0;
#if defined(__x86_64__)
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace cuguard::detail::emulator
