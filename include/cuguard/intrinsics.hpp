// CUDA's atomics and its load and store hints, for a checked pointer, span or array in place of a raw
// pointer. Like the originals they are in the global namespace.
#pragma once

#include <cuguard/checked_array.hpp>

#if CUGUARD_KERNELS
namespace cuguard::detail {

/// What an intrinsic does with the old value of its element.
enum class old_value { as_any_access, is_read };

/// The address of the first element, checked as any access is.
template <old_value Use, class View>
__device__ __forceinline__ auto* checked_address(const View& view, site at) {
  if constexpr (Use == old_value::is_read) {
    return __builtin_addressof(access::core(view).to_update({0, at}));
  } else {
    return __builtin_addressof(access::core(view).at({0, at}));
  }
}

template <old_value, class T, std::size_t N>
__device__ __forceinline__ T* checked_address(const checked_array<T, N>& array, site) {
  return const_cast<T*>(array.data());  // The overloads below take only a mutable one.
}

}  // namespace cuguard::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists of parameters.
#define CUGUARD_LIST(...) __VA_ARGS__
#define CUGUARD_OVERLOAD_FOR(name, use, types, parameters, arguments)                               \
  template <CUGUARD_LIST types>                                                                     \
  __device__ __forceinline__ auto name(CUGUARD_LIST parameters,                                     \
                                       cuguard::source_line at = cuguard::source_line::current()) { \
    return name(cuguard::detail::checked_address<cuguard::detail::old_value::use>(view, at)         \
                    CUGUARD_LIST arguments);                                                        \
  }
#define CUGUARD_OVERLOAD(name, use, types, parameters, arguments)                                      \
  CUGUARD_OVERLOAD_FOR(name, use, (class T CUGUARD_LIST types),                                        \
                       (const cuguard::device_span<T>& view CUGUARD_LIST parameters), arguments)       \
  CUGUARD_OVERLOAD_FOR(name, use, (class T, std::size_t N CUGUARD_LIST types),                         \
                       (cuguard::checked_array<T, N> & view CUGUARD_LIST parameters), arguments)       \
  CUGUARD_OVERLOAD_FOR(name, use, (class P, class T CUGUARD_LIST types),                               \
                       (const cuguard::detail::pointer_operators<P, T>& view CUGUARD_LIST parameters), \
                       arguments)

#define CUGUARD_LOAD(name) CUGUARD_OVERLOAD(name, as_any_access, (), (), ())
#define CUGUARD_STORE(name) CUGUARD_OVERLOAD(name, as_any_access, (, class V), (, V value), (, value))
#define CUGUARD_UPDATE(name) CUGUARD_OVERLOAD(name, is_read, (, class V), (, V value), (, value))
#define CUGUARD_SWAP(name) \
  CUGUARD_OVERLOAD(name, is_read, (, class C, class V), (, C expected, V value), (, expected, value))
#define CUGUARD_ATOMIC(form, name) form(name) form(name##_block) form(name##_system)
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(performance-unnecessary-value-param): a kernel cannot bind a reference to a host constant.
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicAdd)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicSub)
CUGUARD_ATOMIC(CUGUARD_STORE, atomicExch)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicMin)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicMax)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicInc)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicDec)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicAnd)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicOr)
CUGUARD_ATOMIC(CUGUARD_UPDATE, atomicXor)
CUGUARD_ATOMIC(CUGUARD_SWAP, atomicCAS)

CUGUARD_LOAD(__ldg)
CUGUARD_LOAD(__ldca)
CUGUARD_LOAD(__ldcg)
CUGUARD_LOAD(__ldcs)
CUGUARD_LOAD(__ldlu)
CUGUARD_LOAD(__ldcv)
CUGUARD_STORE(__stwb)
CUGUARD_STORE(__stcg)
CUGUARD_STORE(__stcs)
CUGUARD_STORE(__stwt)
// NOLINTEND(performance-unnecessary-value-param)

#undef CUGUARD_ATOMIC
#undef CUGUARD_SWAP
#undef CUGUARD_UPDATE
#undef CUGUARD_STORE
#undef CUGUARD_LOAD
#undef CUGUARD_OVERLOAD
#undef CUGUARD_OVERLOAD_FOR
#undef CUGUARD_LIST
#endif
