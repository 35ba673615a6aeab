// Launches, their limits and errors, and what a device says about itself.
#include <cuda_profiler_api.h>

#include <cstdlib>

#include "support.cuh"

namespace {

using conformance::device_array;

__global__ void store(int* out, int value) { *out = value; }
__global__ void needs_much_shared_memory() {}
__global__ void trap() { __trap(); }

TEST(Launches, AShapeBeyondTheLimitsIsAnInvalidValue) {
  store<<<0, 1>>>(nullptr, 0);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidValue);
  store<<<1, 1025>>>(nullptr, 0);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidValue);
  store<<<dim3(1, 65536), 1>>>(nullptr, 0);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidValue);
  store<<<1, 1, 49 * 1024>>>(nullptr, 0);
  EXPECT_STATUS(cudaGetLastError(), cudaErrorInvalidValue);
}

TEST(Launches, MoreSharedMemoryCanBeAskedFor) {
  constexpr int bytes = 60 * 1024;
  cudaFuncAttributes attributes{};
  EXPECT_SUCCESS(
      cudaFuncSetAttribute(needs_much_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  EXPECT_SUCCESS(cudaFuncSetCacheConfig(needs_much_shared_memory, cudaFuncCachePreferShared));
  EXPECT_SUCCESS(cudaFuncGetAttributes(&attributes, needs_much_shared_memory));
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, bytes);
  needs_much_shared_memory<<<1, 1, bytes>>>();
  EXPECT_SUCCESS(cudaGetLastError());
  EXPECT_SUCCESS(cudaDeviceSynchronize());
}

TEST(Launches, TheExtendedCallTakesArgumentsAndAPriority) {
  const device_array<int> out(1);
  cudaLaunchAttribute priority{};
  priority.id = cudaLaunchAttributePriority;
  cudaLaunchConfig_t config{};
  config.gridDim = config.blockDim = dim3(1);
  config.attrs = &priority;
  config.numAttrs = 1;
  EXPECT_SUCCESS(cudaLaunchKernelEx(&config, store, out.data(), 7));
  EXPECT_EQ(out.read()[0], 7);
}

TEST(Launches, ASmallKernelFillsAMultiprocessor) {
  int threads = 0, blocks = 0, grid = 0, block = 0;
  EXPECT_SUCCESS(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  EXPECT_SUCCESS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 256, 0));
  EXPECT_EQ(blocks * 256, threads);
  EXPECT_SUCCESS(cudaOccupancyMaxPotentialBlockSize(&grid, &block, store));
  EXPECT_GT(grid, 0);
  EXPECT_EQ(threads % block, 0);
}

TEST(Errors, TheLastOneStaysUntilItIsTaken) {
  EXPECT_EQ(cudaSetDevice(1000), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_STREQ(cudaGetErrorString(cudaErrorInvalidDevice), "invalid device ordinal");
}

void trap_and_exit() {
  void* memory = nullptr;
  trap<<<1, 1>>>();
  const cudaError_t first = cudaDeviceSynchronize();
  cudaGetLastError();
  std::_Exit(first == cudaErrorLaunchFailure && cudaMalloc(&memory, 4) == first ? 0 : 1);
}

TEST(Errors, ATrapLasts) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(trap_and_exit(), testing::ExitedWithCode(0), "");
}

TEST(DeviceSettings, ALimitIsKept) {
  std::size_t before = 0, after = 0;
  EXPECT_SUCCESS(cudaDeviceGetLimit(&before, cudaLimitStackSize));
  EXPECT_SUCCESS(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  EXPECT_SUCCESS(cudaDeviceGetLimit(&after, cudaLimitStackSize));
  EXPECT_EQ(after, 2048U);
  EXPECT_SUCCESS(cudaDeviceSetLimit(cudaLimitStackSize, before));
}

TEST(DeviceSettings, PropertiesVersionsAndTheProfilerAnswer) {
  cudaDeviceProp properties{};
  int version = 0;
  EXPECT_SUCCESS(cudaGetDeviceProperties(&properties, 0));
  EXPECT_EQ(properties.warpSize, 32);
  EXPECT_EQ(properties.maxThreadsPerBlock, 1024);
  EXPECT_EQ(properties.sharedMemPerBlock, 48U * 1024);
  EXPECT_SUCCESS(cudaRuntimeGetVersion(&version));
  EXPECT_EQ(version, CUDART_VERSION);
  EXPECT_SUCCESS(cudaProfilerStart());
  EXPECT_SUCCESS(cudaProfilerStop());
}

}  // namespace
