// Included ahead of every emulated .cu file, as nvcc includes its own headers. Keep it light.
#pragma once

// The toolkit's headers leave these qualifiers alone when they are already defined.
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)

// The rewriter looks for the two markers. Tools that read a file without it get plain C++ for them.
#ifdef CUGUARD_REWRITING
#define __global__ __cuguard_global__
#define __shared__ __cuguard_shared__
#else
#define __global__
#define __shared__ static
#endif

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuguard/emulator/atomics.hpp>
#include <cuguard/emulator/math.hpp>
#include <cuguard/emulator/rewritten.hpp>
#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/thread.hpp>

// Empty, since libstdc++ writes __attribute__((__noinline__)), in which an attribute cannot nest.
#undef __noinline__
#define __noinline__

inline constexpr int warpSize = 32;

namespace cuguard::detail::emulator {

/// Ends the running kernel with an error that lasts until the process ends.
[[noreturn]] void abort_kernel(cudaError_t status) noexcept;

}  // namespace cuguard::detail::emulator

[[noreturn]] inline void __trap() noexcept {
  cuguard::detail::emulator::abort_kernel(cudaErrorLaunchFailure);
}

// The toolkit declares this overload for nvcc only.
template <class... P>
cudaError_t cudaFuncSetAttribute(void (*kernel)(P...), cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}
