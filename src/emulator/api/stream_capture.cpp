// Beginning and ending a stream capture, and asking about one.
#include <utility>

#include "runtime/graph_editing.hpp"

namespace cuguard::detail::emulator {
namespace {

void require_mode(cudaStreamCaptureMode mode) {
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
}

cudaStreamCaptureStatus status_of(machine& m, const stream& target) {
  require(!target.is_legacy || !m.captures.blocks_legacy_stream(target.device),
          cudaErrorStreamCaptureImplicit);
  if (!target.capturing) return cudaStreamCaptureStatusNone;
  return target.capturing->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
}

std::shared_ptr<stream> stream_to_capture(machine& m, cudaStream_t handle, cudaStreamCaptureMode mode) {
  require_mode(mode);
  auto origin = m.find_stream(handle);
  require(!origin->is_legacy, cudaErrorStreamCaptureUnsupported);
  require(!origin->capturing, cudaErrorIllegalState);
  return origin;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return runtime_call([&](machine& m) {
    const auto origin = stream_to_capture(m, stream, mode);
    const auto empty = std::make_shared<graph>();
    m.captures.begin(*origin, mode, m.graphs.add(empty), empty);
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* dependencyData, size_t numDependencies,
                                          cudaStreamCaptureMode mode) {
  return runtime_call([&](machine& m) {
    const auto origin = stream_to_capture(m, stream, mode);
    const auto target = m.graphs.at(graph);
    require(!target->is_being_captured, cudaErrorIllegalState);
    require_ordinary_edges(dependencyData, numDependencies);
    origin->frontier = find_nodes(*target, dependencies, numDependencies);
    m.captures.begin(*origin, mode, graph, target);
    origin->capturing->owns_graph = false;
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* dependencyData,
                                                size_t numDependencies, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags == cudaStreamAddCaptureDependencies || flags == cudaStreamSetCaptureDependencies);
    const auto target = m.use_stream(stream);
    capture& active = required(target->capturing.get(), cudaErrorIllegalState);
    require_ordinary_edges(dependencyData, numDependencies);
    std::set<std::size_t> named = find_nodes(*active.result, dependencies, numDependencies);
    if (flags == cudaStreamSetCaptureDependencies) {
      for (const std::size_t dropped : std::exchange(target->frontier, {})) {
        if (named.count(dropped) == 0) active.nodes_to_join.erase(dropped);
      }
    }
    target->frontier.merge(named);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return runtime_call([&](machine& m) {
    if (pGraph) *pGraph = nullptr;
    const auto origin = m.find_stream(stream);
    const std::shared_ptr<capture> ending = origin->capturing;
    require(ending != nullptr, cudaErrorIllegalState);
    if (ending->streams.front() != origin) ending->invalidate(cudaErrorStreamCaptureUnmatched);
    if (ending->mode != cudaStreamCaptureModeRelaxed && ending->thread != std::this_thread::get_id()) {
      m.abandon(ending);
      return cudaErrorStreamCaptureWrongThread;
    }
    const cudaError_t verdict = m.captures.end(ending);
    if (verdict == cudaSuccess && pGraph) {
      *pGraph = ending->graph_handle;
    } else if (ending->owns_graph) {
      m.graphs.remove(ending->graph_handle);
    }
    return verdict;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return runtime_call([&](machine& m) { required(pCaptureStatus) = status_of(m, *m.find_stream(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* captureStatus_out,
                                     unsigned long long* id_out, cudaGraph_t* graph_out,
                                     const cudaGraphNode_t** dependencies_out,
                                     const cudaGraphEdgeData** edgeData_out, size_t* numDependencies_out) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(stream);
    required(captureStatus_out) = status_of(m, *target);
    if (*captureStatus_out != cudaStreamCaptureStatusActive) return;
    const capture& active = *target->capturing;
    target->reported_nodes.clear();
    for (const std::size_t node : target->frontier)
      target->reported_nodes.push_back(active.result->nodes[node].handle);
    target->reported_edges.assign(target->frontier.size(), {});
    if (id_out) *id_out = active.id;
    if (graph_out) *graph_out = active.graph_handle;
    if (dependencies_out) *dependencies_out = target->reported_nodes.data();
    if (edgeData_out) *edgeData_out = target->reported_edges.data();
    if (numDependencies_out) *numDependencies_out = target->frontier.size();
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  const auto exchange = [&](machine&) {
    require_mode(required(mode));
    std::swap(*mode, host_thread::current().capture_mode);
  };
  return runtime_call(exchange, needs::nothing);
}
