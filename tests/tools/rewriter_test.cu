#include "emulator/device_ints.hpp"

// NOLINTBEGIN(readability-redundant-declaration): as when two headers declare it
namespace repeated {
extern __shared__ int pool[];
extern __shared__ int pool[];
}  // namespace repeated
namespace repeated {
extern __shared__ int pool[];
}
extern __shared__ int pool[];
// NOLINTEND(readability-redundant-declaration)

#ifndef __clang_analyzer__  // clang refuses these in CUDA, and nvcc does not.
template <class T>
extern __shared__ T typed_pool[];
template <int Which>
__shared__ int numbered[2];

__device__ int read_left() {
  extern __shared__ int left[2];
  return left[0];
}

__global__ void use_each_kind(int* out) {
  extern __shared__ int left[2], right[2];
  left[0] = 1;
  right[0] = 2;
  numbered<0>[0] = 3;
  numbered<1>[0] = 4;
  typed_pool<int>[0] = 5;
  for (const int value : {read_left(), right[0], numbered<0>[0], numbered<1>[0], pool[0]}) *out++ = value;
}

template <int N>
__global__ void assign(int* out) {
  *out = N;
}
template <>
void assign<0>(int* out) {
  out[threadIdx.x] = -1;
}

template <int N>
__global__ void wrapped(int* out) {
  *out = N;
}
template <int N>
void wrapped(const device_ints& out);
template <>
void wrapped<0>(const device_ints& out) {
  wrapped<7><<<1, 1>>>(static_cast<int*>(out));
}

TEST(Rewriter, ASpecialisationOfAKernelNeedsNoQualifier) {
  const device_ints out(2);
  assign<0><<<1, 2>>>(out);
  wrapped<0>(out);
  EXPECT_EQ(out.read(), (ints{7, -1}));
}

TEST(Rewriter, OnlyAnExternArrayWithoutALengthIsDynamicSharedMemory) {
  const device_ints out(5);
  use_each_kind<<<1, 1, sizeof(int)>>>(out);
  EXPECT_EQ(out.read(), (ints{1, 2, 3, 4, 5}));
}
#endif

namespace {

__device__ void wait_until(const volatile int* flag, int value) {
  while (*flag != value) {
  }
}

// Each warp but the last waits for the one after it, in a loop of another kind.
__global__ void relay(volatile int* turn) {
  if (threadIdx.x % 32 != 0) return;
  const unsigned warp = threadIdx.x / 32;
  if (warp == 0) wait_until(turn, 6);
  if (warp == 1) {
    do {
    } while (*turn != 5);
  }
  if (warp == 2) {
    for (; *turn < 4;) continue;
  }
  if (warp == 3) {
    for (int seen = *turn; seen < 3; seen = *turn) continue;
  }
  if (warp == 4) {
    while (const bool is_early = *turn < 2) static_cast<void>(is_early);
  }
  if (warp == 5) {
  again:
    if (*turn == 0) goto again;
  }
  *turn = *turn + 1;
}

TEST(Rewriter, SpinsOnVolatileMemoryMakeProgress) {
  const device_ints turn(1);
  relay<<<1, 7 * 32>>>(turn);
  EXPECT_EQ(turn.read(), ints{7});
}

__host__ __device__ constexpr int digits(int n) {
  int count = 0;
  while (n != 0) n /= 10, ++count;
  return count;
}

TEST(Rewriter, LoopsStillWorkInConstantsAndOnTheHost) {
  static_assert(digits(1234) == 4);
  const volatile int unknown = 123;
  EXPECT_EQ(digits(unknown), 3);
}

__device__ void reduce_warp(volatile int* v, unsigned t) {
  v[t] += v[t + 32];
  v[t] += v[t + 16];
  v[t] += v[t + 8];
  v[t] += v[t + 4];
  v[t] += v[t + 2];
  v[t] += v[t + 1];
}

__global__ void old_reduction(int* out) {
  __shared__ int values[64];
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
  __syncthreads();
  if (threadIdx.x < 32) reduce_warp(values, threadIdx.x);
  if (threadIdx.x == 0) *out = values[0];
}

__global__ void old_scan(int* out) {
  __shared__ volatile int v[32];
  const unsigned t = threadIdx.x;
  v[t] = 1;
  for (unsigned step = 1; step < 32; step *= 2) {
    if (t >= step) v[t] += v[t - step];
  }
  out[t] = v[t];
}

TEST(Rewriter, VolatileSharedMemoryKeepsAWarpInStep) {
  const device_ints sum(1);
  old_reduction<<<1, 64>>>(sum);
  EXPECT_EQ(sum.read(), ints{63 * 64 / 2});

  const device_ints prefixes(32);
  old_scan<<<1, 32>>>(prefixes);
  int expected = 0;
  for (const int prefix : prefixes.read()) EXPECT_EQ(prefix, ++expected);
}

__global__ void through_both_names(int* out) {
  repeated::pool[0] = 5;
  *out = pool[0];
}

TEST(Rewriter, ExternSharedMayBeDeclaredAgain) {
  const device_ints out(1);
  through_both_names<<<1, 1, sizeof(int)>>>(out);
  EXPECT_EQ(out.read(), ints{5});
}

template <int Threads>
__global__ void __launch_bounds__(2 * Threads, 1) bounded() {}
__launch_bounds__(32) __global__ void bounded_in_front() {}

TEST(Rewriter, LaunchBoundsAreEnforced) {
  bounded<32><<<1, 64>>>();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  bounded<32><<<1, dim3(13, 5)>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);

  cudaFuncAttributes attributes{};
  EXPECT_EQ(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(bounded_in_front)), cudaSuccess);
  EXPECT_EQ(attributes.maxThreadsPerBlock, 32);
}

}  // namespace
