#pragma once

#include <set>

#include "runtime/stream.hpp"

namespace cuguard::detail::emulator {

class machine;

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

struct graph_node {
  cudaGraphNodeType type;
  operation action = {};
  /// What an allocation node or a free node is about.
  std::shared_ptr<graph_allocation> memory = {};
  /// What an event node records or waits for.
  std::shared_ptr<event> external_event = {};
  /// Earlier nodes, by index.
  std::set<std::size_t> dependencies = {};
  /// Which of the capture's streams it came from; 0 is the one that began the capture.
  std::size_t branch = 0;
  cudaGraphNode_t handle = nullptr;
};

struct graph {
  std::vector<graph_node> nodes;
  user_references user_objects;
  bool is_being_captured = false;
  /// The latest instantiation, for as long as that exists.
  std::weak_ptr<const struct executable_graph> instance;

  bool has_memory_nodes() const noexcept;
  bool has_shape_of(const graph& other) const noexcept;
};

struct executable_graph {
  int device;
  unsigned long long flags;
  /// A snapshot, which launches that are still queued share.
  std::shared_ptr<const graph> contents;
  mark last_launch = {};
};

/// Queues one run of a graph. Its branches are as free to overtake each other as the captured streams were.
void launch_graph(machine& m, executable_graph& executable, stream& target);

}  // namespace cuguard::detail::emulator
