// The atomic functions of the kernel language, for exactly the types that nvcc accepts.
#pragma once

#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/trap.hpp>

namespace cuguard::detail::emulator {

/// CUDA's atomics order nothing, and the check for races must see that.
static constexpr int atomic_order = is_watched_file ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST;

/// An atomic that changes nothing is what a spin-wait looks like.
template <class T>
void note_spin_if_same(const T& old, const T& updated) noexcept {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits count, as they do for the exchange
  if (__builtin_memcmp(&old, &updated, sizeof(T)) == 0) note_spin();
}

/// Replaces `*address` by `update(*address)` and returns the old value.
template <class T, class Update>
T atomic_update(T* address, Update update, int order = atomic_order) noexcept {
  require_aligned(address);
  T old;
  T updated;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  do {
    updated = update(old);
  } while (!__atomic_compare_exchange(address, &old, &updated, true, order, __ATOMIC_RELAXED));
  note_spin_if_same(old, updated);
  return old;
}

/// Unlike the other atomics, this may be the first to write its address.
template <class T>
T atomic_exchange(T* address, T value, int order = atomic_order) noexcept {
  require_aligned(address);
  T old;
  __atomic_exchange(address, &value, &old, order);
  note_spin_if_same(old, value);
  return old;
}

/// Each element is atomic by itself, as on a card.
template <class Vector>
Vector atomic_add_floats(Vector* address, Vector value) noexcept {
  require_aligned(address);
  for (std::size_t i = 0; i < sizeof(Vector) / sizeof(float); ++i) {
    float& element = reinterpret_cast<float*>(&value)[i];
    element = atomic_update(reinterpret_cast<float*>(address) + i, [=](float old) { return old + element; });
  }
  return value;
}

template <class T>
using wide_t = std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16 && std::is_trivially_copyable_v<T>, T>;

/// Stores `value`, unless `*address` lacks the bits of a given `*compare`. Kernel threads take turns, so two
/// halves are atomic among them without the library that 16-byte atomics need.
template <class T>
T exchange_wide(T* address, const T* compare, T value) noexcept {
  using half [[gnu::may_alias]] = std::uint64_t;
  require_aligned(address);
  note_spin();
  half* const target = reinterpret_cast<half*>(address);
  half* const halves = reinterpret_cast<half*>(&value);
  if (compare) {
    const half old[] = {__atomic_load_n(target, atomic_order), __atomic_load_n(target + 1, atomic_order)};
    if (__builtin_memcmp(old, compare, sizeof old) != 0) __builtin_memcpy(halves, old, sizeof old);
  }
  for (int i = 0; i < 2; ++i) halves[i] = __atomic_exchange_n(target + i, halves[i], atomic_order);
  return value;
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
#define CUGUARD_EXCHANGE_IN_SCOPE(name, T)                             \
  inline T name(T* address, T value) noexcept {                        \
    return cuguard::detail::emulator::atomic_exchange(address, value); \
  }
#define CUGUARD_EXCHANGE(T)                      \
  CUGUARD_EXCHANGE_IN_SCOPE(atomicExch, T)       \
  CUGUARD_EXCHANGE_IN_SCOPE(atomicExch_block, T) \
  CUGUARD_EXCHANGE_IN_SCOPE(atomicExch_system, T)
#define CUGUARD_WIDE_ATOMICS(scope)                                                                \
  inline float2 atomicAdd##scope(float2* address, float2 value) noexcept {                         \
    return cuguard::detail::emulator::atomic_add_floats(address, value);                           \
  }                                                                                                \
  inline float4 atomicAdd##scope(float4* address, float4 value) noexcept {                         \
    return cuguard::detail::emulator::atomic_add_floats(address, value);                           \
  }                                                                                                \
  template <class T>                                                                               \
  cuguard::detail::emulator::wide_t<T> atomicCAS##scope(T* address, T compare, T value) noexcept { \
    return cuguard::detail::emulator::exchange_wide(address, &compare, value);                     \
  }                                                                                                \
  template <class T>                                                                               \
  cuguard::detail::emulator::wide_t<T> atomicExch##scope(T* address, T value) noexcept {           \
    return cuguard::detail::emulator::exchange_wide<T>(address, nullptr, value);                   \
  }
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
CUGUARD_EXCHANGE(int)
CUGUARD_EXCHANGE(unsigned)
CUGUARD_EXCHANGE(unsigned long long)
CUGUARD_EXCHANGE(float)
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
CUGUARD_WIDE_ATOMICS()
CUGUARD_WIDE_ATOMICS(_block)
CUGUARD_WIDE_ATOMICS(_system)

#undef CUGUARD_WIDE_ATOMICS
#undef CUGUARD_EXCHANGE
#undef CUGUARD_EXCHANGE_IN_SCOPE
#undef CUGUARD_INTEGER_ATOMIC
#undef CUGUARD_ATOMIC_CAS
#undef CUGUARD_ATOMIC
#undef CUGUARD_ATOMIC_WITH
#undef CUGUARD_ATOMIC_IN_SCOPE
