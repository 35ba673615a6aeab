// Lets clang-tidy read an emulated .cu file as it is written. Clang parses <<<>>> only as CUDA, and then
// wants kernels to be marked and all that they call to be device functions.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <new>

// Keeps out Clang's own device versions of these two.
#define __CLANG_CUDA_WRAPPERS_NEW
#define __syncthreads emulated_syncthreads

// `host` means nothing on a __device__ variable.
#pragma clang diagnostic ignored "-Wignored-attributes"

#pragma clang force_cuda_host_device begin
#include <cuguard/emulator/prelude.hpp>
#pragma clang force_cuda_host_device end

#undef __global__
#undef __device__
#undef __shared__
#define __global__ __attribute__((global))
#define __device__ __attribute__((host, device))
#define __shared__ __attribute__((shared))

extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
