#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <climits>

#include "device_test.cuh"

namespace {

using conformance::device_array;
using conformance::in;

__device__ __half h(float x) { return __float2half(in(x)); }
__device__ __nv_bfloat16 b(float x) { return __float2bfloat16(in(x)); }
__device__ float f(__half x) { return __half2float(x); }
__device__ float f(__nv_bfloat16 x) { return __bfloat162float(x); }

DEVICE_TEST(Half, ConvertsWithRoundingAndSaturation) {
  SAME(f(h(65520.0F)), INFINITY);
  SAME(f(__float2half_rz(in(1e9F))), 65504.0F);
  SAME(__half2int_rn(h(2.5F)), 2);
  SAME(__half2int_rd(h(-2.5F)), -3);
  SAME(__half2uint_ru(h(-2.5F)), 0U);
  SAME(__half2short_rn(h(60000.0F)), short{SHRT_MAX});
  SAME(__half2int_rn(h(NAN)), 0);
  SAME(__bfloat162int_ru(b(2.5F)), 3);
  SAME(f(__int2bfloat16_ru(in(257))), 258.0F);
  SAME(f(__int2bfloat16_rz(in(-259))), -258.0F);
}

DEVICE_TEST(Half, MultiplyAddRoundsOnce) {
  // 3 * 683 lies halfway between two halves, so that the tiny addend decides.
  SAME(f(__hfma(h(3), h(683), h(0x1p-24F))), 2050.0F);
  SAME(f(__hfma(h(3), h(683), h(0))), 2048.0F);
  SAME(f(__hfma_sat(h(3), h(3), h(1))), 1.0F);
  SAME(f(__hfma_sat(h(NAN), h(3), h(1))), 0.0F);
  SAME(f(__hfma_relu(h(-3), h(3), h(1))), 0.0F);
  SAME(f(__hfma2(__half2(h(2), h(3)), __half2(h(4), h(5)), __half2(h(1), h(1))).y), 16.0F);
  SAME(f(__hcmadd(__half2(h(1), h(2)), __half2(h(3), h(4)), __half2(h(1), h(1))).x), -4.0F);
}

DEVICE_TEST(Half, HasArithmeticAndMath) {
  SAME(f(h(1.5F) * h(2) + h(1)), 4.0F);
  SAME(f(b(1.5F) * b(2) + b(1)), 4.0F);
  SAME(f(__hmul2(__half2(h(2), h(3)), __half2(h(4), h(5))).y), 15.0F);
  SAME(f(__hmax(h(NAN), h(1))), 1.0F);
  SAME(f(hrint(h(2.5F))), 2.0F);
  SAME(f(hfloor(b(-0.5F))), -1.0F);
  SAME(f(hsqrt(h(-1))), NAN);
  SAME(f(hlog(h(0))), -INFINITY);
  CLOSE(f(hexp(h(1))), M_E, 1e-3);
  CLOSE(f(hrsqrt(b(4))), 0.5, 1e-2);
  CLOSE(f(h2rcp(__half2(h(2), h(4))).y), 0.25, 1e-3);
}

// The lint reads this file as Clang's CUDA, which lacks this.
#ifdef __NVCC__
DEVICE_TEST(Half, APairIsAssignedFromBraces) {
  const __half2 fresh = {};
  __half2 halves(h(1), h(2));
  __nv_bfloat162 bfloats(b(1), b(2));
  halves = {};
  bfloats = {};
  SAME(f(fresh.x) + f(halves.x) + f(halves.y) + f(bfloats.x) + f(bfloats.y), 0.0F);
  halves = {h(3), h(4)};
  SAME(f(halves.y), 4.0F);
}
#endif

template <class T>
__global__ void count_threads(T* counts, const T* step) {
  atomicAdd(counts + 1, __ldg(step));
  if (threadIdx.x == 0) __stcs(counts + 2, __ldca(step));
  if (threadIdx.x == 1) __stcg(counts + 3, __ldlu(step));
}

template <class T>
void expect_to_count_threads() {
  const device_array<T> counts(std::vector<T>(4, T(0.0F)));
  const device_array<T> step(std::vector<T>(1, T(2.0F)));
  count_threads<<<1, 100>>>(counts.data(), step.data());
  const std::vector<T> result = counts.read();
  EXPECT_EQ(std::vector<float>(result.begin(), result.end()), (std::vector<float>{0, 200, 2, 2}));
}

TEST(Half, AddsAtomicallyAndLeavesItsNeighbours) {
  expect_to_count_threads<__half>();
  expect_to_count_threads<__nv_bfloat16>();
}

__global__ void sum_lanes(__half2* sums, float* neighbours) {
  const auto lane = static_cast<float>(threadIdx.x);
  __half2 sum(h(lane), h(1));
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x < 2) atomicAdd(sums, sum);
  neighbours[threadIdx.x] = f(__shfl_down_sync(~0U, b(lane), 1)) + f(__shfl_sync(~0U, h(lane), 3));
}

TEST(Half, Shuffles) {
  const device_array<__half2> sums(std::vector<__half2>(1, __floats2half2_rn(0, 0)));
  const device_array<float> neighbours(32);
  sum_lanes<<<1, 32>>>(sums.data(), neighbours.data());
  EXPECT_EQ(__low2float(sums.read()[0]), 992);
  EXPECT_EQ(__high2float(sums.read()[0]), 64);
  EXPECT_EQ(neighbours.read()[5], 9);
}

}  // namespace
