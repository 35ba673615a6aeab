#include "runtime/graph_editing.hpp"

#include <algorithm>
#include <utility>

namespace cuguard::detail::emulator {
namespace {

// Each branch is a stream at a launch, and the scheduler looks through all of them at every step.
constexpr std::size_t most_branches = 64;

graph_node* find_at_any_depth(graph& searched, cudaGraphNode_t handle) {
  if (const auto index = searched.index_of(handle)) return &searched.nodes[*index];
  for (const graph_node& node : searched.nodes) {
    graph_node* const found = node.child.contents ? find_at_any_depth(*node.child.contents, handle) : nullptr;
    if (found) return found;
  }
  return nullptr;
}

void renew_handles(machine& m, graph& copy) {
  for (graph_node& node : copy.nodes) {
    node.original = std::exchange(node.handle, m.captures.next_node_handle());
    if (node.child.contents) renew_handles(m, *node.child.contents);
  }
}

// A node continues a branch that ends at one of its dependencies. Otherwise it starts one, which is free to
// overtake the others, so that a missing dependency shows.
std::size_t branch_after(graph& owner, const std::set<std::size_t>& dependencies) {
  for (const std::size_t earlier : dependencies) {
    const std::size_t branch = owner.nodes[earlier].branch;
    const auto later = owner.nodes.begin() + static_cast<std::ptrdiff_t>(earlier) + 1;
    if (std::none_of(later, owner.nodes.end(), [&](const graph_node& node) { return node.branch == branch; }))
      return branch;
  }
  // Branch 0 runs in the stream of the launch, which no other branch overtakes.
  return 1 + owner.started_branches++ % most_branches;
}

// A stream that is capturing into a graph of its own, which no rule of capture applies to.
class private_capture {
 public:
  explicit private_capture(machine& m)
      : machine_(m), stream_(m.make_stream(host_thread::current().device, cudaStreamNonBlocking, 0)) {
    stream_->capturing = std::make_shared<capture>(
        capture{0, cudaStreamCaptureModeRelaxed, {}, nullptr, std::make_shared<graph>()});
    handle_ = m.streams.add(stream_);
  }
  private_capture(const private_capture&) = delete;
  private_capture& operator=(const private_capture&) = delete;
  ~private_capture() { machine_.streams.remove_if_live(handle_); }

  cudaStream_t handle() const noexcept { return handle_; }
  std::vector<graph_node>& nodes() const noexcept { return stream_->capturing->result->nodes; }

 private:
  machine& machine_;
  std::shared_ptr<stream> stream_;
  cudaStream_t handle_ = nullptr;
};

}  // namespace

node_place find_node(machine& m, cudaGraphNode_t handle) {
  for (const auto& [graph_handle, searched] : m.graphs) {
    if (const auto index = searched->index_of(handle)) return {*searched, *index};
  }
  throw failure{cudaErrorInvalidValue};
}

graph_node& find_node(machine& m, cudaGraphNode_t handle, cudaGraphNodeType type) {
  graph_node& found = find_node(m, handle).node();
  require(found.type == type);
  return found;
}

std::set<std::size_t> find_nodes(const graph& owner, const cudaGraphNode_t* handles, std::size_t count) {
  require(handles || count == 0);
  std::set<std::size_t> found;
  for (std::size_t i = 0; i < count; ++i) require(found.insert(owner.required_index_of(handles[i])).second);
  return found;
}

graph_node& find_node(executable_graph& executable, cudaGraphNode_t handle) {
  if (executable.contents.use_count() > 1)
    executable.contents = std::make_shared<graph>(*executable.contents);
  return required(find_at_any_depth(*executable.contents, handle));
}

void require_ordinary_edges(const cudaGraphEdgeData* edges, std::size_t count) {
  for (std::size_t i = 0; edges && i < count; ++i)
    require(edges[i].type == cudaGraphDependencyTypeDefault && edges[i].from_port == 0,
            cudaErrorNotSupported);
}

graph clone_of(machine& m, const graph& original) {
  require(!original.is_being_captured, cudaErrorIllegalState);
  require(!original.has_memory_nodes(), cudaErrorNotSupported);
  graph copy = original;
  copy.is_embedded = false;
  renew_handles(m, copy);
  return copy;
}

void forget_embedded_graphs(machine& m, const graph_node& node) {
  if (!node.child.contents) return;
  for (const graph_node& inner : node.child.contents->nodes) forget_embedded_graphs(m, inner);
  m.graphs.remove_if_live(node.child.handle);
}

node_maker captured_node(cudaGraphNodeType type, std::function<void(machine&, cudaStream_t)> queue) {
  return [type, give = std::move(queue)](machine& m, const graph_node&) {
    const private_capture scratch(m);
    give(m, scratch.handle());
    return scratch.nodes().empty() ? graph_node{type} : std::move(scratch.nodes().front());
  };
}

cudaError_t add_node(cudaGraphNode_t* result, cudaGraph_t owner, const cudaGraphNode_t* dependencies,
                     std::size_t count, const node_maker& make, const char* name) {
  const auto body = [&](machine& m) {
    require(result != nullptr);
    const auto target = m.graphs.at(owner);
    std::set<std::size_t> earlier = find_nodes(*target, dependencies, count);
    graph_node node = make(m, {cudaGraphNodeTypeEmpty});
    require(!node.memory || !target->is_embedded, cudaErrorNotSupported);
    node.branch = branch_after(*target, earlier);
    node.dependencies = std::move(earlier);
    *result = node.handle = m.captures.next_node_handle();
    target->nodes.push_back(std::move(node));
  };
  return runtime_call(body, needs::context, name);
}

cudaError_t set_node(cudaGraphNode_t handle, const node_maker& make, const char* name) {
  const auto body = [&](machine& m) {
    graph_node& node = find_node(m, handle).node();
    graph_node made = make(m, node);
    require(made.type == node.type);
    forget_embedded_graphs(m, node);
    node.take_work_of(std::move(made));
  };
  return runtime_call(body, needs::context, name);
}

cudaError_t set_node(cudaGraphExec_t executable, cudaGraphNode_t handle, const node_maker& make,
                     const char* name) {
  const auto body = [&](machine& m) {
    graph_node& node = find_node(*m.executables.at(executable), handle);
    graph_node made = make(m, node);
    require(made.has_shape_of_work(node));
    if (made.child.contents) made.child.contents->take_identity_of(*node.child.contents);
    node.take_work_of(std::move(made));
  };
  return runtime_call(body, needs::context, name);
}

}  // namespace cuguard::detail::emulator
