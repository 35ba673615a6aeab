// Finding, making and changing the nodes of a graph, for the calls that build one without a capture.
#pragma once

#include "runtime/newer_api.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {

/// A node, and the graph that it is in.
struct node_place {
  graph& owner;
  std::size_t index;

  graph_node& node() const { return owner.nodes[index]; }
};

/// These fail the call if there is no such node, or if it has another type.
node_place find_node(machine& m, cudaGraphNode_t handle);
graph_node& find_node(machine& m, cudaGraphNode_t handle, cudaGraphNodeType type);
std::set<std::size_t> find_nodes(const graph& owner, const cudaGraphNode_t* handles, std::size_t count);

/// An executable graph's own copy of a node. Changing it affects only launches that are yet to be made.
graph_node& find_node(executable_graph& executable, cudaGraphNode_t handle);

/// Fails the call unless each edge is an ordinary dependency. Null stands for those.
void require_ordinary_edges(const cudaGraphEdgeData* edges, std::size_t count);

/// A copy whose nodes have handles of their own.
graph clone_of(machine& m, const graph& original);

/// Ends the handles of the graphs that are embedded in a node, at any depth.
void forget_embedded_graphs(machine& m, const graph_node& node);

/// Makes a node, without its place in a graph. `replaced` is the one whose parameters are being set, or else
/// an empty node.
using node_maker = std::function<graph_node(machine& m, const graph_node& replaced)>;

/// Makes a node by capturing what `queue` gives to a stream, so it is checked as that work is. The node has
/// no work if nothing was given, as by a copy of no bytes.
node_maker captured_node(cudaGraphNodeType type, std::function<void(machine&, cudaStream_t)> queue);

// Each of these is a whole runtime call.

cudaError_t add_node(cudaGraphNode_t* result, cudaGraph_t owner, const cudaGraphNode_t* dependencies,
                     std::size_t count, const node_maker& make, const char* name = __builtin_FUNCTION());
cudaError_t set_node(cudaGraphNode_t handle, const node_maker& make, const char* name = __builtin_FUNCTION());
cudaError_t set_node(cudaGraphExec_t executable, cudaGraphNode_t handle, const node_maker& make,
                     const char* name = __builtin_FUNCTION());

}  // namespace cuguard::detail::emulator
