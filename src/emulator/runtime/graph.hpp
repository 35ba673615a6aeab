#pragma once

#include <optional>
#include <set>
#include <variant>

#include "runtime/stream.hpp"

namespace cuguard::detail::emulator {

class kernel_call;
class machine;
struct graph;

/// What `cudaUserObjectCreate` makes.
struct user_object {
  std::function<void()> destroy;
  std::uint64_t references;
};

/// Drops references. When none is left, the destructor runs as the current runtime call ends.
void release_user_object(machine& m, cudaUserObject_t handle, std::uint64_t count);

/// The references that one graph holds. A copy holds as many again.
class user_references {
 public:
  user_references() = default;
  user_references(const user_references& other);
  user_references& operator=(const user_references&) = delete;
  ~user_references();

  /// Takes over references that are counted already.
  void adopt(cudaUserObject_t handle, unsigned count) { held_[handle] += count; }
  void release(cudaUserObject_t handle, unsigned count);

 private:
  std::map<cudaUserObject_t, std::uint64_t> held_;
};

/// Memory that a graph allocates. It has one address for all launches, and is held for as long as a graph
/// refers to it or a launch has left it allocated.
class graph_allocation {
 public:
  explicit graph_allocation(const allocation& listed) : address_(listed.address), number_(listed.number) {}
  graph_allocation(const graph_allocation&) = delete;
  graph_allocation& operator=(const graph_allocation&) = delete;
  ~graph_allocation();

 private:
  std::byte* address_;
  std::uint64_t number_;
};

/// The graph that a child node holds. A copy holds a copy of it.
struct embedded_graph {
  embedded_graph() = default;
  embedded_graph(const embedded_graph& other);
  embedded_graph(embedded_graph&&) noexcept = default;
  embedded_graph& operator=(embedded_graph&&) noexcept = default;

  std::shared_ptr<graph> contents;
  /// Null until the program asks for one.
  cudaGraph_t handle = nullptr;
};

/// What `cudaGraphKernelNodeGetParams` and its kin give back.
using node_parameters = std::variant<std::monostate, std::shared_ptr<const kernel_call>, cudaMemcpy3DParms,
                                     cudaMemsetParams, cudaHostNodeParams>;

struct graph_node {
  cudaGraphNodeType type;
  operation action = {};
  /// What an allocation node or a free node is about.
  std::shared_ptr<graph_allocation> memory = {};
  /// What an event node records or waits for.
  std::shared_ptr<event> external_event = {};
  node_parameters parameters = {};
  embedded_graph child = {};

  // The members above say what the node does, and these where it is.

  /// The nodes that it comes after, by index.
  std::set<std::size_t> dependencies = {};
  /// The nodes of a branch run in one stream. A captured node has the number of its stream, which is 0 for
  /// the one that began the capture.
  std::size_t branch = 0;
  cudaGraphNode_t handle = nullptr;
  /// The node that it is a clone of.
  cudaGraphNode_t original = nullptr;
  bool is_enabled = true;

  void take_work_of(graph_node other) noexcept;
  /// Whether an executable graph can do the work of the one node in place of the other's.
  bool has_shape_of_work(const graph_node& other) const noexcept;
};

struct graph {
  /// In the order of their handles.
  std::vector<graph_node> nodes;
  user_references user_objects;
  bool is_being_captured = false;
  /// Whether a child node owns it.
  bool is_embedded = false;
  /// Counts the branches of the nodes that were not captured.
  std::size_t started_branches = 0;
  /// The latest instantiation, for as long as that exists.
  std::weak_ptr<const struct executable_graph> instance;

  std::optional<std::size_t> index_of(cudaGraphNode_t handle) const noexcept;
  /// Fails the call if the node is not in this graph.
  std::size_t required_index_of(cudaGraphNode_t handle) const;
  /// Removes a node with its edges.
  void remove(std::size_t index);

  bool has_memory_nodes() const noexcept;
  bool has_shape_of(const graph& other) const noexcept;
  /// Gives the nodes the handles and the switches of those of a graph with the same shape.
  void take_identity_of(const graph& other) noexcept;
  /// Fails the call if there is a cycle, here or in an embedded graph.
  void require_no_cycle() const;
  /// The indices of the nodes, with each after its dependencies. A cycle leaves some out.
  std::vector<std::size_t> running_order() const;
};

struct executable_graph {
  int device;
  unsigned long long flags;
  /// A snapshot, which launches that are still queued share.
  std::shared_ptr<graph> contents;
  mark last_launch = {};
};

/// Queues one run of a graph. Its branches are as free to overtake each other as streams are.
void launch_graph(machine& m, executable_graph& executable, stream& target);

}  // namespace cuguard::detail::emulator
