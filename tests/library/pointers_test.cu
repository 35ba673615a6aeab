// The forms that let pointer-style kernels move over with a change of types.
#if defined(__clang_analyzer__) && !defined(CUGUARD_EMULATOR)
__device__ void __stcs(float*, float);  // The linter's own CUDA headers lack it.
#endif

#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <cuda_fp16.h>

namespace {

using namespace cuguard;

#if !CUGUARD_CHECKS
static_assert(std::is_same_v<restrict_ptr<int>, int* __restrict__>);
#endif
static_assert(!std::is_convertible_v<device_span<int>, restrict_ptr<int>>);

__device__ float sum_of_four(restrict_ptr<const float> first) {
  const float4 v = __ldg(as<float4>(first));
  return v.x + v.y + v.z + v.w;
}

__global__ void row_sums(restrict_ptr<float> out, restrict_ptr<const float> in,
                         restrict_ptr<const float> bias) {
  in += threadIdx.x * 4;
  __stcs(out + threadIdx.x, sum_of_four(in) + (bias != nullptr ? *raw(bias) : 0.0F));
}

TEST(Pointers, RestrictParametersAreFilledByLaunchOrRestricted) {
  const auto in = to_device(std::vector<float>{1, 2, 3, 4, 10, 20, 30, 40});
  device_buffer<float> out(2);
  launch(row_sums, {1, 2}, out, in.cspan(), nullptr);
  EXPECT_EQ(to_vector(out), (std::vector<float>{10, 100}));
  row_sums<<<1, 2>>>(restricted(out), restricted(in), restricted(in + 1));
  EXPECT_EQ(to_vector(out), (std::vector<float>{12, 102}));
  launch(row_sums, {1, 1}, restricted(out), in + 4, NULL);
  EXPECT_EQ(load(out), 100.0F);
}

constexpr int tally_line = __LINE__ + 2;
__global__ void tally(device_ptr<int> counters, device_span<unsigned> last, device_ptr<__half2> halves) {
  atomicAdd(counters, 1);
  atomicMax(counters + 1, static_cast<int>(threadIdx.x));
  atomicCAS(counters + 2, 0, 7);
  atomicInc(last, 1000U);
  atomicAdd(halves, __floats2half2_rn(1, 2));
}

TEST(Pointers, AtomicsTakeThem) {
  auto counters = to_device(std::vector{0, 0, 0});
  auto last = to_device(std::vector{0U});
  auto halves = to_device(std::vector{__floats2half2_rn(0, 0)});
  launch(tally, {1, 40}, counters, last, halves);
  EXPECT_EQ(to_vector(counters), (std::vector{40, 39, 7}));
  EXPECT_EQ(load(last), 40U);
  EXPECT_EQ(__high2float(load(halves)), 80.0F);

  if (CUGUARD_CHECKS) {
    launch(tally, {1, 1}, counters.end(), last, halves);
    EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 3", support::entry("at", tally_line));
  }
}

TEST(Pointers, BorrowedMemoryHasANameAndBounds) {
  float* memory = nullptr;
  throw_on_error(cudaMalloc(&memory, 16 * sizeof(float)));
  const int line = __LINE__;
  const auto tensor = borrow("tensor", memory, 8);
  fill(tensor, 2.0F);
  EXPECT_EQ(load(tensor, 7), 2.0F);
  EXPECT_EQ(raw(tensor), memory);
  if (CUGUARD_CHECKS) {
    launch(support::write_at<float>, {1, 1}, tensor, 8);
    EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 8 of \"tensor\"",
                  support::entry("borrowed", line + 1));
  }
  EXPECT_REFUSED(borrow("tensor", memory, 1ULL << 40), out_of_bounds, "ends outside any allocation");
  EXPECT_FALSE(borrow<float>("optional", nullptr, 8));
  throw_on_error(cudaFree(memory));
}

TEST(Pointers, HostMemoryCannotBeBorrowed) {
  int can = 0;
  throw_on_error(cudaDeviceGetAttribute(&can, cudaDevAttrPageableMemoryAccess, 0));
  if (can != 0) GTEST_SKIP() << "on this machine it can";
  std::vector<int> host(4);
  EXPECT_REFUSED(borrow("cpu tensor", host.data(), 4), wrong_memory_space, "\"cpu tensor\"",
                 "is host memory");
}

}  // namespace
