// The build mode, and the few macros that let one function serve the host, a GPU and the emulator.
#pragma once

#include <cuguard/detail/toolkit.hpp>

#ifdef CUGUARD_EMULATOR
#include <cuguard/emulator/thread.hpp>
#undef CUGUARD_CHECKS
#define CUGUARD_CHECKS 1
#endif

#ifndef CUGUARD_CHECKS
#ifdef NDEBUG
#define CUGUARD_CHECKS 0
#else
#define CUGUARD_CHECKS 1
#endif
#endif

// Whatever differs between the modes lives in this inline namespace, so that mixing them fails to link.
// The tag extends that to return types and variables.
#if CUGUARD_CHECKS
#define CUGUARD_MODE checks_on
#else
#define CUGUARD_MODE checks_off
#endif

namespace cuguard {
inline namespace CUGUARD_MODE __attribute__((abi_tag)) {}
namespace detail {
inline namespace CUGUARD_MODE __attribute__((abi_tag)) {}
}  // namespace detail
}  // namespace cuguard

#define CUGUARD_INLINE __host__ __device__ __forceinline__

#if defined(__CUDA_ARCH__) && !defined(CUGUARD_EMULATOR)
#define CUGUARD_NO_UNROLL _Pragma("unroll 1")
#else
#define CUGUARD_NO_UNROLL
#endif

// Whether this file can hold kernels.
#if defined(__CUDACC__) || defined(CUGUARD_EMULATOR)
#define CUGUARD_KERNELS 1
#else
#define CUGUARD_KERNELS 0
#endif

// Statements for one side only. nvcc compiles a function once for each side; the emulator decides as it runs.
#if defined(CUGUARD_EMULATOR)
#define CUGUARD_ON_HOST(...)                       \
  if (!::cuguard::detail::emulator::in_kernel()) { \
    __VA_ARGS__                                    \
  }
#define CUGUARD_ON_DEVICE(...)                    \
  if (::cuguard::detail::emulator::in_kernel()) { \
    __VA_ARGS__                                   \
  }
#elif defined(__CUDA_ARCH__)
#define CUGUARD_ON_HOST(...)
#define CUGUARD_ON_DEVICE(...) \
  { __VA_ARGS__ }
#else
#define CUGUARD_ON_HOST(...) \
  { __VA_ARGS__ }
#define CUGUARD_ON_DEVICE(...)
#endif
