// Failures on demand, and the order in which graphs and host functions run.
#include <atomic>
#include <cuguard/emulator/failures.hpp>
#include <thread>

#include "device_ints.hpp"

namespace {

using namespace cuguard::detail::emulator;

__global__ void push(int* digits, int digit) { *digits = *digits * 10 + digit; }

__device__ const int fixed = 3;

TEST(Failures, TheChosenCallFailsOnceAndDoesNothing) {
  const std::size_t before = live_resources();
  void* memory = nullptr;
  cudaStream_t stream = nullptr;
  fail_call(2, cudaErrorUnknown);
  EXPECT_EQ(cudaMalloc(&memory, 4), cudaSuccess);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(failed_call(), nullptr);
  EXPECT_EQ(cudaStreamCreate(&stream), cudaErrorUnknown);
  EXPECT_STREQ(failed_call(), "cudaStreamCreate");
  EXPECT_EQ(cudaGetLastError(), cudaErrorUnknown);
  EXPECT_EQ(live_resources(), before + 1);
  EXPECT_EQ(cudaFree(memory), cudaSuccess);
  EXPECT_EQ(live_resources(), before);
}

TEST(Failures, OtherThreadsAreLeftAlone) {
  fail_call(1, cudaErrorUnknown);
  std::thread([] { EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess); }).join();
  fail_call(0, cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST(Variables, AConstOneCanBeReadButNotWritten) {
  int value = 0;
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, fixed, sizeof value), cudaSuccess);
  EXPECT_EQ(value, 3);
  EXPECT_EQ(cudaMemcpyToSymbol(fixed, &value, sizeof value), cudaErrorNotSupported);
  cudaGetLastError();
}

TEST(Replay, BranchesOvertakeEachOtherAndMemoryGoesWithTheGraph) {
  const device_ints digits(1);
  cudaStream_t side = nullptr;
  cudaEvent_t event = nullptr;
  cudaStreamCreate(&side);
  cudaEventCreate(&event);
  const std::size_t before = live_resources();

  void* scratch = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, 4, cudaStreamPerThread);
  cudaEventRecord(event, cudaStreamPerThread);
  cudaStreamWaitEvent(side, event);
  push<<<1, 1, 0, side>>>(digits, 1);
  push<<<1, 1, 0, cudaStreamPerThread>>>(digits, 2);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(cudaStreamPerThread, event);
  cudaFreeAsync(scratch, cudaStreamPerThread);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);

  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiateWithFlags(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  EXPECT_EQ(live_resources(), before + 1);
  EXPECT_EQ(digits.read(), ints{21});
  EXPECT_EQ(live_resources(), before);
  cudaEventDestroy(event);
  cudaStreamDestroy(side);
}

TEST(HostFunctions, OneMayWaitForThatOfAnotherStream) {
  std::atomic<bool> released{false};
  cudaStream_t other = nullptr;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  const auto release = [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; };
  const auto block = [](void* flag) {
    while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
  };
  cudaLaunchHostFunc(other, release, &released);
  cudaLaunchHostFunc(nullptr, block, &released);
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaSuccess);
  cudaStreamDestroy(other);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

}  // namespace
