// The threads of a block share this generator's state, so it needs the barriers of its device branches.
#pragma once
#pragma GCC system_header

#ifdef CUGUARD_KERNEL_LANGUAGE
#include <curand.h>

#include <nv/target>

#pragma push_macro("NV_IF_TARGET")
#pragma push_macro("__CUDA_ARCH__")
#undef NV_IF_TARGET
#undef __CUDA_ARCH__
#define NV_IF_TARGET(is_device, ...) __VA_ARGS__
// Otherwise the header declares a `threadIdx` of its own.
#define __CUDA_ARCH__ 900
#include_next <curand_mtgp32_kernel.h>
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("NV_IF_TARGET")
#else
#include_next <curand_mtgp32_kernel.h>
#endif
