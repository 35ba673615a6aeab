// `-fsanitize=thread` replaces each atomic by a call, in host code too. So these must also carry it out.
#include <mutex>

#include "checks/hooks.hpp"
#include "device/host_loads.hpp"

namespace cuguard::detail::emulator {
namespace {

__extension__ using wide_word = unsigned __int128;

// 16-byte atomics would need another library.
std::mutex wide_lock;

template <class T>
T load_value(const volatile T* address) noexcept {
  if constexpr (std::is_same_v<T, wide_word>) {
    const std::lock_guard lock(wide_lock);
    return *address;
  } else {
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);
  }
}

template <class T>
bool replace_if(volatile T* address, T& expected, T value) noexcept {
  if constexpr (std::is_same_v<T, wide_word>) {
    const std::lock_guard lock(wide_lock);
    const T old = *address;
    if (old == expected) *address = value;
    return std::exchange(expected, old) == old;
  } else {
    return __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  }
}

bool releases(int order) noexcept { return order >= __ATOMIC_RELEASE; }

template <class T>
void note_atomic_store(const volatile T* address, int order, const void* from) noexcept {
  launch_watch* const watch = watch_over(address);
  if (!watch) return;
  const unobserved own_work;
  if (releases(order)) watch->fence(fence_scope::device);
  watch->exchange(reinterpret_cast<std::uintptr_t>(address), sizeof(T), from);
}

template <class T>
T atomic_load(const volatile T* address, int order, const void* from) noexcept {
  // This is how libcu++ waits, in loops that the rewriter leaves alone. A static's guard is a single byte.
  if (order != __ATOMIC_RELAXED && sizeof(T) > 1) note_spin();
  if (!in_kernel()) note_host_load(address);
  note_access<trait::atomic, sizeof(T)>(address, from);
  return load_value(address);
}

template <class T, class Update>
T atomic_apply(volatile T* address, int order, bool reads, const void* from, Update update) noexcept {
  if (reads) note_access<trait::atomic>(address, from, sizeof(T));
  note_atomic_store(address, order, from);
  T old = load_value(address);
  while (!replace_if(address, old, static_cast<T>(update(old)))) continue;
  return old;
}

template <class T>
bool atomic_replace_if(volatile T* address, T& expected, T value, int order, const void* from) noexcept {
  note_access<trait::atomic>(address, from, sizeof(T));
  if (running_watch() && load_value(address) == expected) note_atomic_store(address, order, from);
  return replace_if(address, expected, value);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUGUARD_UPDATE(bits, T, name, reads, result)                                       \
  T cuguard_hook_atomic##bits##_##name(volatile T* address, T value, int order) noexcept { \
    return atomic_apply(address, order, reads, CUGUARD_CALLER,                             \
                        [=]([[maybe_unused]] T old) { return result; });                   \
  }
#define CUGUARD_COMPARE(bits, T, name)                                                         \
  int cuguard_hook_atomic##bits##_##name(volatile T* address, T* expected, T value, int order, \
                                         int) noexcept {                                       \
    return atomic_replace_if(address, *expected, value, order, CUGUARD_CALLER);                \
  }
#define CUGUARD_ATOMICS(bits, T)                                                                          \
  T cuguard_hook_atomic##bits##_load(const volatile T* address, int order) noexcept {                     \
    return atomic_load(address, order, CUGUARD_CALLER);                                                   \
  }                                                                                                       \
  T cuguard_hook_atomic##bits##_compare_exchange_val(volatile T* address, T expected, T value, int order, \
                                                     int) noexcept {                                      \
    atomic_replace_if(address, expected, value, order, CUGUARD_CALLER);                                   \
    return expected;                                                                                      \
  }                                                                                                       \
  CUGUARD_COMPARE(bits, T, compare_exchange_strong)                                                       \
  CUGUARD_COMPARE(bits, T, compare_exchange_weak)                                                         \
  CUGUARD_UPDATE(bits, T, store, false, value)                                                            \
  CUGUARD_UPDATE(bits, T, exchange, false, value)                                                         \
  CUGUARD_UPDATE(bits, T, fetch_add, true, old + value)                                                   \
  CUGUARD_UPDATE(bits, T, fetch_sub, true, old - value)                                                   \
  CUGUARD_UPDATE(bits, T, fetch_and, true, (old & value))                                                 \
  CUGUARD_UPDATE(bits, T, fetch_or, true, (old | value))                                                  \
  CUGUARD_UPDATE(bits, T, fetch_xor, true, (old ^ value))                                                 \
  CUGUARD_UPDATE(bits, T, fetch_nand, true, ~(old & value))
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

CUGUARD_ATOMICS(8, std::uint8_t)
CUGUARD_ATOMICS(16, std::uint16_t)
CUGUARD_ATOMICS(32, std::uint32_t)
CUGUARD_ATOMICS(64, std::uint64_t)
CUGUARD_ATOMICS(128, wide_word)

void cuguard_hook_atomic_thread_fence(int order) noexcept {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (releases(order)) note_fence(fence_scope::device);
}

void cuguard_hook_atomic_signal_fence(int) noexcept {}

}  // extern "C"

#undef CUGUARD_ATOMICS
#undef CUGUARD_COMPARE
#undef CUGUARD_UPDATE

}  // namespace cuguard::detail::emulator
