// Every header of CUB includes this one, so what its kernels need of nvcc is added here.
#pragma once
#pragma GCC system_header

#include <cuguard/detail/toolkit.hpp>

#if defined(CUGUARD_KERNEL_LANGUAGE) && !CUGUARD_CUDA_12_9
#error "cuguard: the emulator runs Thrust and CUB with the headers of CUDA 12.9 or later"
#endif

// The emulated device's, whatever `CUGUARD_EMULATOR_ARCH` says: CUB's host code and kernels must agree on it.
#define CUB_PTX_ARCH 900

// The stand-in for NVTX has too little for CUB's own ranges.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#include_next <cub/config.cuh>

#ifdef CUGUARD_KERNEL_LANGUAGE
#include <cuguard/emulator/ptx.hpp>
#endif
