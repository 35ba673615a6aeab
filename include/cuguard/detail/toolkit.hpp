// What differs between the versions of CUDA. No other file tests the version.
#pragma once

#include <cuda_runtime_api.h>

#if CUDART_VERSION < 12000
#error "cuguard: needs CUDA 12.0 or later"
#endif

// 12.2: half types do arithmetic on the host, pools have a largest size, and `cudaGraphAddNode` takes any
// node.
#define CUGUARD_CUDA_12_2 (CUDART_VERSION >= 12020)
// 12.3: `cudaFuncGetName`, and graphs have conditional nodes and edges with data.
#define CUGUARD_CUDA_12_3 (CUDART_VERSION >= 12030)
// 12.6: libcu++ has the `span`, `mdspan` and `stream_ref` that <cuguard/cccl.hpp> needs.
#define CUGUARD_CUDA_12_6 (CUDART_VERSION >= 12060)
// 12.8: `cudaStreamGetDevice`.
#define CUGUARD_CUDA_12_8 (CUDART_VERSION >= 12080)
// 12.9: Thrust and CUB are written as the emulator expects.
#define CUGUARD_CUDA_12_9 (CUDART_VERSION >= 12090)
// 13.0: calls take a location in place of a device, and edge data. The driver's functions are found by
// version.
#define CUGUARD_CUDA_13 (CUDART_VERSION >= 13000)

// The emulator knows a kernel's name whatever the version of the headers.
#if !CUGUARD_CUDA_12_3
extern "C" cudaError_t cudaFuncGetName(const char** name, const void* func);
#endif
