#include "runtime/graph.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {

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

embedded_graph::embedded_graph(const embedded_graph& other)
    : contents(other.contents ? std::make_shared<graph>(*other.contents) : nullptr) {}

void graph_node::take_work_of(graph_node other) noexcept {
  action = std::move(other.action);
  memory = std::move(other.memory);
  external_event = std::move(other.external_event);
  parameters = std::move(other.parameters);
  child = std::move(other.child);
}

bool graph_node::has_shape_of_work(const graph_node& other) const noexcept {
  return type == other.type && (!child.contents || child.contents->has_shape_of(*other.child.contents));
}

std::optional<std::size_t> graph::index_of(cudaGraphNode_t handle) const noexcept {
  const auto found = std::partition_point(
      nodes.begin(), nodes.end(), [&](const graph_node& node) { return std::less<>()(node.handle, handle); });
  if (found == nodes.end() || found->handle != handle) return std::nullopt;
  return static_cast<std::size_t>(found - nodes.begin());
}

std::size_t graph::required_index_of(cudaGraphNode_t handle) const {
  const auto index = index_of(handle);
  if (!index) throw failure{cudaErrorInvalidValue};
  return *index;
}

void graph::remove(std::size_t index) {
  nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(index));
  for (graph_node& node : nodes) {
    for (const std::size_t earlier : std::exchange(node.dependencies, {})) {
      if (earlier != index) node.dependencies.insert(earlier > index ? earlier - 1 : earlier);
    }
  }
}

bool graph::has_memory_nodes() const noexcept {
  return std::any_of(nodes.begin(), nodes.end(),
                     [](const graph_node& node) { return node.memory != nullptr; });
}

bool graph::has_shape_of(const graph& other) const noexcept {
  const auto match = [](const graph_node& a, const graph_node& b) {
    return a.has_shape_of_work(b) && a.dependencies == b.dependencies;
  };
  return std::equal(nodes.begin(), nodes.end(), other.nodes.begin(), other.nodes.end(), match);
}

void graph::take_identity_of(const graph& other) noexcept {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i].handle = other.nodes[i].handle;
    nodes[i].is_enabled = other.nodes[i].is_enabled;
    if (nodes[i].child.contents) nodes[i].child.contents->take_identity_of(*other.nodes[i].child.contents);
  }
}

void graph::require_no_cycle() const {
  require(running_order().size() == nodes.size());
  for (const graph_node& node : nodes) {
    if (node.child.contents) node.child.contents->require_no_cycle();
  }
}

// Of the nodes that are ready the oldest goes first, so a captured graph runs in the order of its calls.
std::vector<std::size_t> graph::running_order() const {
  std::vector<std::vector<std::size_t>> dependents(nodes.size());
  std::vector<std::size_t> awaited(nodes.size());
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::size_t earlier : nodes[i].dependencies) dependents[earlier].push_back(i);
    awaited[i] = nodes[i].dependencies.size();
    if (awaited[i] == 0) ready.push(i);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t later : dependents[order.back()]) {
      if (--awaited[later] == 0) ready.push(later);
    }
  }
  return order;
}

}  // namespace cuguard::detail::emulator
