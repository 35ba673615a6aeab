// Stream capture: what a graph replays, and what ruins a capture.
#include <atomic>
#include <chrono>
#include <thread>

#include "support.cuh"

namespace {

using conformance::device_array;

__global__ void push_digit(int* digits, int digit) { *digits = *digits * 10 + digit; }

template <class Call>
void on_another_thread(Call call) {
  std::thread(call).join();
}

class Graphs : public testing::Test {
 protected:
  Graphs() {
    EXPECT_SUCCESS(cudaStreamCreateWithFlags(&origin, cudaStreamNonBlocking));
    EXPECT_SUCCESS(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    EXPECT_SUCCESS(cudaEventCreate(&event));
  }
  ~Graphs() override {
    destroy_graphs();
    EXPECT_SUCCESS(cudaEventDestroy(event));
    EXPECT_SUCCESS(cudaStreamDestroy(origin));
    EXPECT_SUCCESS(cudaStreamDestroy(side));
  }

  void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    EXPECT_SUCCESS(cudaStreamBeginCapture(origin, mode));
  }
  cudaError_t end() { return cudaStreamEndCapture(origin, &graph); }
  void order(cudaStream_t earlier, cudaStream_t later) {
    EXPECT_SUCCESS(cudaEventRecord(event, earlier));
    EXPECT_SUCCESS(cudaStreamWaitEvent(later, event));
  }
  void push(cudaStream_t stream, int digit) { push_digit<<<1, 1, 0, stream>>>(digits.data(), digit); }
  void replay(int times = 1) {
    if (!executable) {
      EXPECT_SUCCESS(cudaGraphInstantiate(&executable, graph));
    }
    for (int i = 0; i < times; ++i) EXPECT_SUCCESS(cudaGraphLaunch(executable, origin));
    EXPECT_SUCCESS(cudaStreamSynchronize(origin));
  }
  void destroy_graphs() {
    if (executable) cudaGraphExecDestroy(executable);
    if (graph) cudaGraphDestroy(graph);
    executable = nullptr;
    graph = nullptr;
  }

  cudaStream_t origin = nullptr;
  cudaStream_t side = nullptr;
  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  device_array<int> digits{1};
};

TEST_F(Graphs, CapturedWorkRunsAtEachLaunchAndNotBefore) {
  begin();
  push(origin, 1);
  order(origin, side);
  push(side, 2);
  order(side, origin);
  push(origin, 3);
  EXPECT_SUCCESS(end());
  std::size_t nodes = 0;
  EXPECT_SUCCESS(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 3U);
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_EQ(digits.read()[0], 0);
  EXPECT_SUCCESS(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  EXPECT_SUCCESS(cudaGraphUpload(executable, origin));
  replay(2);
  EXPECT_EQ(digits.read()[0], 123123);
}

TEST_F(Graphs, HoldAllocationsSetsCopiesAndHostFunctions) {
  int *pinned = nullptr, *scratch = nullptr;
  EXPECT_SUCCESS(cudaMallocHost(&pinned, 2 * sizeof(int)));
  pinned[1] = 0;
  const auto accumulate = [](void* data) { static_cast<int*>(data)[1] += static_cast<int*>(data)[0]; };
  begin();
  EXPECT_SUCCESS(cudaMallocAsync(&scratch, sizeof(int), origin));
  EXPECT_SUCCESS(cudaMemsetAsync(scratch, 0, sizeof(int), origin));
  push_digit<<<1, 1, 0, origin>>>(scratch, 7);
  EXPECT_SUCCESS(cudaMemcpyAsync(pinned, scratch, sizeof(int), cudaMemcpyDeviceToHost, origin));
  EXPECT_SUCCESS(cudaLaunchHostFunc(origin, accumulate, pinned));
  EXPECT_SUCCESS(cudaFreeAsync(scratch, origin));
  EXPECT_SUCCESS(end());
  replay(3);
  EXPECT_EQ(pinned[1], 21);
  EXPECT_SUCCESS(cudaFreeHost(pinned));
}

TEST_F(Graphs, MemoryLeftByALaunchMustBeFreedBeforeTheNext) {
  void* memory = nullptr;
  begin();
  EXPECT_SUCCESS(cudaMallocAsync(&memory, 64, origin));
  EXPECT_SUCCESS(end());
  replay();
  EXPECT_STATUS(cudaGraphLaunch(executable, origin), cudaErrorInvalidValue);
  EXPECT_SUCCESS(cudaFreeAsync(memory, origin));
  replay();
  EXPECT_SUCCESS(cudaFree(memory));
}

TEST_F(Graphs, AnUpdateChangesTheArguments) {
  for (const int digit : {1, 2}) {
    if (graph) cudaGraphDestroy(graph);
    begin();
    push(origin, digit);
    EXPECT_SUCCESS(end());
    cudaGraphExecUpdateResultInfo outcome{};
    if (executable) {
      EXPECT_SUCCESS(cudaGraphExecUpdate(executable, graph, &outcome));
    }
    replay();
  }
  EXPECT_EQ(digits.read()[0], 12);
}

TEST_F(Graphs, AUserObjectLivesUntilTheLastGraphIsGone) {
  static std::atomic<bool> destroyed;
  destroyed = false;
  const cudaHostFn_t destroy = [](void*) { destroyed = true; };
  cudaUserObject_t object = nullptr;
  cudaStreamCaptureStatus status{};
  cudaGraph_t growing = nullptr;
  begin();
  push(origin, 1);
  EXPECT_SUCCESS(cudaStreamGetCaptureInfo(origin, &status, nullptr, &growing));
  EXPECT_EQ(status, cudaStreamCaptureStatusActive);
  EXPECT_SUCCESS(cudaUserObjectCreate(&object, &destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
  EXPECT_SUCCESS(cudaGraphRetainUserObject(growing, object, 1, cudaGraphUserObjectMove));
  EXPECT_SUCCESS(end());
  replay();
  EXPECT_SUCCESS(cudaGraphDestroy(graph));
  graph = nullptr;
  replay();
  EXPECT_FALSE(destroyed);
  destroy_graphs();
  for (int i = 0; i < 5000 && !destroyed; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_TRUE(destroyed);
}

TEST_F(Graphs, WaitingForTheCapturingStreamRuinsTheCapture) {
  begin(cudaStreamCaptureModeRelaxed);
  EXPECT_STATUS(cudaStreamSynchronize(origin), cudaErrorStreamCaptureUnsupported);
  cudaStreamCaptureStatus status{};
  EXPECT_SUCCESS(cudaStreamIsCapturing(origin, &status));
  EXPECT_EQ(status, cudaStreamCaptureStatusInvalidated);
  EXPECT_STATUS(cudaMemsetAsync(digits.data(), 0, 4, origin), cudaErrorStreamCaptureInvalidated);
  EXPECT_STATUS(end(), cudaErrorStreamCaptureInvalidated);
  EXPECT_EQ(graph, nullptr);
}

TEST_F(Graphs, WaitingForTheDeviceRuinsItFromAnyThreadAndInAnyMode) {
  begin();
  on_another_thread([] {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    EXPECT_SUCCESS(cudaThreadExchangeStreamCaptureMode(&mode));
    EXPECT_STATUS(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported);
  });
  EXPECT_STATUS(end(), cudaErrorStreamCaptureInvalidated);
}

TEST_F(Graphs, TheModeSaysWhichThreadsMayAllocate) {
  void* memory = nullptr;
  begin(cudaStreamCaptureModeGlobal);
  on_another_thread([&] { EXPECT_STATUS(cudaMalloc(&memory, 4), cudaErrorStreamCaptureUnsupported); });
  EXPECT_STATUS(end(), cudaErrorStreamCaptureInvalidated);

  begin(cudaStreamCaptureModeThreadLocal);
  on_another_thread([&] {
    EXPECT_SUCCESS(cudaMalloc(&memory, 4));
    EXPECT_SUCCESS(cudaFree(memory));
  });
  EXPECT_STATUS(cudaMalloc(&memory, 4), cudaErrorStreamCaptureUnsupported);
  EXPECT_STATUS(end(), cudaErrorStreamCaptureInvalidated);

  begin(cudaStreamCaptureModeRelaxed);
  EXPECT_SUCCESS(cudaMalloc(&memory, 4));
  EXPECT_SUCCESS(cudaFree(memory));
  EXPECT_SUCCESS(cudaStreamSynchronize(side));
  EXPECT_SUCCESS(end());
}

TEST_F(Graphs, AForkMustBeJoined) {
  begin();
  order(origin, side);
  push(side, 1);
  EXPECT_STATUS(end(), cudaErrorStreamCaptureUnjoined);
}

TEST_F(Graphs, TheLegacyStreamNeitherCapturesNorRunsBesideABlockingCapture) {
  EXPECT_STATUS(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal),
                cudaErrorStreamCaptureUnsupported);
  cudaStream_t blocking = nullptr;
  EXPECT_SUCCESS(cudaStreamCreate(&blocking));
  EXPECT_SUCCESS(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal));
  EXPECT_STATUS(cudaMemsetAsync(digits.data(), 0, 4, cudaStreamLegacy), cudaErrorStreamCaptureImplicit);
  EXPECT_STATUS(cudaStreamEndCapture(blocking, &graph), cudaErrorStreamCaptureInvalidated);
  EXPECT_SUCCESS(cudaStreamDestroy(blocking));
}

}  // namespace
