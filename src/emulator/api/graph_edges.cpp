// The shape of a graph: listing its nodes and edges, and changing what depends on what.
#include <algorithm>

#include "runtime/graph_editing.hpp"

namespace cuguard::detail::emulator {
namespace {

using node_list = std::vector<cudaGraphNode_t>;

// With an array, `count` is its size, and what is left of it becomes null. Without, the call only counts.
void give_nodes(const node_list& all, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges, std::size_t& count) {
  require(nodes || !edges);
  for (std::size_t i = 0; nodes && i < count; ++i) nodes[i] = i < all.size() ? all[i] : nullptr;
  if (edges) std::fill_n(edges, count, cudaGraphEdgeData{});
  count = nodes ? std::min(count, all.size()) : all.size();
}

template <class Predicate>
node_list nodes_where(const graph& owner, Predicate is_wanted) {
  node_list found;
  for (const graph_node& node : owner.nodes) {
    if (is_wanted(node)) found.push_back(node.handle);
  }
  return found;
}

// Changes nothing unless each edge is there to remove, or absent to add.
void change_edges(graph& owner, const cudaGraphNode_t* from, const cudaGraphNode_t* to, std::size_t count,
                  bool adds) {
  require(count == 0 || (from && to));
  require(!owner.has_memory_nodes() || adds, cudaErrorNotSupported);
  std::set<std::pair<std::size_t, std::size_t>> edges;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t earlier = owner.required_index_of(from[i]);
    const std::size_t later = owner.required_index_of(to[i]);
    const bool is_there = owner.nodes[later].dependencies.count(earlier) != 0;
    require(earlier != later && is_there != adds && edges.emplace(earlier, later).second);
  }
  for (const auto& [earlier, later] : edges) {
    if (adds) {
      owner.nodes[later].dependencies.insert(earlier);
    } else {
      owner.nodes[later].dependencies.erase(earlier);
    }
  }
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
  return runtime_call([&](machine& m) {
    const auto any = [](const graph_node&) { return true; };
    give_nodes(nodes_where(*m.graphs.at(graph), any), nodes, nullptr, required(numNodes));
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* pRootNodes, size_t* pNumRootNodes) {
  return runtime_call([&](machine& m) {
    const auto is_root = [](const graph_node& node) { return node.dependencies.empty(); };
    give_nodes(nodes_where(*m.graphs.at(graph), is_root), pRootNodes, nullptr, required(pNumRootNodes));
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edgeData, size_t* numEdges) {
  return runtime_call([&](machine& m) {
    require(!from == !to);
    const std::vector<graph_node>& nodes = m.graphs.at(graph)->nodes;
    node_list starts;
    node_list ends;
    for (const graph_node& node : nodes) {
      for (const std::size_t earlier : node.dependencies) starts.push_back(nodes[earlier].handle);
      ends.resize(starts.size(), node.handle);
    }
    std::size_t room = required(numEdges);
    give_nodes(starts, from, nullptr, room);
    give_nodes(ends, to, edgeData, *numEdges);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* pDependencies,
                                         cudaGraphEdgeData* edgeData, size_t* pNumDependencies) {
  return runtime_call([&](machine& m) {
    const node_place place = find_node(m, node);
    node_list found;
    for (const std::size_t earlier : place.node().dependencies)
      found.push_back(place.owner.nodes[earlier].handle);
    give_nodes(found, pDependencies, edgeData, required(pNumDependencies));
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* pDependentNodes,
                                           cudaGraphEdgeData* edgeData, size_t* pNumDependentNodes) {
  return runtime_call([&](machine& m) {
    const node_place place = find_node(m, node);
    const auto depends = [&](const graph_node& other) { return other.dependencies.count(place.index) != 0; };
    give_nodes(nodes_where(place.owner, depends), pDependentNodes, edgeData, required(pNumDependentNodes));
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* pType) {
  return runtime_call([&](machine& m) { required(pType) = find_node(m, node).node().type; });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* pNode, cudaGraphNode_t originalNode,
                                     cudaGraph_t clonedGraph) {
  return runtime_call([&](machine& m) {
    find_node(m, originalNode);
    const auto is_copy = [&](const graph_node& node) { return node.original == originalNode; };
    const node_list copies = nodes_where(*m.graphs.at(clonedGraph), is_copy);
    require(!copies.empty());
    required(pNode) = copies.front();
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                     size_t numDependencies) {
  return runtime_call([&](machine& m) {
    require_ordinary_edges(edgeData, numDependencies);
    change_edges(*m.graphs.at(graph), from, to, numDependencies, true);
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                        size_t numDependencies) {
  return runtime_call([&](machine& m) {
    require_ordinary_edges(edgeData, numDependencies);
    change_edges(*m.graphs.at(graph), from, to, numDependencies, false);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return runtime_call([&](machine& m) {
    const node_place place = find_node(m, node);
    // Capturing streams and events know their nodes by index.
    require(!place.owner.is_being_captured, cudaErrorIllegalState);
    require(!place.owner.has_memory_nodes(), cudaErrorNotSupported);
    forget_embedded_graphs(m, place.node());
    place.owner.remove(place.index);
  });
}
