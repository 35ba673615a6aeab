// Turning one launch of a graph into work on streams.
#include "runtime/graph.hpp"
#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {
namespace {

// Checks and applies a launch's allocations and frees together, so that a refused launch changes nothing.
void account_for_memory(machine& m, const graph& contents, bool frees_on_launch) {
  if (!contents.has_memory_nodes()) return;
  auto allocated = m.left_by_graphs;
  for (const std::size_t index : contents.running_order()) {
    const graph_node& node = contents.nodes[index];
    if (node.type == cudaGraphNodeTypeMemAlloc)
      require(allocated.insert(node.memory).second || frees_on_launch);
    if (node.type == cudaGraphNodeTypeMemFree) require(allocated.erase(node.memory) != 0);
  }
  m.left_by_graphs = std::move(allocated);
}

void submit_nodes(machine& m, const graph& contents, stream& target, operation finish);

void submit_node(machine& m, const graph_node& node, stream& lane, std::vector<mark> after) {
  if (node.type == cudaGraphNodeTypeWaitEvent) after.push_back(node.external_event->recorded);
  operation action = node.is_enabled ? node.action : operation{};
  action.after = std::move(after);
  m.work.submit(lane, std::move(action));
  if (node.type == cudaGraphNodeTypeEventRecord) m.record(*node.external_event, lane);
  if (node.child.contents) submit_nodes(m, *node.child.contents, lane, {});
}

// The nodes come after what `target` holds, and `finish` is queued there after all of them.
void submit_nodes(machine& m, const graph& contents, stream& target, operation finish) {
  const mark start = target.end();
  std::map<std::size_t, std::shared_ptr<stream>> lanes{{0, start.where}};
  std::vector<mark> node_ends(contents.nodes.size());
  for (const std::size_t index : contents.running_order()) {
    const graph_node& node = contents.nodes[index];
    std::shared_ptr<stream>& lane = lanes[node.branch];
    if (!lane) lane = m.make_stream(target.device, cudaStreamNonBlocking, target.priority);
    std::vector<mark> after{start};
    for (const std::size_t earlier : node.dependencies) after.push_back(node_ends[earlier]);
    submit_node(m, node, *lane, std::move(after));
    node_ends[index] = lane->end();
  }
  for (const auto& [branch, lane] : lanes) finish.after.push_back(lane->end());
  m.work.submit(target, std::move(finish));
}

}  // namespace

void launch_graph(machine& m, executable_graph& executable, stream& target) {
  const std::shared_ptr<const graph> contents = executable.contents;
  account_for_memory(m, *contents, (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  // Launches of one executable graph never overlap, whatever their streams.
  m.work.submit(target, {nullptr, {executable.last_launch}});
  submit_nodes(m, *contents, target, keep_alive(contents));
  executable.last_launch = target.end();
}

}  // namespace cuguard::detail::emulator
