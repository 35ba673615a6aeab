#include <thread>

#include "device_ints.hpp"

cudaError_t increment_in_module(int* value);

namespace {

__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }
__global__ void count(int* total) { atomicAdd(total, 1); }

// Two streams, and a number that the host can watch without waiting.
class Streams : public testing::Test {
 protected:
  Streams() {
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaMallocHost(&digits, sizeof(int));
    *digits = 0;
  }
  ~Streams() override {
    cudaFreeHost(digits);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
  }

  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  int* digits = nullptr;
};

TEST_F(Streams, TheOneLastSubmittedToGoesFirst) {
  append<<<1, 1, 0, first>>>(digits, 1);
  append<<<1, 1, 0, second>>>(digits, 2);
  EXPECT_EQ(*digits, 0);
  cudaDeviceSynchronize();
  EXPECT_EQ(*digits, 21);
}

TEST_F(Streams, AWaitRunsOnlyWhatItDependsOn) {
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  append<<<1, 1, 0, first>>>(digits, 1);
  cudaEventRecord(done, first);
  append<<<1, 1, 0, first>>>(digits, 3);
  cudaStreamWaitEvent(second, done);
  append<<<1, 1, 0, second>>>(digits, 2);
  cudaStreamSynchronize(second);
  EXPECT_EQ(*digits, 12);
  cudaEventDestroy(done);
}

TEST_F(Streams, OnlyAPollingLoopMakesProgress) {
  append<<<1, 1, 0, first>>>(digits, 1);
  for (int i = 0; i < 7; ++i) EXPECT_EQ(cudaStreamQuery(first), cudaErrorNotReady);
  EXPECT_EQ(*digits, 0);
  EXPECT_EQ(cudaStreamQuery(first), cudaSuccess);
}

TEST_F(Streams, AFullQueueRunsItsOldestWork) {
  for (int i = 0; i < 5000; ++i) count<<<1, 1, 0, first>>>(digits);
  EXPECT_GE(*digits, 5000 - 1024);
  EXPECT_LT(*digits, 5000);
}

TEST_F(Streams, EventTimesFollowTheOrderOfExecution) {
  cudaEvent_t a = nullptr, b = nullptr;
  cudaEventCreate(&a);
  cudaEventCreate(&b);
  cudaEventRecord(a, first);
  cudaEventRecord(b, second);
  float ms = 0;
  EXPECT_EQ(cudaEventElapsedTime(&ms, a, b), cudaErrorNotReady);
  cudaDeviceSynchronize();
  EXPECT_EQ(cudaEventElapsedTime(&ms, a, b), cudaSuccess);
  EXPECT_LE(ms, -0.01F);
  cudaEventDestroy(a);
  cudaEventDestroy(b);
}

TEST_F(Streams, PooledMemoryIsReusedEarlyOnlyOnItsOwnStream) {
  void *freed = nullptr, *elsewhere = nullptr, *again = nullptr;
  cudaMallocAsync(&freed, 100, first);
  cudaFreeAsync(freed, first);
  cudaMallocAsync(&elsewhere, 100, second);
  cudaMallocAsync(&again, 100, first);
  EXPECT_NE(elsewhere, freed);
  EXPECT_EQ(again == freed, !CUGUARD_WATCHED);  // The access checks hold freed addresses back.
  cudaFreeAsync(elsewhere, second);
  cudaFreeAsync(again, first);
}

TEST(Runtime, AnUploadFromPageableMemoryIsStaged) {
  const device_ints out(1);
  int value = 3;
  cudaMemcpyAsync(out, &value, sizeof value, cudaMemcpyDefault);
  value = 4;
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT_EQ(out.read(), ints{3});
}

__device__ int variable[2];

TEST(Runtime, ASymbolIsDeviceMemoryOfItsOwnSize) {
  void* address = nullptr;
  ASSERT_EQ(cudaGetSymbolAddress(&address, variable), cudaSuccess);
  EXPECT_EQ(cudaMemset(address, 0, sizeof variable), cudaSuccess);
  EXPECT_EQ(cudaMemset(address, 0, 1000), cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST(Runtime, APetabyteIsRefused) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, 1ULL << 50), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaMallocHost(&memory, 1ULL << 50), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaMallocAsync(&memory, 1ULL << 50, nullptr), cudaErrorMemoryAllocation);
  cudaGetLastError();
}

TEST(Runtime, AResetFreesAndUnregistersEverything) {
  int registered = 0;
  void* memory = nullptr;
  ASSERT_EQ(cudaHostRegister(&registered, sizeof registered, cudaHostRegisterMapped), cudaSuccess);
  for (int i = 0; i < 100'000; ++i) ASSERT_EQ(cudaMalloc(&memory, 4), cudaSuccess);
  count<<<1, 1>>>(&registered);
  ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
  EXPECT_EQ(registered, 1);
  EXPECT_EQ(cudaHostUnregister(&registered), cudaErrorHostMemoryNotRegistered);
  EXPECT_EQ(cudaFree(memory), cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST(Runtime, HostThreadsAndModulesShareOneMachine) {
  const device_ints total(1);
  const auto work = [&] {
    for (int i = 0; i < 200; ++i) {
      increment_in_module(total);
      cudaLaunchHostFunc(
          cudaStreamPerThread, [](void*) {}, nullptr);
      EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    }
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT_EQ(total.read(), ints{400});
}

TEST(Runtime, HostCodeThatTouchesDeviceMemoryStops) {
  const device_ints memory(100);
  volatile int* const pointer = memory;
  EXPECT_DEATH(pointer[3] = 1, "byte 12 of allocation [0-9]+ \\(400 bytes");
}

}  // namespace
