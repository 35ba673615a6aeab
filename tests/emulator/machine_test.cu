// What depends on the environment, so that each case needs a process of its own.
#include <cstdlib>

#include "device_ints.hpp"

namespace {

__device__ int counter = 10;
__constant__ int step = 1;
__device__ const int limits[2] = {3, 4};
__device__ int (*no_handler)(int) = nullptr;

__global__ void advance() { counter += step; }
__global__ void increment(int* value) { ++*value; }
__global__ void count_calls(int* out) {
  static __device__ int calls;
  *out = ++calls + (no_handler ? limits[0] : 0);
}

int counter_on(int device) {
  int value = 0;
  cudaSetDevice(device);
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, counter, sizeof value), cudaSuccess);
  return value;
}

[[noreturn]] void run_with(const char* variable, const char* value, void (*body)()) {
  setenv(variable, value, 1);
  body();
  std::_Exit(testing::Test::HasFailure() ? 1 : 0);
}

void expect_pass_with(const char* variable, const char* value, void (*body)()) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_with(variable, value, body), testing::ExitedWithCode(0), "");
}

void on_two_devices(void (*body)()) { expect_pass_with("CUGUARD_EMULATOR_DEVICES", "2", body); }

TEST(TwoDevices, EachHasItsOwnVariables) {
  on_two_devices([] {
    const int five = 5;
    advance<<<1, 1>>>();
    cudaSetDevice(1);
    cudaMemcpyToSymbol(step, &five, sizeof five);
    advance<<<1, 1>>>();
    void* address = nullptr;
    cudaGetSymbolAddress(&address, counter);
    increment<<<1, 1>>>(static_cast<int*>(address));
    EXPECT_EQ(counter_on(1), 16);
    EXPECT_EQ(counter_on(0), 11);
  });
}

TEST(TwoDevices, EachHasItsOwnStaticsOfAKernel) {
  on_two_devices([] {
    for (const int device : {1, 0}) {
      cudaSetDevice(device);
      const device_ints out(1);
      count_calls<<<1, 1>>>(out);
      EXPECT_EQ(out.read(), ints{1});
    }
  });
}

TEST(TwoDevices, AResetRestoresTheVariablesOfOne) {
  on_two_devices([] {
    for (const int device : {0, 1}) {
      cudaSetDevice(device);
      advance<<<1, 1>>>();
    }
    cudaDeviceReset();
    EXPECT_EQ(counter_on(1), 10);
    EXPECT_EQ(counter_on(0), 11);
    cudaDeviceReset();
    EXPECT_EQ(counter_on(0), 10);
  });
}

TEST(TwoDevices, TheOtherOnesMemoryHasADevicePointerOnlyWithPeerAccess) {
  on_two_devices([] {
    const device_ints memory(1);
    cudaSetDevice(1);
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, memory);
    EXPECT_EQ(attributes.device, 0);
    EXPECT_EQ(attributes.devicePointer, nullptr);
    cudaDeviceEnablePeerAccess(0, 0);
    cudaPointerGetAttributes(&attributes, memory);
    EXPECT_EQ(attributes.devicePointer, static_cast<int*>(memory));
  });
}

TEST(TwoDevices, APeerCopyFollowsTheWorkOfBoth) {
  on_two_devices([] {
    const device_ints source(1);
    increment<<<1, 1>>>(source);
    cudaSetDevice(1);
    const device_ints target(1);
    EXPECT_EQ(cudaMemcpyPeer(target, 1, source, 0, sizeof(int)), cudaSuccess);
    EXPECT_EQ(target.read(), ints{1});
  });
}

TEST(Environment, LaunchesCanBeMadeToBlock) {
  expect_pass_with("CUDA_LAUNCH_BLOCKING", "1", [] {
    int* value = nullptr;
    cudaMallocHost(&value, sizeof(int));
    *value = 0;
    increment<<<1, 1>>>(value);
    EXPECT_EQ(*value, 1);
  });
}

TEST(Environment, ABadSettingIsNamed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto start = [] { cudaFree(nullptr); };
  EXPECT_DEATH(run_with("CUGUARD_EMULATOR_DEVICES", "two", start),
               "CUGUARD_EMULATOR_DEVICES is \"two\", but must be a number from 0 to 64");
  EXPECT_DEATH(run_with("CUGUARD_EMULATOR_MEMORY_MB", "0", start), "CUGUARD_EMULATOR_MEMORY_MB is \"0\"");
}

}  // namespace
