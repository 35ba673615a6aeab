#include "device/fiber.hpp"

#include <sys/mman.h>

#include <utility>

#include "device/fatal.hpp"
#include "device/tools.hpp"

#if defined(__x86_64__)
// swapcontext makes a system call, and a barrier costs one switch per thread. This ends in a jump, which the
// CPU predicts from where the last ones went.
asm(R"(
  .pushsection .text
  .globl cuguard_switch_stack
  .hidden cuguard_switch_stack
  .type cuguard_switch_stack, @function
cuguard_switch_stack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  pushq %\register
  .endr
  movq %rsp, (%rdi)
  movq (%rsi), %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  popq %\register
  .endr
  movq %rdx, %rax
  movq %rcx, %rdx
  popq %rcx
  jmp *%rcx
  .size cuguard_switch_stack, . - cuguard_switch_stack
  .popsection
)");
#endif

namespace cuguard::detail::emulator {
namespace {

// An odd number of pages, so that the stacks spread over the sets of the TLB.
constexpr std::size_t guard_bytes = 68 * 1024;

// ThreadSanitizer keeps a call stack of its own, in which the frames of a thread that exits stay behind. A
// new one is too dear to make at every restart.
constexpr unsigned restarts_per_tsan_fiber = 256;

// For the sanitizers: where the switch in progress comes from.
fiber* departed = nullptr;
void (*starting_entry)() = nullptr;

// Stacks that all ended on a page boundary would compete for the same few cache sets.
std::size_t next_stagger() {
  static std::size_t count = 0;
  return count++ % 64 * 320;
}

}  // namespace

fiber::fiber(std::size_t stack_bytes) : stack_bytes_(stack_bytes - next_stagger()) {
  void* const mapping = mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping, guard_bytes, PROT_NONE) != 0) {
    fatal("the host has no memory for the stack of another kernel thread");
  }
  stack_ = static_cast<char*>(mapping) + guard_bytes;
  valgrind::register_stack(stack_, stack_bytes_);
}

bool fiber::find_tools() noexcept {
  return __sanitizer_start_switch_fiber || __tsan_switch_to_fiber || valgrind::is_present();
}

void fiber::make_tools_forget() noexcept {
  // Valgrind takes what was popped for inaccessible. This covers the first frame and the red zone below it.
  constexpr std::size_t top_bytes = 256;
  valgrind::mark_unwritten(static_cast<const char*>(stack_) + stack_bytes_ - top_bytes, top_bytes);
  if (std::exchange(has_frames_, false)) asan::unpoison(stack_, stack_bytes_);
  if (__tsan_create_fiber && restarts_++ % restarts_per_tsan_fiber == 0) {
    if (tsan_fiber_) __tsan_destroy_fiber(tsan_fiber_);
    tsan_fiber_ = __tsan_create_fiber(0);
  }
}

void fiber::restart_and_tell_tools(void (*entry)()) noexcept {
  make_tools_forget();
  starting_entry = entry;
#if defined(__x86_64__)
  push_first_frame(&start);
#else
  getcontext(&context_);
  context_.uc_stack.ss_sp = const_cast<void*>(stack_);
  context_.uc_stack.ss_size = stack_bytes_;
  makecontext(&context_, &start, 0);
#endif
}

void fiber::start() noexcept {
  if (__sanitizer_finish_switch_fiber) {
    __sanitizer_finish_switch_fiber(nullptr, &departed->stack_, &departed->stack_bytes_);
  }
  starting_entry();
}

warp_result fiber::transfer(fiber& next, warp_result result, void** fake_stack) noexcept {
  departed = this;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(fake_stack, next.stack_, next.stack_bytes_);
  if (__tsan_switch_to_fiber) {
    tsan_fiber_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(next.tsan_fiber_, 0);
  }
#if defined(__x86_64__)
  return cuguard_switch_stack(&stack_pointer_, &next.stack_pointer_, result);
#else
  static warp_result passed;
  passed = result;
  swapcontext(&context_, &next.context_);
  return passed;
#endif
}

warp_result fiber::switch_and_tell_tools(fiber& next, warp_result result) noexcept {
  if (&next == this) return result;
  void* fake_stack = nullptr;
  has_frames_ = true;
  const warp_result received = transfer(next, result, &fake_stack);
  has_frames_ = false;
  if (__sanitizer_finish_switch_fiber) {
    __sanitizer_finish_switch_fiber(fake_stack, &departed->stack_, &departed->stack_bytes_);
  }
  return received;
}

void fiber::leave_and_tell_tools(fiber& next, warp_result result) noexcept {
  if (__asan_handle_no_return) __asan_handle_no_return();
  transfer(next, result, nullptr);
}

}  // namespace cuguard::detail::emulator
