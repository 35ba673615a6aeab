// Graphs that are built node by node, and changed after they were built.
#include "support.cuh"

namespace {

using conformance::device_array;
using nodes = std::vector<cudaGraphNode_t>;

__global__ void push_digit(int* digits, int digit) { *digits = *digits * 10 + digit; }

__device__ int symbol;

class GraphNodes : public testing::Test {
 protected:
  GraphNodes() {
    EXPECT_SUCCESS(cudaStreamCreate(&stream));
    EXPECT_SUCCESS(cudaGraphCreate(&graph, 0));
  }
  ~GraphNodes() override {
    if (executable) cudaGraphExecDestroy(executable);
    EXPECT_SUCCESS(cudaGraphDestroy(graph));
    EXPECT_SUCCESS(cudaStreamDestroy(stream));
  }

  /// Valid until the next call.
  const cudaKernelNodeParams* pushing(int value) {
    digit_ = value;
    parameters_ = {reinterpret_cast<void*>(push_digit), dim3(1), dim3(1), 0, arguments_, nullptr};
    return &parameters_;
  }
  cudaGraphNode_t add_push(cudaGraph_t owner, int value, const nodes& after = {}) {
    cudaGraphNode_t node = nullptr;
    EXPECT_SUCCESS(cudaGraphAddKernelNode(&node, owner, after.data(), after.size(), pushing(value)));
    return node;
  }
  void instantiate(cudaGraph_t source) { EXPECT_SUCCESS(cudaGraphInstantiate(&executable, source)); }
  void launch() { EXPECT_SUCCESS(cudaGraphLaunch(executable, stream)); }
  int result() const { return digits.read()[0]; }

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  device_array<int> digits{1};

 private:
  int* target_ = digits.data();
  int digit_ = 0;
  void* arguments_[2] = {&target_, &digit_};
  cudaKernelNodeParams parameters_{};
};

// CUDA 12 has no data for the edges in these calls.
#if CUDART_VERSION >= 13000
#define AFTER_EDGE_DATA(argument) nullptr, argument
#else
#define AFTER_EDGE_DATA(argument) argument
#endif

TEST_F(GraphNodes, SetCopyComputeAndCallTheHostInOrder) {
  int* pinned = nullptr;
  EXPECT_SUCCESS(cudaMallocHost(&pinned, 2 * sizeof(int)));
  pinned[0] = pinned[1] = 0;
  cudaGraphNode_t last = nullptr;
  const cudaMemsetParams set{digits.data(), 0, 300, sizeof(int), 1, 1};
  EXPECT_SUCCESS(cudaGraphAddMemsetNode(&last, graph, nullptr, 0, &set));
  const cudaGraphNode_t kernel = add_push(graph, 7, {last});
  cudaGraphNode_t empty = nullptr;
  EXPECT_SUCCESS(cudaGraphAddEmptyNode(&empty, graph, &kernel, 1));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(digits.data(), sizeof(int), 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(pinned, sizeof(int), 1, 1);
  copy.extent = make_cudaExtent(sizeof(int), 1, 1);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaGraphNode_t download = nullptr;
  EXPECT_SUCCESS(cudaGraphAddMemcpyNode(&download, graph, &empty, 1, &copy));
  const cudaHostNodeParams add{[](void* data) { static_cast<int*>(data)[1] += *static_cast<int*>(data); },
                               pinned};
  EXPECT_SUCCESS(cudaGraphAddHostNode(&last, graph, &download, 1, &add));
  instantiate(graph);
  launch();
  launch();
  EXPECT_SUCCESS(cudaStreamSynchronize(stream));
  EXPECT_EQ(pinned[1], 2 * 3007);
  EXPECT_SUCCESS(cudaFreeHost(pinned));
}

TEST_F(GraphNodes, EdgesDecideTheOrderAndCanBeListed) {
  const nodes all = {add_push(graph, 1), add_push(graph, 2), add_push(graph, 3), add_push(graph, 4)};
  const nodes from = {all[3], all[2], all[0], all[3]};
  const nodes to = {all[2], all[0], all[1], all[1]};
  EXPECT_SUCCESS(cudaGraphAddDependencies(graph, from.data(), to.data(), AFTER_EDGE_DATA(4)));
  EXPECT_STATUS(cudaGraphAddDependencies(graph, from.data(), to.data(), AFTER_EDGE_DATA(1)),
                cudaErrorInvalidValue);
  EXPECT_SUCCESS(cudaGraphRemoveDependencies(graph, &from[3], &to[3], AFTER_EDGE_DATA(1)));
  EXPECT_SUCCESS(cudaGraphDestroyNode(all[1]));

  std::size_t count = 0;
  EXPECT_SUCCESS(cudaGraphGetEdges(graph, nullptr, nullptr, AFTER_EDGE_DATA(&count)));
  EXPECT_EQ(count, 2U);
  nodes found(2);
  EXPECT_SUCCESS(cudaGraphGetRootNodes(graph, found.data(), &count));
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(found[0], all[3]);
  EXPECT_SUCCESS(cudaGraphNodeGetDependencies(all[0], found.data(), AFTER_EDGE_DATA(&count)));
  EXPECT_EQ(found[0], all[2]);
  EXPECT_SUCCESS(cudaGraphNodeGetDependentNodes(all[2], found.data(), AFTER_EDGE_DATA(&count)));
  EXPECT_EQ(found[0], all[0]);
  instantiate(graph);
  launch();
  EXPECT_EQ(result(), 431);
}

TEST_F(GraphNodes, AChangeToAnExecutableGraphAffectsOnlyItsLaterLaunches) {
  const cudaGraphNode_t first = add_push(graph, 1);
  const cudaGraphNode_t second = add_push(graph, 2, {first});
  instantiate(graph);
  launch();
  EXPECT_SUCCESS(cudaGraphExecKernelNodeSetParams(executable, second, pushing(3)));
  launch();
  EXPECT_SUCCESS(cudaGraphNodeSetEnabled(executable, first, 0));
  EXPECT_SUCCESS(cudaGraphKernelNodeSetParams(second, pushing(4)));
  launch();
  cudaGraphExecUpdateResultInfo outcome{};
  EXPECT_SUCCESS(cudaGraphExecUpdate(executable, graph, &outcome));
  launch();
  EXPECT_EQ(result(), 121334);
}

TEST_F(GraphNodes, ACloneAndAChildAreCopies) {
  const cudaGraphNode_t original = add_push(graph, 1);
  cudaGraph_t clone = nullptr;
  EXPECT_SUCCESS(cudaGraphClone(&clone, graph));
  cudaGraphNode_t copy = nullptr;
  EXPECT_SUCCESS(cudaGraphNodeFindInClone(&copy, original, clone));
  EXPECT_SUCCESS(cudaGraphKernelNodeSetParams(copy, pushing(2)));

  cudaGraphNode_t child = nullptr;
  EXPECT_SUCCESS(cudaGraphAddChildGraphNode(&child, graph, &original, 1, clone));
  EXPECT_SUCCESS(cudaGraphDestroy(clone));
  add_push(graph, 4, {child});
  cudaGraph_t embedded = nullptr;
  EXPECT_SUCCESS(cudaGraphChildGraphNodeGetGraph(child, &embedded));
  std::size_t count = 1;
  EXPECT_SUCCESS(cudaGraphGetNodes(embedded, &copy, &count));
  EXPECT_SUCCESS(cudaGraphKernelNodeSetParams(copy, pushing(3)));
  instantiate(graph);
  launch();
  EXPECT_EQ(result(), 134);
}

TEST_F(GraphNodes, MixWithCapturedOnesWhoseParametersCanBeRead) {
  const cudaGraphNode_t first = add_push(graph, 1);
  EXPECT_SUCCESS(
      cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, cudaStreamCaptureModeGlobal));
  push_digit<<<1, 1, 0, stream>>>(digits.data(), 2);
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* frontier = nullptr;
  std::size_t count = 0;
  EXPECT_SUCCESS(
      cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &frontier, AFTER_EDGE_DATA(&count)));
  ASSERT_EQ(count, 1U);
  const cudaGraphNode_t captured = frontier[0];
  cudaGraphNode_t added = add_push(graph, 3, {captured});
  EXPECT_SUCCESS(cudaStreamUpdateCaptureDependencies(stream, &added, AFTER_EDGE_DATA(1),
                                                     cudaStreamSetCaptureDependencies));
  push_digit<<<1, 1, 0, stream>>>(digits.data(), 4);
  cudaGraph_t ended = nullptr;
  EXPECT_SUCCESS(cudaStreamEndCapture(stream, &ended));

  cudaKernelNodeParams parameters{};
  ASSERT_EQ(cudaGraphKernelNodeGetParams(captured, &parameters), cudaSuccess);
  EXPECT_EQ(parameters.blockDim.x, 1U);
  EXPECT_EQ(*static_cast<int*>(parameters.kernelParams[1]), 2);
  instantiate(graph);
  launch();
  EXPECT_EQ(result(), 1234);
}

TEST_F(GraphNodes, AllocateFreeAndCopyThroughASymbol) {
  cudaMemAllocNodeParams allocation{};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.bytesize = sizeof(int);
  const device_array<int> source(std::vector<int>{5});
  constexpr cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
  nodes all(5);
  EXPECT_SUCCESS(cudaGraphAddMemAllocNode(&all[0], graph, nullptr, 0, &allocation));
  void* const scratch = allocation.dptr;
  EXPECT_SUCCESS(
      cudaGraphAddMemcpyNode1D(&all[1], graph, &all[0], 1, scratch, source.data(), sizeof(int), kind));
  EXPECT_SUCCESS(
      cudaGraphAddMemcpyNodeToSymbol(&all[2], graph, &all[1], 1, symbol, scratch, sizeof(int), 0, kind));
  EXPECT_SUCCESS(cudaGraphAddMemFreeNode(&all[3], graph, &all[2], 1, scratch));
  EXPECT_SUCCESS(cudaGraphAddMemcpyNodeFromSymbol(&all[4], graph, &all[3], 1, digits.data(), symbol,
                                                  sizeof(int), 0, kind));
  instantiate(graph);
  launch();
  launch();
  EXPECT_EQ(result(), 5);
}

TEST_F(GraphNodes, AnEventNodeOrdersWorkOutsideTheGraph) {
  cudaEvent_t event = nullptr;
  EXPECT_SUCCESS(cudaEventCreate(&event));
  cudaStream_t other = nullptr;
  EXPECT_SUCCESS(cudaStreamCreate(&other));
  const cudaGraphNode_t first = add_push(graph, 1);
  cudaGraphNodeParams record{};
  record.type = cudaGraphNodeTypeEventRecord;
  record.eventRecord.event = event;
  cudaGraphNode_t node = nullptr;
  EXPECT_SUCCESS(cudaGraphAddNode(&node, graph, &first, AFTER_EDGE_DATA(1), &record));
  instantiate(graph);
  launch();
  EXPECT_SUCCESS(cudaStreamWaitEvent(other, event));
  push_digit<<<1, 1, 0, other>>>(digits.data(), 2);
  EXPECT_EQ(result(), 12);
  EXPECT_SUCCESS(cudaStreamDestroy(other));
  EXPECT_SUCCESS(cudaEventDestroy(event));
}

}  // namespace
