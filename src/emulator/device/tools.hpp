// What the sanitizers and valgrind have to be told about stacks and memory that the emulator manages itself.
#pragma once

#include <cstddef>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif

// Weak, so that one build of the emulator serves programs with and without a sanitizer.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* stack, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** stack, std::size_t* bytes);
[[gnu::weak]] void __asan_handle_no_return();
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* address, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

namespace cuguard::detail::emulator {

namespace asan {

inline bool is_present() noexcept { return __asan_poison_memory_region != nullptr; }

inline void poison(const void* address, std::size_t bytes) noexcept {
  if (is_present()) __asan_poison_memory_region(address, bytes);
}

inline void unpoison(const void* address, std::size_t bytes) noexcept {
  if (is_present()) __asan_unpoison_memory_region(address, bytes);
}

}  // namespace asan

// These do nothing unless valgrind's headers were there when the emulator was built.
namespace valgrind {

inline bool is_present() noexcept {
#ifdef RUNNING_ON_VALGRIND
  return RUNNING_ON_VALGRIND != 0;
#else
  return false;
#endif
}

inline void register_stack([[maybe_unused]] const void* lowest, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef VALGRIND_STACK_REGISTER
  static_cast<void>(VALGRIND_STACK_REGISTER(lowest, static_cast<const char*>(lowest) + bytes));
#endif
}

inline void mark_inaccessible([[maybe_unused]] const void* address,
                              [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef VALGRIND_MAKE_MEM_NOACCESS
  static_cast<void>(VALGRIND_MAKE_MEM_NOACCESS(address, bytes));
#endif
}

inline void mark_written([[maybe_unused]] const void* address, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef VALGRIND_MAKE_MEM_DEFINED
  static_cast<void>(VALGRIND_MAKE_MEM_DEFINED(address, bytes));
#endif
}

inline void mark_unwritten([[maybe_unused]] const void* address,
                           [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef VALGRIND_MAKE_MEM_UNDEFINED
  static_cast<void>(VALGRIND_MAKE_MEM_UNDEFINED(address, bytes));
#endif
}

}  // namespace valgrind
}  // namespace cuguard::detail::emulator
