// The entry points that only CUDA 12 has, or whose parameters differ there. The other files define CUDA 13's
// forms, which under CUDA 12's headers are C++ overloads; these forward to them.
#include "runtime/newer_api.hpp"

#if !CUGUARD_CUDA_13

#include "api/per_thread_stream.hpp"

cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t);
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*,
                                     cudaGraph_t*, const cudaGraphNode_t**, const cudaGraphEdgeData**,
                                     size_t*);
cudaError_t cudaGraphGetEdges(cudaGraph_t, cudaGraphNode_t*, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*);
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*,
                                     const cudaGraphEdgeData*, size_t);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*,
                                        const cudaGraphEdgeData*, size_t);
#if CUGUARD_CUDA_12_2
cudaError_t cudaGraphAddNode(cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, const cudaGraphEdgeData*,
                             size_t, cudaGraphNodeParams*);
#endif
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t*, const cudaGraphEdgeData*,
                                                size_t, unsigned);

namespace {

cudaMemLocation location_of(int device) {
  if (device == cudaCpuDeviceId) return cuguard::detail::emulator::host_location;
  return {cudaMemLocationTypeDevice, device};
}

}  // namespace

using cuguard::detail::emulator::per_thread;

extern "C" {

cudaError_t cudaMemAdvise(const void* address, size_t count, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(address, count, advice, location_of(device));
}

cudaError_t cudaMemAdvise_v2(const void* address, size_t count, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return cudaMemAdvise(address, count, advice, location);
}

cudaError_t cudaMemPrefetchAsync(const void* address, size_t count, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync(address, count, location_of(device), 0, stream);
}

cudaError_t cudaMemPrefetchAsync_ptsz(const void* address, size_t count, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync(address, count, device, per_thread(stream));
}

cudaError_t cudaMemPrefetchAsync_v2(const void* address, size_t count, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  return cudaMemPrefetchAsync(address, count, location, flags, stream);
}

cudaError_t cudaMemPrefetchAsync_v2_ptsz(const void* address, size_t count, cudaMemLocation location,
                                         unsigned flags, cudaStream_t stream) {
  return cudaMemPrefetchAsync(address, count, location, flags, per_thread(stream));
}

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** nodes, size_t* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, nullptr, count);
}

cudaError_t cudaStreamGetCaptureInfo_v2_ptsz(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                             unsigned long long* id, cudaGraph_t* graph,
                                             const cudaGraphNode_t** nodes, size_t* count) {
  return cudaStreamGetCaptureInfo_v2(per_thread(stream), status, id, graph, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependencies(node, nodes, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
}

#if CUGUARD_CUDA_12_2
cudaError_t cudaGraphAddNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* nodes,
                             size_t count, cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(result, graph, nodes, nullptr, count, parameters);
}
#endif

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes, size_t count,
                                                unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, nullptr, count, flags);
}

cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                     size_t count, unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(per_thread(stream), nodes, count, flags);
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

}  // extern "C"

#endif
