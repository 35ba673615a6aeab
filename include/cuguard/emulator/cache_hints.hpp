// Loads and stores with a cache hint, for exactly the types that nvcc accepts.
#pragma once

#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/trap.hpp>

namespace cuguard::detail::emulator {

template <class T, class... Listed>
inline constexpr bool is_one_of = (std::is_same_v<T, Listed> || ...);

/// The headers for half and bfloat16 add their types.
template <class T>
inline constexpr bool takes_cache_hint =
    is_one_of<T, char, signed char, short, int, long, long long, unsigned char, unsigned short, unsigned,
              unsigned long, unsigned long long, float, double, char2, char4, short2, short4, int2, int4,
              longlong2, uchar2, uchar4, ushort2, ushort4, uint2, uint4, ulonglong2, float2, float4, double2>;

template <class T>
using hinted_t = std::enable_if_t<takes_cache_hint<T>, T>;

template <class T>
T load_cached(const T* address) noexcept {
  require_aligned(address);
  return *address;
}

template <class T>
CUGUARD_UNSEEN void copy_unseen(T& to, const T* from) noexcept {
  __builtin_memcpy(static_cast<void*>(&to), from, sizeof(T));
}

/// A load that goes past the first-level cache can poll what another block writes.
template <class T>
T load_afresh(const T* address) noexcept {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  note_spin();
  require_aligned(address);
  if (is_watched_file) note_coherent_load(address, sizeof(T));
  T value;
  copy_unseen(value, address);
  return value;
}

}  // namespace cuguard::detail::emulator

#define CUGUARD_LOAD(name, how)                                            \
  template <class T>                                                       \
  cuguard::detail::emulator::hinted_t<T> name(const T* address) noexcept { \
    return cuguard::detail::emulator::how(address);                        \
  }
#define CUGUARD_STORE(name)                                                      \
  template <class T>                                                             \
  void name(T* address, cuguard::detail::emulator::hinted_t<T> value) noexcept { \
    cuguard::detail::emulator::require_aligned(address);                         \
    *address = value;                                                            \
  }

CUGUARD_LOAD(__ldg, load_cached)
CUGUARD_LOAD(__ldca, load_cached)
CUGUARD_LOAD(__ldcs, load_cached)
CUGUARD_LOAD(__ldlu, load_cached)
CUGUARD_LOAD(__ldcg, load_afresh)
CUGUARD_LOAD(__ldcv, load_afresh)
CUGUARD_STORE(__stwb)
CUGUARD_STORE(__stcg)
CUGUARD_STORE(__stcs)
CUGUARD_STORE(__stwt)

#undef CUGUARD_STORE
#undef CUGUARD_LOAD
