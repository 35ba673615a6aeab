// Arithmetic on the parts of a word, atomics with a memory order, address spaces and copies into shared
// memory.
#include <cuda_pipeline_primitives.h>

#include "device_test.cuh"

namespace {

using conformance::device_array;
using conformance::in;

DEVICE_TEST(Simd, WrapsOrSaturatesEachElement) {
  const unsigned x = in(0x7f80ff01U);
  const unsigned y = in(0x01ff0203U);
  SAME(__vadd4(x, y), 0x807f0104U);
  SAME(__vaddss4(x, y), 0x7f800104U);
  SAME(__vaddus4(x, y), 0x80ffff04U);
  SAME(__vsub4(x, y), 0x7e81fdfeU);
  SAME(__vsubus4(x, y), 0x7e00fd00U);
  SAME(__vadd2(x, y), 0x817f0104U);
  SAME(__vaddss2(x, y), 0x7fff0104U);
  SAME(__vsubss2(in(0x80000005U), in(0x00010007U)), 0x8000fffeU);
  SAME(__vneg4(x), 0x818001ffU);
  SAME(__vnegss4(x), 0x817f01ffU);
  SAME(__vabs2(in(0xfffe0003U)), 0x00020003U);
  SAME(__vabsss4(x), 0x7f7f0101U);
}

DEVICE_TEST(Simd, ComparesWithOrWithoutSign) {
  const unsigned x = in(0x7f80ff01U);
  const unsigned y = in(0x01ff0201U);
  SAME(__vmaxs4(x, y), 0x7fff0201U);
  SAME(__vmaxu4(x, y), 0x7fffff01U);
  SAME(__vmins2(x, y), 0x01ffff01U);
  SAME(__vcmpeq4(x, y), 0x000000ffU);
  SAME(__vcmpgts4(x, y), 0xff000000U);
  SAME(__vcmpgeu4(x, y), 0xff00ffffU);
  SAME(__vcmpltu2(y, x), 0xffffffffU);
  SAME(__vsetne2(x, x), 0U);
  SAME(__vabsdiffu4(x, y), 0x7e7ffd00U);
  SAME(__vabsdiffs4(x, y), 0x7e7f0300U);
  SAME(__vsadu4(x, y), 0x7eU + 0x7f + 0xfd);
  SAME(__vsads2(in(0xffff0005U), in(0x00020001U)), 7U);
  SAME(__vavgu4(x, y), 0x40c08101U);
  SAME(__vhaddu4(x, y), 0x40bf8001U);
  SAME(__vavgs2(in(0xfffc0002U), in(0xfffe0004U)), 0xfffd0003U);
}

DEVICE_TEST(Dpx, PicksAddsAndClampsAtZero) {
  SAME(__vimax3_s32(in(-15), 8, 5), 8);
  SAME(__vimin3_u32(in(~0U), 8U, 5U), 5U);
  SAME(__vimax3_s32_relu(in(-15), -2, -4), 0);
  // Compared directly, an H100 gave 6 and yet found it unequal to 6.
  SAME(in(__vimin_s32_relu(in(9), 6)), 6);
  SAME(__viaddmax_s32_relu(in(-5), 6, -2), 1);
  SAME(__viaddmin_s32(in(-5), 6, -2), -2);
  SAME(__vimax3_u16x2(in(0x00050002U), 0x00070004U, 0x00020006U), 0x00070006U);
  SAME(__viaddmax_s16x2(in(0xfffe0001U), 0x00010001U, 0xfff00005U), 0xffff0005U);
  SAME(__vimin_s16x2_relu(in(0xffff0004U), 0x00030009U), 0x00000004U);
  bool high = false;
  bool low = true;
  SAME(__vibmin_u32(in(9U), 9U, &high), 9U);
  SAME(high, true);
  SAME(__vibmax_s16x2(in(0x0001ffffU), 0xffff0002U, &high, &low), 0x00010002U);
  SAME(high, true);
  SAME(low, false);
}

DEVICE_TEST(Bits, SwapsBytes) {
  SAME(__nv_bswap32(in(0x01020304U)), 0x04030201U);
  SAME(__nv_bswap64(in(0x0102ULL)), 0x0201ULL << 48);
}

__device__ int counter;

// The lint reads this file as Clang's CUDA, which lacks these.
#ifdef __NVCC__
__device__ float total;

DEVICE_TEST(OrderedAtomics, ReturnTheOldValue) {
  __nv_atomic_store_n(&counter, 5, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  SAME(__nv_atomic_fetch_add(&counter, 2, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE), 5);
  SAME(__nv_atomic_fetch_sub(&counter, 10, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK), 7);
  SAME(__nv_atomic_fetch_max(&counter, 6, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM), -3);
  __nv_atomic_xor(&counter, 3, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  SAME(__nv_atomic_exchange_n(&counter, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE), 5);
  int expected = 0;
  for (const bool succeeds : {false, true}) {
    SAME(__nv_atomic_compare_exchange_n(&counter, &expected, 9, false, __NV_ATOMIC_ACQUIRE,
                                        __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE),
         succeeds);
    SAME(expected, 1);
  }
  SAME(__nv_atomic_load_n(&counter, __NV_ATOMIC_RELAXED), 9);
  total = 1.5F;
  __nv_atomic_add(&total, 2.0F, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  SAME(total, 3.5F);
}

// The first warp waits for the second.
__global__ void hand_over(int* flag_and_values) {
  int* const flag = flag_and_values;
  if (threadIdx.x == 32) {
    flag_and_values[1] = 7;
    __nv_atomic_store_n(flag, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  } else if (threadIdx.x == 0) {
    for (const long long end = clock64() + 10'000'000'000; clock64() - end < 0;) {
      if (__nv_atomic_load_n(flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) != 0) break;
    }
    flag_and_values[2] = flag_and_values[1];
  }
}

TEST(OrderedAtomics, AReleasePublishesToAnAcquire) {
  const device_array<int> flag_and_values(3);
  hand_over<<<1, 64>>>(flag_and_values.data());
  EXPECT_EQ(flag_and_values.read(), (std::vector<int>{1, 7, 7}));
}
#endif

__device__ unsigned spaces_of(const void* address) {
  return __isGlobal(address) * 100 + __isShared(address) * 10 + __isLocal(address);
}

DEVICE_TEST(AddressSpaces, TellGlobalSharedAndLocalApart) {
  __shared__ int shared[2];
  int local[2] = {};
  SAME(spaces_of(in(log)), 100U);
  SAME(spaces_of(in(&counter)), 100U);
  SAME(spaces_of(in(shared + 1)), 10U);
  SAME(spaces_of(in(local + 1)), 1U);
}

// Each thread fetches three of four ints, and adds up what its neighbour fetched.
__global__ void sum_fetched(const int4* values, int* sums) {
  __shared__ int4 fetched[2];
  __pipeline_memcpy_async(&fetched[threadIdx.x], &values[threadIdx.x], sizeof(int4), sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  const int4 other = fetched[1 - threadIdx.x];
  sums[threadIdx.x] = other.x + other.y + other.z + other.w;
}

TEST(Pipeline, CopiesToSharedMemoryAndFillsTheRestWithZeros) {
  const device_array<int4> values(std::vector<int4>{{1, 2, 3, 4}, {10, 20, 30, 40}});
  const device_array<int> sums(2);
  sum_fetched<<<1, 2>>>(values.data(), sums.data());
  EXPECT_EQ(sums.read(), (std::vector<int>{60, 6}));
}

}  // namespace
