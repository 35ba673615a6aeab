// The toolkit's header, and in a .cu file also what it keeps for nvcc.
#pragma once
#pragma GCC system_header

#include <cuguard/emulator/pair_assignment.hpp>

// clang-format off
#include <cuguard/emulator/hide_nvcc.hpp>
#define __half2(...) CUGUARD_LIST_ASSIGNMENTS_IF_EMPTY(__VA_ARGS__) __half2(__VA_ARGS__)
#include_next <cuda_fp16.h>
#undef __half2
#include <cuguard/emulator/restore_nvcc.hpp>
// clang-format on

#if defined(CUGUARD_KERNEL_LANGUAGE) && CUGUARD_CUDA_12_2
#include <cuguard/emulator/half_precision.hpp>

CUGUARD_HALF_PRECISION(__half, __half2, half)
#endif
