#include "runtime/capture.hpp"

#include <algorithm>
#include <utility>

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {
namespace {

bool has_blocking_stream(const capture& active, int device) {
  return std::any_of(active.streams.begin(), active.streams.end(),
                     [&](const auto& member) { return member->device == device && member->is_blocking(); });
}

// Whether the first stream comes after every node that it must.
bool is_joined(const capture& active) {
  const std::vector<graph_node>& nodes = active.result->nodes;
  std::set<std::size_t> covered = active.streams.front()->frontier;
  for (const graph_node& node : nodes) covered.insert(node.dependencies.begin(), node.dependencies.end());
  return std::includes(covered.begin(), covered.end(), active.nodes_to_join.begin(),
                       active.nodes_to_join.end());
}

void enlist(stream& member, const std::shared_ptr<capture>& active) {
  member.capturing = active;
  active->streams.push_back(member.shared_from_this());
}

}  // namespace

void capture::invalidate(cudaError_t status) {
  is_invalidated = true;
  throw failure{status};
}

void capture_list::begin(stream& origin, cudaStreamCaptureMode mode, cudaGraph_t handle,
                         std::shared_ptr<graph> target) {
  target->is_being_captured = true;
  active_.push_back(std::make_shared<capture>(
      capture{++capture_count_, mode, std::this_thread::get_id(), handle, std::move(target)}));
  enlist(origin, active_.back());
}

cudaError_t capture_list::end(const std::shared_ptr<capture>& ending) {
  const cudaError_t verdict = ending->is_invalidated ? cudaErrorStreamCaptureInvalidated
                              : is_joined(*ending)   ? cudaSuccess
                                                     : cudaErrorStreamCaptureUnjoined;
  for (const auto& member : std::exchange(ending->streams, {})) {
    member->capturing = nullptr;
    member->frontier.clear();
  }
  std::exchange(ending->result, nullptr)->is_being_captured = false;
  active_.erase(std::find(active_.begin(), active_.end(), ending));
  return verdict;
}

std::vector<std::shared_ptr<capture>> capture_list::on(int device) const {
  std::vector<std::shared_ptr<capture>> found;
  std::copy_if(active_.begin(), active_.end(), std::back_inserter(found),
               [&](const auto& active) { return active->streams.front()->device == device; });
  return found;
}

void capture_list::append(stream& target, graph_node node) {
  const auto& streams = target.capturing->streams;
  std::vector<graph_node>& nodes = target.capturing->result->nodes;
  node.branch = static_cast<std::size_t>(
      std::find(streams.begin(), streams.end(), target.shared_from_this()) - streams.begin());
  node.dependencies = std::exchange(target.frontier, {nodes.size()});
  node.handle = next_node_handle();
  target.capturing->nodes_to_join.insert(nodes.size());
  nodes.push_back(std::move(node));
}

void capture_list::follow(stream& target, const event& captured) {
  capture& source = *captured.captured_in;
  require(!source.has_ended());
  require(!source.is_invalidated, cudaErrorStreamCaptureInvalidated);
  if (target.is_legacy) source.invalidate(cudaErrorStreamCaptureImplicit);
  if (!target.capturing) enlist(target, captured.captured_in);
  if (target.capturing != captured.captured_in) {
    source.is_invalidated = true;
    target.capturing->invalidate(cudaErrorStreamCaptureMerge);
  }
  target.frontier.insert(captured.frontier.begin(), captured.frontier.end());
}

template <class Predicate>
void capture_list::refuse_if(Predicate forbids, cudaError_t status) {
  bool is_refused = false;
  for (const auto& active : active_) {
    if (forbids(*active)) is_refused = active->is_invalidated = true;
  }
  require(!is_refused, status);
}

void capture_list::admit_unsafe_call() {
  const cudaStreamCaptureMode own_mode = host_thread::current().capture_mode;
  if (own_mode == cudaStreamCaptureModeRelaxed) return;
  const auto forbids = [&](const capture& active) {
    if (active.thread == std::this_thread::get_id()) return active.mode != cudaStreamCaptureModeRelaxed;
    return active.mode == cudaStreamCaptureModeGlobal && own_mode == cudaStreamCaptureModeGlobal;
  };
  refuse_if(forbids, cudaErrorStreamCaptureUnsupported);
}

void capture_list::admit_device_wait(int device) {
  const auto uses_device = [&](const capture& active) {
    return std::any_of(active.streams.begin(), active.streams.end(),
                       [&](const auto& member) { return member->device == device; });
  };
  refuse_if(uses_device, cudaErrorStreamCaptureUnsupported);
}

void capture_list::admit_legacy_stream(int device) {
  refuse_if([&](const capture& active) { return has_blocking_stream(active, device); },
            cudaErrorStreamCaptureImplicit);
}

bool capture_list::blocks_legacy_stream(int device) const {
  return std::any_of(active_.begin(), active_.end(),
                     [&](const auto& active) { return has_blocking_stream(*active, device); });
}

}  // namespace cuguard::detail::emulator
