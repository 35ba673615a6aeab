// Included ahead of every emulated .cu file, as nvcc includes its own headers. Keep it light.
#pragma once

// Some compilers define this unasked. It turns `memcpy` into a built-in, whose accesses would go unchecked.
#undef _FORTIFY_SOURCE

// The toolkit's headers leave these qualifiers alone when they are already defined.
#define __grid_constant__
#define __maxnreg__(...)

// The rewriter looks for these markers. Tools that read a file without it get plain C++ for them.
#ifdef CUGUARD_REWRITING
#define __constant__ __attribute__((__cuguard_device__))
#define __device__ __attribute__((__cuguard_device__))
#define __global__ __cuguard_global__
#define __host__ __cuguard_host__
#define __launch_bounds__(...) __cuguard_launch_bounds__(__VA_ARGS__)
#define __managed__ __attribute__((__cuguard_managed__))
#define __shared__ __cuguard_shared__
#else
#define __constant__
#define __device__
#define __global__
#define __host__
#define __launch_bounds__(...)
#define __managed__
#define __shared__ static
#endif

#include <cuda_runtime.h>

#include <cuguard/detail/toolkit.hpp>
#include <cuguard/emulator/address_spaces.hpp>
#include <cuguard/emulator/atomics.hpp>
#include <cuguard/emulator/bits.hpp>
#include <cuguard/emulator/c_library.hpp>
#include <cuguard/emulator/cache_hints.hpp>
#include <cuguard/emulator/device_runtime.hpp>
#include <cuguard/emulator/math.hpp>
#include <cuguard/emulator/named_arrays.hpp>
#include <cuguard/emulator/ordered_atomics.hpp>
#include <cuguard/emulator/progress.hpp>
#include <cuguard/emulator/rewritten.hpp>
#include <cuguard/emulator/rounding.hpp>
#include <cuguard/emulator/simd.hpp>
#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/thread.hpp>
#include <cuguard/emulator/trap.hpp>
#include <cuguard/emulator/typed_calls.hpp>
#include <cuguard/emulator/variables.hpp>
#include <cuguard/emulator/warp.hpp>

// Empty, since libstdc++ writes __attribute__((__noinline__)), in which an attribute cannot nest.
#undef __noinline__
#define __noinline__

inline constexpr int warpSize = 32;

// A link without the emulator fails, and the linker's message then says what to do.
extern "C" const char link_with_cuguard_nvcc_in_place_of_cudart;
namespace cuguard::detail::emulator {
[[gnu::used]] inline const char* const needs_emulator = &link_with_cuguard_nvcc_in_place_of_cudart;
}

#ifndef __clang__
#define __builtin_assume(condition) static_cast<void>(0)
#endif

// Tells the headers in toolkit/ that this is a .cu file.
#define CUGUARD_KERNEL_LANGUAGE

// From here on the file is compiled as in nvcc's device pass, since sources keep their kernels behind these
// macros. There is no second pass, so host code takes the `__CUDA_ARCH__` branches too.
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
// nvcc wraps a device lambda in a type of its own, which these tell apart. Here every lambda is a plain one.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#ifndef CUGUARD_EMULATOR_ARCH
#define __CUDA_ARCH__ 900
#elif CUGUARD_EMULATOR_ARCH != 0
#define __CUDA_ARCH__ CUGUARD_EMULATOR_ARCH
#endif
