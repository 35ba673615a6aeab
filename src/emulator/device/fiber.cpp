#include "device/fiber.hpp"

#include <sys/mman.h>

#include <utility>

#include "device/fatal.hpp"
#include "device/tools.hpp"

#if defined(__x86_64__)
// swapcontext makes a system call, and a barrier costs one switch per thread.
extern "C" [[gnu::visibility("hidden")]] void cuguard_switch_stack(void** save, void* resume) noexcept;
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
  movq %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  popq %\register
  .endr
  ret
  .size cuguard_switch_stack, . - cuguard_switch_stack
  .popsection
)");
#endif

namespace cuguard::detail::emulator {
namespace {

constexpr std::size_t guard_bytes = 64 * 1024;

// ThreadSanitizer keeps a call stack of its own, in which the frames of a thread that exits stay behind. A
// new one is too dear to make at every restart.
constexpr unsigned restarts_per_tsan_fiber = 256;

// The two ends of the switch in progress.
fiber* departed = nullptr;
fiber* arrived = nullptr;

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

void fiber::restart(void (*entry)()) noexcept {
  make_tools_forget();
  entry_ = entry;
  char* const stack = static_cast<char*>(const_cast<void*>(stack_));
#if defined(__x86_64__)
  // Six registers to pop, the address to return to, and a null return address that ends backtraces.
  void** const frame = reinterpret_cast<void**>(stack + stack_bytes_) - 8;
  for (int slot = 0; slot < 8; ++slot) frame[slot] = nullptr;
  frame[6] = reinterpret_cast<void*>(&start);
  stack_pointer_ = frame;
#else
  getcontext(&context_);
  context_.uc_stack.ss_sp = stack;
  context_.uc_stack.ss_size = stack_bytes_;
  makecontext(&context_, &start, 0);
#endif
}

void fiber::start() noexcept {
  if (__sanitizer_finish_switch_fiber) {
    __sanitizer_finish_switch_fiber(nullptr, &departed->stack_, &departed->stack_bytes_);
  }
  arrived->entry_();
}

void fiber::transfer(fiber& next, void** fake_stack) noexcept {
  departed = this;
  arrived = &next;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(fake_stack, next.stack_, next.stack_bytes_);
  if (__tsan_switch_to_fiber) {
    tsan_fiber_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(next.tsan_fiber_, 0);
  }
#if defined(__x86_64__)
  cuguard_switch_stack(&stack_pointer_, next.stack_pointer_);
#else
  swapcontext(&context_, &next.context_);
#endif
}

void fiber::switch_to(fiber& next) noexcept {
  void* fake_stack = nullptr;
  has_frames_ = true;
  transfer(next, &fake_stack);
  has_frames_ = false;
  if (__sanitizer_finish_switch_fiber) {
    __sanitizer_finish_switch_fiber(fake_stack, &departed->stack_, &departed->stack_bytes_);
  }
}

void fiber::leave_for(fiber& next) noexcept {
  if (__asan_handle_no_return) __asan_handle_no_return();
  transfer(next, nullptr);
  std::abort();
}

}  // namespace cuguard::detail::emulator
