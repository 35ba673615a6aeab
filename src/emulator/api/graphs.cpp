// Making, instantiating and launching graphs, and the user objects that they keep alive.
#include <climits>

#include "runtime/graph_editing.hpp"

namespace cuguard::detail::emulator {
namespace {

std::shared_ptr<graph> finished_graph(machine& m, cudaGraph_t handle) {
  auto found = m.graphs.at(handle);
  require(!found->is_being_captured, cudaErrorIllegalState);
  return found;
}

void instantiate(machine& m, cudaGraphExec_t* result, cudaGraph_t handle, unsigned long long flags) {
  require(result && flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
  require((flags & cudaGraphInstantiateFlagDeviceLaunch) == 0, cudaErrorNotSupported);
  const auto source = finished_graph(m, handle);
  source->require_no_cycle();
  // Two instances would allocate the same addresses.
  require(!source->has_memory_nodes() || source->instance.expired(), cudaErrorNotSupported);
  const auto made = std::make_shared<executable_graph>(executable_graph{
      host_thread::current().device, flags & ~static_cast<unsigned long long>(cudaGraphInstantiateFlagUpload),
      std::make_shared<graph>(*source)});
  source->instance = made;
  *result = m.executables.add(made);
}

void require_count(unsigned references) { require(references != 0 && references <= INT_MAX); }

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(pGraph && flags == 0);
    *pGraph = m.graphs.add(std::make_shared<graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return runtime_call([&](machine& m) {
    require(pGraphClone != nullptr);
    *pGraphClone = m.graphs.add(std::make_shared<graph>(clone_of(m, *m.graphs.at(originalGraph))));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return runtime_call([&](machine& m) {
    const auto destroyed = finished_graph(m, graph);
    require(!destroyed->is_embedded);
    for (const graph_node& node : destroyed->nodes) forget_embedded_graphs(m, node);
    m.graphs.remove(graph);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long flags) {
  return runtime_call([&](machine& m) {
    require((flags & cudaGraphInstantiateFlagUpload) == 0);
    instantiate(m, pGraphExec, graph, flags);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return runtime_call([&](machine& m) {
    require((flags & cudaGraphInstantiateFlagUpload) == 0);
    instantiate(m, pGraphExec, graph, flags);
  });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* instantiateParams) {
  return runtime_call([&](machine& m) {
    cudaGraphInstantiateParams& parameters = required(instantiateParams);
    parameters.errNode_out = nullptr;
    parameters.result_out = cudaGraphInstantiateError;
    if ((parameters.flags & cudaGraphInstantiateFlagUpload) != 0)
      m.use_uncaptured_stream(parameters.uploadStream);
    instantiate(m, pGraphExec, graph, parameters.flags);
    parameters.result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graphExec, unsigned long long* flags) {
  return runtime_call([&](machine& m) { required(flags) = m.executables.at(graphExec)->flags; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  return runtime_call([&](machine& m) {
    const auto executable = m.executables.at(hGraphExec);
    const auto source = finished_graph(m, hGraph);
    required(resultInfo) = {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    require(source->has_shape_of(*executable->contents), cudaErrorGraphExecUpdateFailure);
    resultInfo->result = cudaGraphExecUpdateSuccess;
    auto updated = std::make_shared<graph>(*source);
    updated->take_identity_of(*executable->contents);
    executable->contents = std::move(updated);
    source->instance = executable;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    m.executables.at(graphExec);
    m.use_uncaptured_stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    const auto target = m.use_uncaptured_stream(stream);
    launch_graph(m, *m.executables.at(graphExec), *target);
    if (m.launches_block) m.work.wait({target->end()});
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return runtime_call([&](machine& m) { m.executables.remove(graphExec); });
}

// No memory is kept for graphs that no longer exist.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return runtime_call([&](machine& m) { m.device(device); });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object_out, void* ptr, cudaHostFn_t destroy,
                                 unsigned initialRefcount, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(object_out && destroy && flags == cudaUserObjectNoDestructorSync);
    require_count(initialRefcount);
    *object_out = m.user_objects.add(
        std::make_shared<user_object>(user_object{[=] { destroy(ptr); }, initialRefcount}));
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return runtime_call([&](machine& m) {
    require_count(count);
    m.user_objects.at(object)->references += count;
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return runtime_call([&](machine& m) {
    require_count(count);
    release_user_object(m, object, count);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return runtime_call([&](machine& m) {
    require_count(count);
    require(flags == 0 || flags == cudaGraphUserObjectMove);
    const auto retained = m.user_objects.at(object);
    m.graphs.at(graph)->user_objects.adopt(object, count);
    if (flags != cudaGraphUserObjectMove) retained->references += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return runtime_call([&](machine& m) {
    require_count(count);
    m.graphs.at(graph)->user_objects.release(object, count);
  });
}
