// Adding nodes to a graph, and reading and setting what they do. Nodes for pools and symbols are with those.
#include <cuguard/emulator/missing_routine.hpp>

#include "runtime/copies.hpp"
#include "runtime/graph_editing.hpp"
#include "runtime/kernels.hpp"

namespace cuguard::detail::emulator {
namespace {

using shared_call = std::shared_ptr<const kernel_call>;

// `Parameters` is a struct or its V2 form, which has the same members.
template <class Parameters>
node_maker kernel_node(const Parameters* p) {
  if (p && p->extra) stop_at_missing_routine("CUDA runtime", "cudaKernelNodeParams::extra");
  return [p](machine& m, const graph_node& replaced) {
    // The parameters leave out whether a captured launch was cooperative.
    const shared_call* const before = std::get_if<shared_call>(&replaced.parameters);
    launch_shape shape = before ? (*before)->shape() : launch_shape{};
    shape.grid = required(p).gridDim;
    shape.block = p->blockDim;
    shape.shared_bytes = p->sharedMemBytes;
    const auto queue = [&](machine&, cudaStream_t stream) {
      launch_kernel(m, p->func, shape, p->kernelParams, stream);
    };
    return captured_node(cudaGraphNodeTypeKernel, queue)(m, replaced);
  };
}

node_maker copy_node(const cudaMemcpy3DParms* p) {
  return [p](machine& m, const graph_node& replaced) {
    const auto queue = [&](machine&, cudaStream_t stream) { copy(m, required(p), stream, form::async); };
    graph_node made = captured_node(cudaGraphNodeTypeMemcpy, queue)(m, replaced);
    made.parameters = *p;
    return made;
  };
}

node_maker copy_node(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return captured_node(cudaGraphNodeTypeMemcpy, [=](machine& m, cudaStream_t stream) {
    copy(m, to, from, bytes, kind, stream, form::async);
  });
}

template <class Parameters>
node_maker memset_node(const Parameters* p) {
  return captured_node(cudaGraphNodeTypeMemset, [p](machine& m, cudaStream_t stream) {
    const std::size_t unit = required(p).elementSize;
    require((unit == 1 || unit == 2 || unit == 4) && reinterpret_cast<std::uintptr_t>(p->dst) % unit == 0);
    std::size_t width = 0;
    require(!__builtin_mul_overflow(p->width, unit, &width));
    const rows target(p->dst, p->height == 1 ? width : p->pitch);
    set(m, target, static_cast<int>(p->value), {width, p->height}, stream, form::async, unit);
  });
}

template <class Parameters>
node_maker host_node(const Parameters* p) {
  return [p](machine&, const graph_node&) {
    require(required(p).fn != nullptr);
    graph_node made{cudaGraphNodeTypeHost};
    made.action.host_function = [function = p->fn, data = p->userData] { function(data); };
    made.parameters = cudaHostNodeParams{p->fn, p->userData};
    return made;
  };
}

node_maker event_node(cudaGraphNodeType type, cudaEvent_t handle) {
  return [=](machine& m, const graph_node&) { return graph_node{type, {}, nullptr, m.events.at(handle)}; };
}

node_maker child_node(cudaGraph_t handle) {
  return [=](machine& m, const graph_node&) {
    graph_node made{cudaGraphNodeTypeGraph};
    made.child.contents = std::make_shared<graph>(clone_of(m, *m.graphs.at(handle)));
    made.child.contents->is_embedded = true;
    return made;
  };
}

graph_node empty_node(machine&, const graph_node&) { return {cudaGraphNodeTypeEmpty}; }

#if CUGUARD_CUDA_12_2
node_maker node_of_any_type(const cudaGraphNodeParams* p) {
  if (!p) return [](machine&, const graph_node&) -> graph_node { throw failure{cudaErrorInvalidValue}; };
  switch (p->type) {
    case cudaGraphNodeTypeKernel: return kernel_node(&p->kernel);
    case cudaGraphNodeTypeMemcpy: return copy_node(&p->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return memset_node(&p->memset);
    case cudaGraphNodeTypeHost: return host_node(&p->host);
    case cudaGraphNodeTypeGraph: return child_node(p->graph.graph);
    case cudaGraphNodeTypeEmpty: return empty_node;
    case cudaGraphNodeTypeWaitEvent: return event_node(p->type, p->eventWait.event);
    case cudaGraphNodeTypeEventRecord: return event_node(p->type, p->eventRecord.event);
    default:
      stop_at_missing_routine("CUDA runtime", "cudaGraphNodeParams for memory, semaphores or conditions");
  }
}
#endif

// A node that has no work has no parameters either.
template <class Parameters>
Parameters parameters_of(machine& m, cudaGraphNode_t handle, cudaGraphNodeType type) {
  const Parameters* const found = std::get_if<Parameters>(&find_node(m, handle, type).parameters);
  return found ? *found : Parameters{};
}

bool& is_enabled(machine& m, cudaGraphExec_t executable, cudaGraphNode_t handle) {
  graph_node& node = find_node(*m.executables.at(executable), handle);
  require(node.type == cudaGraphNodeTypeKernel || node.type == cudaGraphNodeTypeMemcpy ||
          node.type == cudaGraphNodeTypeMemset);
  return node.is_enabled;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

// The functions that add a node, set it in a graph, and set it in an executable graph.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define CUGUARD_NODE_FUNCTIONS(add, set, set_in_executable, maker, ...)                            \
  cudaError_t add(cudaGraphNode_t* result, cudaGraph_t owner, const cudaGraphNode_t* dependencies, \
                  size_t count, __VA_ARGS__) {                                                     \
    return add_node(result, owner, dependencies, count, maker);                                    \
  }                                                                                                \
  cudaError_t set(cudaGraphNode_t node, __VA_ARGS__) { return set_node(node, maker); }             \
  cudaError_t set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {   \
    return set_node(executable, node, maker);                                                      \
  }

CUGUARD_NODE_FUNCTIONS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams,
                       kernel_node(p), const cudaKernelNodeParams* p)
CUGUARD_NODE_FUNCTIONS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
                       copy_node(p), const cudaMemcpy3DParms* p)
CUGUARD_NODE_FUNCTIONS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
                       cudaGraphExecMemcpyNodeSetParams1D, copy_node(to, from, bytes, kind), void* to,
                       const void* from, size_t bytes, cudaMemcpyKind kind)
CUGUARD_NODE_FUNCTIONS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams,
                       memset_node(p), const cudaMemsetParams* p)
CUGUARD_NODE_FUNCTIONS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
                       host_node(p), const cudaHostNodeParams* p)
CUGUARD_NODE_FUNCTIONS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
                       cudaGraphExecEventRecordNodeSetEvent, event_node(cudaGraphNodeTypeEventRecord, event),
                       cudaEvent_t event)
CUGUARD_NODE_FUNCTIONS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
                       cudaGraphExecEventWaitNodeSetEvent, event_node(cudaGraphNodeTypeWaitEvent, event),
                       cudaEvent_t event)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

#undef CUGUARD_NODE_FUNCTIONS

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t* pDependencies, size_t numDependencies) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, empty_node);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, child_node(childGraph));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                                 cudaGraph_t childGraph) {
  return set_node(hGraphExec, node, child_node(childGraph));
}

#if CUGUARD_CUDA_12_2
cudaError_t cudaGraphAddNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                             const cudaGraphNode_t* pDependencies, const cudaGraphEdgeData* dependencyData,
                             size_t numDependencies, cudaGraphNodeParams* nodeParams) {
  const auto make = [&, of_type = node_of_any_type(nodeParams)](machine& m, const graph_node& replaced) {
    require_ordinary_edges(dependencyData, numDependencies);
    return of_type(m, replaced);
  };
  return add_node(pGraphNode, graph, pDependencies, numDependencies, make);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* nodeParams) {
  return set_node(node, node_of_any_type(nodeParams));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graphExec, cudaGraphNode_t node,
                                       cudaGraphNodeParams* nodeParams) {
  return set_node(graphExec, node, node_of_any_type(nodeParams));
}
#endif

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* pNodeParams) {
  return runtime_call([&](machine& m) {
    const auto call = parameters_of<shared_call>(m, node, cudaGraphNodeTypeKernel);
    const launch_shape& shape = call->shape();
    required(pNodeParams) = {const_cast<void*>(call->kernel()),
                             shape.grid,
                             shape.block,
                             static_cast<unsigned>(shape.shared_bytes),
                             const_cast<void**>(call->arguments()),
                             nullptr};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* pNodeParams) {
  return runtime_call([&](machine& m) {
    required(pNodeParams) = parameters_of<cudaMemcpy3DParms>(m, node, cudaGraphNodeTypeMemcpy);
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* pNodeParams) {
  return runtime_call([&](machine& m) {
    required(pNodeParams) = parameters_of<cudaMemsetParams>(m, node, cudaGraphNodeTypeMemset);
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* pNodeParams) {
  return runtime_call([&](machine& m) {
    required(pNodeParams) = parameters_of<cudaHostNodeParams>(m, node, cudaGraphNodeTypeHost);
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* pGraph) {
  return runtime_call([&](machine& m) {
    embedded_graph& child = find_node(m, node, cudaGraphNodeTypeGraph).child;
    if (!child.handle) child.handle = m.graphs.add(child.contents);
    required(pGraph) = child.handle;
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode, unsigned isEnabled) {
  return runtime_call([&](machine& m) { is_enabled(m, hGraphExec, hNode) = isEnabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode, unsigned* isEnabled) {
  return runtime_call([&](machine& m) { required(isEnabled) = is_enabled(m, hGraphExec, hNode); });
}
