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

// glibc has declared these as host functions.
#define __cosf emulated_cosf
#define __exp10f emulated_exp10f
#define __expf emulated_expf
#define __log10f emulated_log10f
#define __log2f emulated_log2f
#define __logf emulated_logf
#define __powf emulated_powf
#define __sincosf emulated_sincosf
#define __sinf emulated_sinf
#define __tanf emulated_tanf
#define __tanhf emulated_tanhf

// `host` means nothing on a __device__ variable.
#pragma clang diagnostic ignored "-Wignored-attributes"

#pragma clang force_cuda_host_device begin
#include <cuguard/emulator/prelude.hpp>

#include <cooperative_groups.h>
#pragma clang force_cuda_host_device end

// Thrust and libcu++ must find a host compiler.
#undef __CUDA__

#undef __global__
#undef __device__
#undef __shared__
#define __global__ __attribute__((global))
#define __device__ __attribute__((host, device))
#define __shared__ __attribute__((shared))

extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
