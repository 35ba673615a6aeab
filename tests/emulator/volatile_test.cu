// Code that counts on `volatile` to keep a warp in step, or to see another thread's flag.
#include "device_ints.hpp"

namespace {

// Each lane leaves a loop after another number of turns, and all then store in step.
__global__ void rotate_after_a_loop(int* out) {
  __shared__ volatile int v[32];
  const unsigned t = threadIdx.x;
  int turns = 0;
  v[t] = static_cast<int>(t);
  for (int round = 0; round < 8; ++round) {
    unsigned left = t * 7;
    while (left-- != 0) ++turns;
    v[t] = v[(t + 1) % 32];
  }
  out[t] = v[t] + turns * 100;
}

TEST(Volatile, ALoopDoesNotPutAWarpOutOfStep) {
  const device_ints out(32);
  rotate_after_a_loop<<<1, 32>>>(out);
  ints expected(32);
  for (unsigned t = 0; t < 32; ++t) expected[t] = static_cast<int>((t + 8) % 32 + t * 7 * 8 * 100);
  EXPECT_EQ(out.read(), expected);
}

// The last store of the loop is followed by a barrier only in its last turn.
__global__ void rotate_beside_barriers(int* out) {
  __shared__ volatile int v[32];
  const unsigned t = threadIdx.x;
  __syncthreads();
  v[t] = static_cast<int>(threadIdx.x);
  const int next = v[(t + 1) % 32];
  __syncthreads();
  v[t] = v[(t + 1) % 32];
  for (int round = 0; round < 2; ++round) {
    v[t] = v[(t + 1) % 32];
  }
  __syncthreads();
  if (t < 32) v[t] = v[(t + 1) % 32];
  __syncthreads();
  out[t] = v[t] * 100 + next;
}

TEST(Volatile, ABarrierKeepsStepOnlyOnItsOwnSideOfAStore) {
  const device_ints out(32);
  rotate_beside_barriers<<<1, 32>>>(out);
  ints expected(32);
  for (unsigned t = 0; t < 32; ++t) expected[t] = static_cast<int>((t + 4) % 32 * 100 + (t + 1) % 32);
  EXPECT_EQ(out.read(), expected);
}

// Only the access hooks see the rest.
#if CUGUARD_WATCHED
struct partial_sums {
  volatile int* values;
};
using shared_int = volatile int;

__device__ void add_at(shared_int* own, unsigned distance) { *own = *own + own[distance]; }

__global__ void reduce_through_a_member(int* out) {
  __shared__ int values[64];
  const partial_sums sums{values};
  const unsigned t = threadIdx.x;
  values[t] = static_cast<int>(t);
  __syncthreads();
  if (t >= 32) return;
  sums.values[t] += sums.values[t + 32];
  sums.values[t] += sums.values[t + 16];
  for (unsigned distance = 8; distance > 0; distance /= 2) {
    if (t < distance) add_at(sums.values + t, distance);
  }
  if (t == 0) *out = values[0];
}

TEST(Volatile, AWarpKeepsStepThroughMembersTypedefsAndPointers) {
  const device_ints sum(1);
  reduce_through_a_member<<<1, 64>>>(sum);
  EXPECT_EQ(sum.read(), ints{63 * 64 / 2});
}

__global__ void wait_in_for_loop(shared_int* flag) {
  if (blockIdx.x == 1) *flag = 1;
  for (int seen = 0; seen < 1; seen = *flag) continue;
}

TEST(Volatile, ASpinInACountedLoopLetsOthersRun) {
  const device_ints flag(1);
  wait_in_for_loop<<<2, 1>>>(flag);
  EXPECT_EQ(flag.read(), ints{1});
}

TEST(Volatile, AnEndlessSpinInACountedLoopIsReportedWithItsLine) {
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  const auto run = [] {
    setenv("CUGUARD_EMULATOR_SPIN_SECONDS", "0.1", 1);
    wait_in_for_loop<<<1, 1>>>(device_ints(1));
    _Exit(cudaDeviceSynchronize() == cudaErrorLaunchTimeout ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "endless spin.*volatile_test.cu:[0-9]+, spinning");
}
#endif

}  // namespace
