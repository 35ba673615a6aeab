// The atomic functions of the kernel language, for exactly the types that nvcc accepts.
#pragma once

#include <cuguard/emulator/synchronization.hpp>

namespace cuguard::detail::emulator {

/// Replaces `*address` by `update(*address)` and returns the old value.
template <class T, class Update>
T atomic_update(T* address, Update update) noexcept {
  T old;
  T updated;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  do {
    updated = update(old);
  } while (!__atomic_compare_exchange(address, &old, &updated, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  // An atomic that changes nothing is what a spin-wait looks like.
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits count, as they do for the exchange
  if (__builtin_memcmp(&old, &updated, sizeof(T)) == 0) note_spin();
  return old;
}

/// Signed atomics wrap around on a GPU.
inline int wrapping_add(int a, unsigned b) noexcept { return static_cast<int>(static_cast<unsigned>(a) + b); }

}  // namespace cuguard::detail::emulator

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUGUARD_ATOMIC_IN_SCOPE(name, T, result, ...)                                                     \
  inline T name(T* address, __VA_ARGS__) noexcept {                                                       \
    return cuguard::detail::emulator::atomic_update(address,                                              \
                                                    [=]([[maybe_unused]] T old) -> T { return result; }); \
  }
#define CUGUARD_ATOMIC_WITH(name, T, result, ...)               \
  CUGUARD_ATOMIC_IN_SCOPE(name, T, result, __VA_ARGS__)         \
  CUGUARD_ATOMIC_IN_SCOPE(name##_block, T, result, __VA_ARGS__) \
  CUGUARD_ATOMIC_IN_SCOPE(name##_system, T, result, __VA_ARGS__)
#define CUGUARD_ATOMIC(name, T, result) CUGUARD_ATOMIC_WITH(name, T, result, T value)
#define CUGUARD_ATOMIC_CAS(T) \
  CUGUARD_ATOMIC_WITH(atomicCAS, T, old == compare ? value : old, T compare, T value)
// NOLINTEND(bugprone-macro-parentheses)
#define CUGUARD_INTEGER_ATOMIC(name, result) \
  CUGUARD_ATOMIC(name, int, result)          \
  CUGUARD_ATOMIC(name, unsigned, result)     \
  CUGUARD_ATOMIC(name, long long, result)    \
  CUGUARD_ATOMIC(name, unsigned long long, result)

CUGUARD_ATOMIC(atomicAdd, int, cuguard::detail::emulator::wrapping_add(old, static_cast<unsigned>(value)))
CUGUARD_ATOMIC(atomicAdd, unsigned, old + value)
CUGUARD_ATOMIC(atomicAdd, unsigned long long, old + value)
CUGUARD_ATOMIC(atomicAdd, float, old + value)
CUGUARD_ATOMIC(atomicAdd, double, old + value)
CUGUARD_ATOMIC(atomicSub, int, cuguard::detail::emulator::wrapping_add(old, -static_cast<unsigned>(value)))
CUGUARD_ATOMIC(atomicSub, unsigned, old - value)
CUGUARD_ATOMIC(atomicExch, int, value)
CUGUARD_ATOMIC(atomicExch, unsigned, value)
CUGUARD_ATOMIC(atomicExch, unsigned long long, value)
CUGUARD_ATOMIC(atomicExch, float, value)
CUGUARD_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
CUGUARD_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
CUGUARD_INTEGER_ATOMIC(atomicMin, value < old ? value : old)
CUGUARD_INTEGER_ATOMIC(atomicMax, value > old ? value : old)
CUGUARD_INTEGER_ATOMIC(atomicAnd, (old & value))
CUGUARD_INTEGER_ATOMIC(atomicOr, (old | value))
CUGUARD_INTEGER_ATOMIC(atomicXor, (old ^ value))
CUGUARD_ATOMIC_CAS(int)
CUGUARD_ATOMIC_CAS(unsigned short)
CUGUARD_ATOMIC_CAS(unsigned)
CUGUARD_ATOMIC_CAS(unsigned long long)

#undef CUGUARD_INTEGER_ATOMIC
#undef CUGUARD_ATOMIC_CAS
#undef CUGUARD_ATOMIC
#undef CUGUARD_ATOMIC_WITH
#undef CUGUARD_ATOMIC_IN_SCOPE
