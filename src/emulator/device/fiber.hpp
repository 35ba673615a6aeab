#pragma once

#include <algorithm>
#include <cstddef>
#include <cuguard/emulator/lanes.hpp>

#if !defined(__x86_64__)
#include <ucontext.h>
#endif

namespace cuguard::detail::emulator {

#if defined(__x86_64__)
extern "C" [[gnu::visibility("hidden")]] warp_result cuguard_switch_stack(void** save, void* const* resume,
                                                                          warp_result result) noexcept;
#endif

/// A place where execution can be suspended and resumed.
class fiber {
 public:
  /// Stands for whichever stack first switches away from it.
  fiber() = default;
  /// Owns a stack, which it keeps until the process ends.
  explicit fiber(std::size_t stack_bytes);
  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;

  /// Forgets what was running: the next switch, which must be to this fiber, calls `entry`. That must not
  /// return. Not to be called on the running fiber.
  void restart(void (*entry)()) noexcept {
#if defined(__x86_64__)
    if (!has_tools_) return push_first_frame(entry);
#endif
    restart_and_tell_tools(entry);
  }

  /// Suspends this fiber, which must be the running one, until another switches to it. The call in which
  /// `next` is suspended returns `result`.
  ///
  /// Make it a tail call where speed counts. The CPU predicts each return from the calls of the fiber that
  /// ran before, which has mostly waited at another barrier.
  [[gnu::always_inline]] warp_result switch_to(fiber& next, warp_result result) noexcept {
#if defined(__x86_64__)
    if (!has_tools_) return cuguard_switch_stack(&stack_pointer_, &next.stack_pointer_, result);
#endif
    return switch_and_tell_tools(next, result);
  }

  /// Like `switch_to`, for a fiber that will not run again before it is restarted.
  [[noreturn]] void leave_for(fiber& next, warp_result result) noexcept {
    if (has_tools_) {
      leave_and_tell_tools(next, result);
    } else {
      switch_to(next, result);
    }
    __builtin_unreachable();
  }

  /// Starts to load what a switch to this fiber reads first.
  [[gnu::always_inline]] void prefetch() const noexcept {
#if defined(__x86_64__)
    __builtin_prefetch(stack_pointer_);
    __builtin_prefetch(static_cast<const char*>(stack_pointer_) + 64);
#endif
  }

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
#if defined(__x86_64__)
  // Six registers to pop, the address to jump to, and a null return address that ends backtraces.
  void push_first_frame(void (*entry)()) noexcept {
    void** const top = reinterpret_cast<void**>(static_cast<char*>(const_cast<void*>(stack_)) + stack_bytes_);
    std::fill_n(top - 8, 8, nullptr);
    top[-2] = reinterpret_cast<void*>(entry);
    stack_pointer_ = top - 8;
  }
#endif
  void make_tools_forget() noexcept;
  void restart_and_tell_tools(void (*entry)()) noexcept;
  void leave_and_tell_tools(fiber& next, warp_result result) noexcept;
  warp_result switch_and_tell_tools(fiber& next, warp_result result) noexcept;
  warp_result transfer(fiber& next, warp_result result, void** fake_stack) noexcept;
  static bool find_tools() noexcept;

  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  /// Whether the stack holds frames that were suspended and never resumed.
  bool has_frames_ = false;
  void* tsan_fiber_ = nullptr;
  unsigned restarts_ = 0;
  /// Whether a sanitizer or valgrind watches the process.
  bool has_tools_ = find_tools();
#if defined(__x86_64__)
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace cuguard::detail::emulator
