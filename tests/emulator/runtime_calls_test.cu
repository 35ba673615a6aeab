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

TEST(Replay, AMissingEdgeShowsAndACycleIsRefused) {
  const device_ints digits(1);
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t nodes[3] = {};
  for (int digit = 1; digit <= 2; ++digit) {
    int* target = digits;
    void* arguments[] = {&target, &digit};
    const cudaKernelNodeParams parameters{reinterpret_cast<void*>(push), 1, 1, 0, arguments, nullptr};
    ASSERT_EQ(cudaGraphAddKernelNode(&nodes[digit - 1], graph, nullptr, 0, &parameters), cudaSuccess);
  }
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiateWithFlags(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
  EXPECT_EQ(digits.read(), ints{21});
  cudaGraphExecDestroy(executable);

#if CUGUARD_CUDA_13
  nodes[2] = nodes[0];
  EXPECT_EQ(cudaGraphAddDependencies(graph, nodes, nodes + 1, nullptr, 2), cudaSuccess);
  EXPECT_EQ(cudaGraphInstantiateWithFlags(&executable, graph), cudaErrorInvalidValue);
#endif
  cudaGraphDestroy(graph);
  cudaGetLastError();
}

TEST(Replay, WritingToTheArgumentsOfANodeLeavesAnExecutableGraphAlone) {
  const device_ints digits(1);
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  push<<<1, 1, 0, cudaStreamPerThread>>>(digits, 1);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiateWithFlags(&executable, graph);
  cudaGraphLaunch(executable, nullptr);

  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaKernelNodeParams parameters{};
  ASSERT_EQ(cudaGraphKernelNodeGetParams(node, &parameters), cudaSuccess);
  *static_cast<int*>(parameters.kernelParams[1]) = 2;
  cudaGraphExecKernelNodeSetParams(executable, node, &parameters);
  cudaGraphLaunch(executable, nullptr);
  EXPECT_EQ(digits.read(), ints{12});
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

__global__ void push_after_earlier_kernel(int* digits, int digit) {
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
  *digits = *digits * 10 + digit;
}

TEST(Launches, ThatMayOverlapRunInOrder) {
  const device_ints digits(1);
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 1, 0, nullptr, &overlap, 1};
  for (const int digit : {1, 2})
    EXPECT_EQ(cudaLaunchKernelEx(&config, push_after_earlier_kernel, static_cast<int*>(digits), digit),
              cudaSuccess);
  EXPECT_EQ(digits.read(), ints{12});
}

TEST(Copies, NodesAndBoxesAreCheckedLikeOtherCopies) {
  const device_ints device(4);
  int host[6] = {};
  cudaMemcpy3DParms box{};
  box.srcPtr = make_cudaPitchedPtr(host, sizeof(int), 1, 2);
  box.dstPtr = make_cudaPitchedPtr(static_cast<int*>(device), sizeof(int), 1, 2);
  box.kind = cudaMemcpyHostToDevice;
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  const std::size_t before = live_resources();
  const auto expect_status = [&](cudaExtent size, cudaError_t status) {
    box.extent = size;
    cudaGraphNode_t node = nullptr;
    EXPECT_EQ(cudaMemcpy3D(&box), status);
    EXPECT_EQ(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &box), status);
  };
  expect_status({sizeof(int), 2, 2}, cudaSuccess);
  expect_status({sizeof(int), 2, 3}, cudaErrorInvalidValue);
  expect_status({sizeof(int), 3, 2}, cudaErrorInvalidValue);
  expect_status({sizeof(int), 2, SIZE_MAX}, cudaErrorInvalidValue);
  expect_status({2 * sizeof(int), 2, 1}, cudaErrorInvalidPitchValue);
  std::size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  EXPECT_EQ(nodes, 1U);
  EXPECT_EQ(live_resources(), before);
  cudaGraphDestroy(graph);
  cudaGetLastError();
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
