#pragma once

#include <driver_types.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "checks/unordered.hpp"
#include "runtime/host_call.hpp"
#include "runtime/memory.hpp"
#include "runtime/newer_api.hpp"

namespace cuguard::detail::emulator {

struct capture;
struct stream;

/// A point in a stream, reached when its first `count` operations have run. One without a stream is reached.
struct mark {
  std::shared_ptr<stream> where;
  std::uint64_t count = 0;

  bool is_reached() const noexcept;
};

struct operation {
  /// Returns `cudaErrorNotReady` to be called again later. Any other error ends the context.
  /// Empty for an operation that only waits.
  std::function<cudaError_t()> work;
  /// What must come first, apart from the stream's earlier operations.
  std::vector<mark> after = {};
  /// The host memory that `work` holds.
  std::size_t staged_bytes = 0;
  /// In place of `work`: the user's host code, which runs without the machine's lock or device memory.
  std::function<void()> host_function = {};
  /// Set for a kernel, a copy or a set, if the checks are on.
  std::shared_ptr<const work_origin> origin = {};
  /// Set when it is queued, if the checks are on.
  std::shared_ptr<traced_work> trace = {};
};

/// An operation that does nothing but own something until the stream has come that far.
inline operation keep_alive(std::shared_ptr<const void> owned) {
  return {[kept = std::move(owned)] { return cudaSuccess; }};
}

/// Tells a loop that polls one stream or event from queries made in passing.
struct poll_history {
  std::uint64_t submission = 0;
  unsigned queries = 0;
};

struct stream : std::enable_shared_from_this<stream> {
  stream(int owner, std::uint64_t unique_id, unsigned creation_flags, int creation_priority)
      : device(owner), id(unique_id), flags(creation_flags), priority(creation_priority) {}

  bool is_blocking() const noexcept { return (flags & cudaStreamNonBlocking) == 0; }
  mark end() { return {shared_from_this(), completed + queue.size()}; }

  int device;
  std::uint64_t id;
  unsigned flags;
  int priority;
  bool is_legacy = false;
  /// What `cudaStreamSetAttribute` has set, other than the priority.
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;

  std::deque<operation> queue;
  std::uint64_t completed = 0;
  /// The position of the last operation that uses memory, and of the last that other streams' may overlap.
  std::uint64_t last_using_memory = 0;
  std::uint64_t last_overlapped = 0;
  std::size_t staged_bytes = 0;
  /// Of the streams that can run, the one with the highest rank goes first.
  std::int64_t rank = 0;
  /// Whether some host thread is running the first operation.
  bool is_running = false;
  /// The first operation, if that is a host function and has started.
  std::unique_ptr<host_call> started_call;
  poll_history polls;
  /// Pooled memory whose free is still queued here, by footprint. This stream may have it again at once.
  std::multimap<std::size_t, allocation> reusable;

  /// While this is set, work becomes nodes that depend on those of the `frontier`.
  std::shared_ptr<capture> capturing;
  std::set<std::size_t> frontier;
  /// The arrays that `cudaStreamGetCaptureInfo` last gave out.
  std::vector<cudaGraphNode_t> reported_nodes;
  std::vector<cudaGraphEdgeData> reported_edges;
};

inline bool mark::is_reached() const noexcept { return !where || where->completed >= count; }

struct event {
  int device;
  unsigned flags;
  mark recorded = {};
  /// The device clock in nanoseconds, set when the last record runs. Null before the first record.
  std::shared_ptr<std::int64_t> time = {};
  poll_history polls = {};
  /// Set if the last record was in a capturing stream, with that stream's frontier.
  std::shared_ptr<capture> captured_in = {};
  std::set<std::size_t> frontier = {};
};

}  // namespace cuguard::detail::emulator
