// nvcc's built-in `__nv_atomic_*` functions, which take a memory order and a scope.
#pragma once

#include <cuguard/emulator/atomics.hpp>

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace cuguard::detail::emulator {

/// A parameter of this type takes no part in deduction, so its argument is converted.
template <class T>
using atomic_value = std::remove_cv_t<T>;

template <class T>
T* atomic_object(const volatile T* address) noexcept {
  static_assert(sizeof(T) <= 8, "cuguard emulator: __nv_atomic_* on 16 bytes is not supported");
  T* const plain = const_cast<T*>(address);
  require_aligned(plain);
  return plain;
}

/// The type in which a sum of two `T`s wraps around, as it does on a card.
template <class T>
using wrapping =
    typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::remove_cv<T>>::type;

}  // namespace cuguard::detail::emulator

// Every scope is as wide as the system here.
#define CUGUARD_ANY_SCOPE int = __NV_THREAD_SCOPE_SYSTEM

template <class T>
void __nv_atomic_load(const volatile T* address, T* result, int order, CUGUARD_ANY_SCOPE) noexcept {
  cuguard::detail::emulator::note_spin();
  __atomic_load(cuguard::detail::emulator::atomic_object(address), result, order);
}

template <class T>
T __nv_atomic_load_n(const volatile T* address, int order, CUGUARD_ANY_SCOPE) noexcept {
  T result;
  __nv_atomic_load(address, &result, order);
  return result;
}

template <class T>
void __nv_atomic_store_n(volatile T* address, cuguard::detail::emulator::atomic_value<T> value, int order,
                         CUGUARD_ANY_SCOPE) noexcept {
  __atomic_store(cuguard::detail::emulator::atomic_object(address), &value, order);
}

template <class T>
void __nv_atomic_store(volatile T* address, const T* value, int order, CUGUARD_ANY_SCOPE) noexcept {
  __nv_atomic_store_n(address, *value, order);
}

template <class T>
T __nv_atomic_exchange_n(volatile T* address, cuguard::detail::emulator::atomic_value<T> value, int order,
                         CUGUARD_ANY_SCOPE) noexcept {
  using namespace cuguard::detail::emulator;
  return atomic_exchange(atomic_object(address), value, order);
}

template <class T>
void __nv_atomic_exchange(volatile T* address, const T* value, T* old, int order,
                          CUGUARD_ANY_SCOPE) noexcept {
  *old = __nv_atomic_exchange_n(address, *value, order);
}

/// As on a card, the exchange is never weak, and has the stronger of the two orders.
template <class T>
bool __nv_atomic_compare_exchange_n(volatile T* address, T* expected,
                                    cuguard::detail::emulator::atomic_value<T> desired, bool,
                                    int success_order, int failure_order, CUGUARD_ANY_SCOPE) noexcept {
  using namespace cuguard::detail::emulator;
  const bool is_both = success_order == __ATOMIC_RELEASE && failure_order != __ATOMIC_RELAXED;
  const int order = is_both                         ? __ATOMIC_ACQ_REL
                    : success_order < failure_order ? failure_order
                                                    : success_order;
  const T wanted = *expected;
  const auto matches = [&](const T& value) { return __builtin_memcmp(&value, &wanted, sizeof(T)) == 0; };
  const T old = atomic_update(
      atomic_object(address), [&](T value) { return matches(value) ? desired : value; }, order);
  if (!matches(old)) *expected = old;
  return matches(old);
}

template <class T>
bool __nv_atomic_compare_exchange(volatile T* address, T* expected, const T* desired, bool is_weak,
                                  int success_order, int failure_order, CUGUARD_ANY_SCOPE) noexcept {
  return __nv_atomic_compare_exchange_n(address, expected, *desired, is_weak, success_order, failure_order);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `result` is a whole expression
#define CUGUARD_ORDERED_ATOMIC(name, result)                                                                \
  template <class T>                                                                                        \
  T __nv_atomic_fetch_##name(volatile T* address, cuguard::detail::emulator::atomic_value<T> value,         \
                             int order, CUGUARD_ANY_SCOPE) noexcept {                                       \
    using namespace cuguard::detail::emulator;                                                              \
    return atomic_update(                                                                                   \
        atomic_object(address), [=](T old) { return static_cast<T>(result); }, order);                      \
  }                                                                                                         \
  template <class T>                                                                                        \
  void __nv_atomic_##name(volatile T* address, cuguard::detail::emulator::atomic_value<T> value, int order, \
                          CUGUARD_ANY_SCOPE) noexcept {                                                     \
    __nv_atomic_fetch_##name(address, value, order);                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

CUGUARD_ORDERED_ATOMIC(add, static_cast<wrapping<T>>(old) + static_cast<wrapping<T>>(value))
CUGUARD_ORDERED_ATOMIC(sub, static_cast<wrapping<T>>(old) - static_cast<wrapping<T>>(value))
CUGUARD_ORDERED_ATOMIC(min, value < old ? value : old)
CUGUARD_ORDERED_ATOMIC(max, value > old ? value : old)
CUGUARD_ORDERED_ATOMIC(and, (old & value))
CUGUARD_ORDERED_ATOMIC(or, (old | value))
CUGUARD_ORDERED_ATOMIC(xor, (old ^ value))

#undef CUGUARD_ORDERED_ATOMIC
#undef CUGUARD_ANY_SCOPE

inline void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM,
                                     CUGUARD_CALL_SITE) noexcept {
  if (order == __NV_ATOMIC_RELAXED || scope == __NV_THREAD_SCOPE_THREAD) return;
  scope == __NV_THREAD_SCOPE_BLOCK ? __threadfence_block(site) : __threadfence_system(site);
}
