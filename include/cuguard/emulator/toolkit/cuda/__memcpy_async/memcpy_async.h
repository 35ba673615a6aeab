// The toolkit's header, which hides from other compilers than nvcc functions that work with any.
#pragma once
#pragma GCC system_header

#include <cuda/__barrier/aligned_size.h>
#include <cuda/__barrier/barrier_thread_scope.h>
#include <cuda/__memcpy_async/memcpy_async_barrier.h>

#pragma push_macro("_CCCL_HAS_CUDA_COMPILER")
#undef _CCCL_HAS_CUDA_COMPILER
#if CCCL_MAJOR_VERSION >= 3
#define _CCCL_HAS_CUDA_COMPILER() 1
#else
#define _CCCL_HAS_CUDA_COMPILER 1
#endif

#include_next <cuda/__memcpy_async/memcpy_async.h>

#pragma pop_macro("_CCCL_HAS_CUDA_COMPILER")
