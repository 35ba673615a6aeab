// The parts of the kernel language that end a kernel, and sources that ask which compiler they have.
#undef NDEBUG
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP

#include <cuda_fp8.h>
#include <device_launch_parameters.h>
#include <gtest/gtest.h>
#include <thrust/reduce.h>

#include <cassert>
#include <cstdio>
#include <cuda/std/span>

#ifndef __CUDACC__
#error "NVIDIA's headers left the prelude's macros undefined"
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
#endif

#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double*, double) { return 0; }
#endif

namespace {

template <class T, class... P, class... A>
T result_of(void (*kernel)(T*, P...), A... arguments) {
  T* result = nullptr;
  cudaMalloc(&result, sizeof(T));
  cudaMemset(result, 0, sizeof(T));
  kernel<<<1, 4>>>(result, arguments...);
  T value{};
  EXPECT_EQ(cudaMemcpy(&value, result, sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
  cudaFree(result);
  return value;
}

__global__ void add_on_recent_cards(double* sum) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(cuda::std::span<double>(sum, 1).data(), 1.5);
#endif
}

TEST(Language, CompilesTheDeviceSideOfArchitectureTests) { EXPECT_EQ(result_of(add_on_recent_cards), 6); }

TEST(Language, LeavesThrustOnTheHost) {
  const int values[] = {1, 2, 3};
  EXPECT_EQ(thrust::reduce(values, values + 3), 6);
}

__global__ void add_vectors(float4* sum) { atomicAdd(sum, make_float4(1, 2, 3, 4)); }

__global__ void swap_wide(ulonglong2* cell) {
  atomicCAS(cell, make_ulonglong2(0, threadIdx.x), make_ulonglong2(0, threadIdx.x + 1));
  __syncthreads();
  if (threadIdx.x == 0) cell->x = atomicExch(cell, make_ulonglong2(0, 9)).y > 0;
}

TEST(Language, HasTheWideAtomicsOfRecentCards) {
  EXPECT_EQ(result_of(add_vectors).w, 16);
  EXPECT_EQ(result_of(swap_wide).x, 1U);
  EXPECT_EQ(result_of(swap_wide).y, 9U);
}

TEST(Language, PrintfOnTheHostCountsCharacters) { EXPECT_EQ(std::printf("%d\n", 1234), 5); }

__global__ void reject_thread_two(char*) { assert(threadIdx.x != 2); }
__global__ void trap(char*) { __trap(); }
__global__ void add_misaligned(char* bytes) { atomicAdd(reinterpret_cast<int*>(bytes + 2), 1); }
__global__ void load_misaligned(char* bytes) { bytes[0] = __ldg(reinterpret_cast<float4*>(bytes + 4)).x > 0; }

[[noreturn]] void exit_with_0_if_sticky(void (*kernel)(char*), cudaError_t expected) {
  char* bytes = nullptr;
  cudaMalloc(&bytes, 64);
  kernel<<<1, 4>>>(bytes);
  _Exit(cudaDeviceSynchronize() == expected && cudaMalloc(&bytes, 64) == expected ? 0 : 1);
}

TEST(LanguageDeathTest, AssertInAKernelNamesTheThread) {
  EXPECT_EXIT(exit_with_0_if_sticky(reject_thread_two, cudaErrorAssert), testing::ExitedWithCode(0),
              R"(language_test.cu:[0-9]+: .*reject_thread_two.*: block: \[0,0,0\], thread: \[2,0,0\] )"
              "Assertion `threadIdx.x != 2` failed");
}

TEST(LanguageDeathTest, AssertOnTheHostAborts) {
  const int two = 2;
  EXPECT_EXIT(assert(two == 3), testing::KilledBySignal(SIGABRT), "Assertion `two == 3' failed");
}

TEST(LanguageDeathTest, TrapsAndMisalignedAccessesAreSticky) {
  const testing::ExitedWithCode passed(0);
  EXPECT_EXIT(exit_with_0_if_sticky(trap, cudaErrorLaunchFailure), passed, "");
  EXPECT_EXIT(exit_with_0_if_sticky(add_misaligned, cudaErrorMisalignedAddress), passed, "");
  EXPECT_EXIT(exit_with_0_if_sticky(load_misaligned, cudaErrorMisalignedAddress), passed, "");
}

}  // namespace
