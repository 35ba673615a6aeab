// The functions of the runtime that only a kernel can call.
#pragma once

#include <driver_types.h>

#include <cuguard/detail/toolkit.hpp>
#include <cuguard/emulator/missing_routine.hpp>

// A card may overlap a kernel with the one before it, and need not. Here it never does, so there is nothing
// to start early and nothing to wait for.
inline void cudaTriggerProgrammaticLaunchCompletion() noexcept {}
inline void cudaGridDependencySynchronize() noexcept {}

#if CUGUARD_CUDA_12_3
[[noreturn]] inline void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned) noexcept {
  cuguard::detail::emulator::stop_at_missing_routine("CUDA runtime", "cudaGraphSetConditional");
}
#endif
