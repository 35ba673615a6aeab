#pragma once

#include <cuda_runtime_api.h>

#include <cuguard/emulator/failures.hpp>
#include <mutex>
#include <set>

#include "device/limits.hpp"
#include "runtime/capture.hpp"
#include "runtime/handles.hpp"
#include "runtime/memory.hpp"
#include "runtime/scheduler.hpp"

namespace cuguard::detail::emulator {

/// What the runtime keeps for each host thread. It has no destructor, so it outlives the user's statics.
struct host_thread {
  int device = 0;
  /// Whether that device's context is current. The first call that needs one makes it so.
  bool has_context = false;
  /// What `cudaSetDevice` last chose, which holds again once no context is current.
  int chosen_device = 0;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  /// 0 until the thread first uses its own default stream.
  std::uint64_t number = 0;

  static host_thread& current() noexcept;
};

struct kernel_settings {
  std::size_t dynamic_shared_limit = limits::shared_bytes;
  int carveout = cudaSharedmemCarveoutDefault;
};

/// What `cudaDeviceReset` forgets.
struct device_state {
  bool has_context = false;
  /// By `host_thread::number`, with the legacy stream at 0.
  std::map<std::uint64_t, std::shared_ptr<stream>> default_streams;
  cudaMemPool_t default_pool = nullptr;
  cudaMemPool_t chosen_pool = nullptr;
  std::set<int> peers;
  std::map<const void*, kernel_settings> kernels;
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
  std::map<cudaLimit, std::size_t> size_limits{
      {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 1 << 20},
      {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
};

/// The emulated computer: made at first use, never destroyed, and guarded by one lock.
class machine {
 public:
  static machine& instance();
  static bool has_started() noexcept;

  int device_count() const noexcept { return static_cast<int>(devices_.size()); }
  /// Fails the call if there is no such device.
  device_state& device(int ordinal);
  device_state& current_device() { return device(host_thread::current().device); }
  /// Makes a device's context current on the calling thread, and creates it if need be.
  void enter(int ordinal);
  /// Finishes a device's work, then frees and forgets all that belongs to it.
  void reset(int ordinal);

  std::shared_ptr<stream> make_stream(int ordinal, unsigned flags, int priority);
  /// The default stream of the thread with that `host_thread::number`; for 0, the legacy stream.
  std::shared_ptr<stream> default_stream(int ordinal, std::uint64_t thread);
  /// Also resolves the default streams; null means the legacy one.
  std::shared_ptr<stream> find_stream(cudaStream_t handle);
  /// Finds a stream that is about to be given work. Fails the call if the rules of capture forbid that.
  std::shared_ptr<stream> use_stream(cudaStream_t handle);
  /// The same for work that no graph can hold.
  std::shared_ptr<stream> use_uncaptured_stream(cudaStream_t handle);

  /// Queues an operation, or makes it a node if the stream is capturing.
  void submit(stream& target, cudaGraphNodeType type, operation action, node_parameters parameters);
  /// Records an event in a stream that is not capturing.
  void record(event& recorded, stream& target);
  /// Ends a capture and destroys its graph.
  void abandon(const std::shared_ptr<capture>& active);

  /// The allocation that holds an address, as far as the driver tells: it knows a graph's only from a launch
  /// on.
  const allocation* find_known(const void* address) const;

  /// Whether CUDA_LAUNCH_BLOCKING is on.
  const bool launches_block;

  std::mutex lock;
  optional_features features;
  memory_table memory;
  scheduler work;
  capture_list captures;
  handle_table<cudaStream_t, stream> streams;
  handle_table<cudaEvent_t, event> events;
  handle_table<cudaMemPool_t, memory_pool> pools;
  handle_table<cudaGraph_t, graph, cudaErrorInvalidValue> graphs;
  handle_table<cudaGraphExec_t, executable_graph, cudaErrorInvalidValue> executables;
  handle_table<cudaUserObject_t, user_object, cudaErrorInvalidValue> user_objects;
  /// What launches of graphs have allocated and not freed.
  std::set<std::shared_ptr<graph_allocation>> left_by_graphs;
  /// Of the user objects that lost their last reference during the current call.
  std::vector<std::function<void()>> due_destructors;

 private:
  machine(int devices, std::size_t bytes_per_device);

  std::vector<device_state> devices_;
  std::uint64_t stream_count_ = 0;
  std::uint64_t thread_count_ = 0;
};

}  // namespace cuguard::detail::emulator
