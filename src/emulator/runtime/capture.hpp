#pragma once

#include <thread>

#include "runtime/graph.hpp"

namespace cuguard::detail::emulator {

/// What lies between a `cudaStreamBeginCapture` and its end.
struct capture {
  std::uint64_t id;
  cudaStreamCaptureMode mode;
  std::thread::id thread;
  cudaGraph_t graph_handle;
  /// Null once the capture has ended.
  std::shared_ptr<graph> result;
  /// The stream that began it, then those that joined by waiting for one of its events.
  std::vector<std::shared_ptr<stream>> streams = {};
  bool is_invalidated = false;
  /// False for a graph that the program made before the capture.
  bool owns_graph = true;
  /// The captured nodes, by index, that the first stream must come after in the end.
  std::set<std::size_t> nodes_to_join = {};

  bool has_ended() const noexcept { return result == nullptr; }
  /// Fails the call, and with it the capture.
  [[noreturn]] void invalidate(cudaError_t status);
};

/// The captures in progress, and the rules that they impose on other calls.
class capture_list {
 public:
  void begin(stream& origin, cudaStreamCaptureMode mode, cudaGraph_t handle, std::shared_ptr<graph> target);
  /// Gives its streams back to ordinary use. Returns why the graph is of no use, if it is not.
  cudaError_t end(const std::shared_ptr<capture>& ending);
  /// The captures that began on a device.
  std::vector<std::shared_ptr<capture>> on(int device) const;

  /// Adds a node after all that a capturing stream has captured or waited for.
  void append(stream& target, graph_node node);
  /// Higher than every earlier one.
  cudaGraphNode_t next_node_handle() noexcept { return reinterpret_cast<cudaGraphNode_t>(++node_count_); }
  /// Makes a stream wait for a captured event, which draws it into the event's capture.
  static void follow(stream& target, const event& captured);

  /// These fail the call if a capture forbids it, and invalidate every capture that does.
  void admit_unsafe_call();
  void admit_device_wait(int device);
  void admit_legacy_stream(int device);

  /// Whether a blocking stream is capturing, so that the legacy stream would have to wait for a graph.
  bool blocks_legacy_stream(int device) const;

 private:
  template <class Predicate>
  void refuse_if(Predicate forbids, cudaError_t status);

  std::vector<std::shared_ptr<capture>> active_;
  std::uint64_t capture_count_ = 0;
  std::uintptr_t node_count_ = 0;
};

}  // namespace cuguard::detail::emulator
