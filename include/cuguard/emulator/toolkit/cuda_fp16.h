// The toolkit's header, and in a .cu file also what it keeps for nvcc.
#pragma once
#pragma GCC system_header

// clang-format off
#include <cuguard/emulator/hide_nvcc.hpp>
#include_next <cuda_fp16.h>
#include <cuguard/emulator/restore_nvcc.hpp>
// clang-format on

#ifdef CUGUARD_KERNEL_LANGUAGE
#include <cuguard/emulator/half_precision.hpp>

CUGUARD_HALF_PRECISION(__half, __half2, half)
#endif
