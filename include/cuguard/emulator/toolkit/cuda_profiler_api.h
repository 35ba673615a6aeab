// The toolkit's header is a package of its own, which not every installation has.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cuda_profiler_api.h>)
#include_next <cuda_profiler_api.h>
#else
#include <driver_types.h>

extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
#endif
