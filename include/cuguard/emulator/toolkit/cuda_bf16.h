// The toolkit's header, and in a .cu file also what it keeps for nvcc.
#pragma once
#pragma GCC system_header

#include <cuda_fp16.h>

// clang-format off
#include <cuguard/emulator/hide_nvcc.hpp>
#define __nv_bfloat162(...) CUGUARD_LIST_ASSIGNMENTS_IF_EMPTY(__VA_ARGS__) __nv_bfloat162(__VA_ARGS__)
#include_next <cuda_bf16.h>
#undef __nv_bfloat162
#include <cuguard/emulator/restore_nvcc.hpp>
// clang-format on

#if defined(CUGUARD_KERNEL_LANGUAGE) && CUGUARD_CUDA_12_2
CUGUARD_HALF_PRECISION(__nv_bfloat16, __nv_bfloat162, bfloat16)

// Rounding twice in one direction is the same as rounding once.
#define CUGUARD_TO_BFLOAT16_IN(mode, word, Integer, to_float)           \
  inline __nv_bfloat16 __##word##2bfloat16_##mode(Integer x) noexcept { \
    return __float2bfloat16_##mode(to_float##_##mode(x));               \
  }
#define CUGUARD_TO_BFLOAT16(...)          \
  CUGUARD_TO_BFLOAT16_IN(rz, __VA_ARGS__) \
  CUGUARD_TO_BFLOAT16_IN(ru, __VA_ARGS__) \
  CUGUARD_TO_BFLOAT16_IN(rd, __VA_ARGS__)

CUGUARD_TO_BFLOAT16(short, short, __int2float)
CUGUARD_TO_BFLOAT16(ushort, unsigned short, __uint2float)
CUGUARD_TO_BFLOAT16(int, int, __int2float)
CUGUARD_TO_BFLOAT16(uint, unsigned, __uint2float)
CUGUARD_TO_BFLOAT16(ll, long long, __ll2float)
CUGUARD_TO_BFLOAT16(ull, unsigned long long, __ull2float)

#undef CUGUARD_TO_BFLOAT16
#undef CUGUARD_TO_BFLOAT16_IN
#endif
