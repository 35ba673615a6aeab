#include "runtime/graph.hpp"

#include <algorithm>

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {
namespace {

// Checks and applies a launch's allocations and frees together, so that a refused launch changes nothing.
void account_for_memory(machine& m, const graph& contents, bool frees_on_launch) {
  if (!contents.has_memory_nodes()) return;
  auto allocated = m.left_by_graphs;
  for (const graph_node& node : contents.nodes) {
    if (node.type == cudaGraphNodeTypeMemAlloc)
      require(allocated.insert(node.memory).second || frees_on_launch);
    if (node.type == cudaGraphNodeTypeMemFree) require(allocated.erase(node.memory) != 0);
  }
  m.left_by_graphs = std::move(allocated);
}

void submit_node(machine& m, const graph_node& node, stream& lane, std::vector<mark> after) {
  if (node.type == cudaGraphNodeTypeWaitEvent) after.push_back(node.external_event->recorded);
  operation action = node.action;
  action.after = std::move(after);
  m.work.submit(lane, std::move(action));
  if (node.type == cudaGraphNodeTypeEventRecord) m.record(*node.external_event, lane);
}

}  // namespace

void release_user_object(machine& m, cudaUserObject_t handle, std::uint64_t count) {
  const auto object = m.user_objects.at(handle);
  require(count <= object->references);
  object->references -= count;
  if (object->references != 0) return;
  m.due_destructors.push_back(std::move(object->destroy));
  m.user_objects.remove(handle);
}

user_references::user_references(const user_references& other) : held_(other.held_) {
  for (const auto& [handle, count] : held_) {
    if (const auto object = machine::instance().user_objects.find(handle)) object->references += count;
  }
}

// A program that released more than it owned may have left fewer references than this holds.
user_references::~user_references() {
  machine& m = machine::instance();
  for (const auto& [handle, count] : held_) {
    if (const auto object = m.user_objects.find(handle))
      release_user_object(m, handle, std::min(count, object->references));
  }
}

void user_references::release(cudaUserObject_t handle, unsigned count) {
  const auto found = held_.find(handle);
  require(found != held_.end() && count <= found->second);
  release_user_object(machine::instance(), handle, count);
  found->second -= count;
  if (found->second == 0) held_.erase(found);
}

graph_allocation::~graph_allocation() {
  memory_table& memory = machine::instance().memory;
  const allocation* const listed = memory.find(address_);
  // A reset may have freed it already.
  if (listed && listed->number == number_) memory.release(memory.remove(*listed));
}

bool graph::has_memory_nodes() const noexcept {
  return std::any_of(nodes.begin(), nodes.end(),
                     [](const graph_node& node) { return node.memory != nullptr; });
}

bool graph::has_shape_of(const graph& other) const noexcept {
  const auto match = [](const graph_node& a, const graph_node& b) {
    return a.type == b.type && a.dependencies == b.dependencies;
  };
  return std::equal(nodes.begin(), nodes.end(), other.nodes.begin(), other.nodes.end(), match);
}

void launch_graph(machine& m, executable_graph& executable, stream& target) {
  const std::shared_ptr<const graph> contents = executable.contents;
  account_for_memory(m, *contents, (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);

  // Launches of one executable graph never overlap, whatever their streams.
  m.work.submit(target, {nullptr, {executable.last_launch}});
  const mark start = target.end();

  std::map<std::size_t, std::shared_ptr<stream>> lanes{{0, start.where}};
  std::vector<mark> node_ends;
  for (const graph_node& node : contents->nodes) {
    std::shared_ptr<stream>& lane = lanes[node.branch];
    if (!lane) lane = m.make_stream(target.device, cudaStreamNonBlocking, target.priority);
    std::vector<mark> after{start};
    for (const std::size_t earlier : node.dependencies) after.push_back(node_ends[earlier]);
    submit_node(m, node, *lane, std::move(after));
    node_ends.push_back(lane->end());
  }

  operation finish = keep_alive(contents);
  for (const auto& [branch, lane] : lanes) finish.after.push_back(lane->end());
  m.work.submit(target, std::move(finish));
  executable.last_launch = target.end();
}

}  // namespace cuguard::detail::emulator
