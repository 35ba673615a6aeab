#pragma once

#include <cuda_runtime_api.h>

#include <mutex>
#include <set>
#include <type_traits>

#include "runtime/handles.hpp"
#include "runtime/memory.hpp"
#include "runtime/scheduler.hpp"

namespace cuguard::detail::emulator {

/// What the runtime keeps for each host thread. It has no destructor, so it outlives the user's statics.
struct host_thread {
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  /// 0 until the thread first uses its own default stream.
  std::uint64_t number = 0;

  static host_thread& current() noexcept;
};

/// Pools give their memory back as soon as it is freed, so they hold nothing but settings.
struct memory_pool {
  int device;
  std::map<cudaMemPoolAttr, std::uint64_t> settings = {};
};

/// What `cudaDeviceReset` forgets.
struct device_state {
  /// By `host_thread::number`, with the legacy stream at 0.
  std::map<std::uint64_t, std::shared_ptr<stream>> default_streams;
  cudaMemPool_t default_pool = nullptr;
  std::set<int> peers;
  std::map<const void*, int> dynamic_shared_limits;
};

/// The emulated computer: made at first use, never destroyed, and guarded by one lock.
class machine {
 public:
  static machine& instance();

  int device_count() const noexcept { return static_cast<int>(devices_.size()); }
  /// Fails the call if there is no such device.
  device_state& device(int ordinal);
  device_state& current_device() { return device(host_thread::current().device); }

  std::shared_ptr<stream> make_stream(unsigned flags, int priority);
  /// Also resolves the default streams; null means the legacy one.
  std::shared_ptr<stream> find_stream(cudaStream_t handle);

  std::mutex lock;
  memory_table memory;
  scheduler work;
  handle_table<cudaStream_t, stream> streams;
  handle_table<cudaEvent_t, event> events;
  handle_table<cudaMemPool_t, memory_pool> pools;

 private:
  machine(int devices, std::size_t bytes_per_device);

  std::vector<device_state> devices_;
  std::uint64_t stream_count_ = 0;
  std::uint64_t thread_count_ = 0;
};

/// Most calls need a context, and repeat the error that lost it. Those that only describe the machine do not.
enum class needs { context, nothing };

cudaError_t guarded_call(needs need, cudaError_t (*invoke)(void* body, machine&), void* body) noexcept;

/// Runs the body of a runtime function under the lock, and keeps the thread's last error. The body takes the
/// machine, and either returns a status or returns nothing for success.
template <class Body>
cudaError_t runtime_call(Body body, needs need = needs::context) noexcept {
  const auto invoke = [](void* erased, machine& m) {
    Body& typed = *static_cast<Body*>(erased);
    if constexpr (std::is_void_v<decltype(typed(m))>) {
      typed(m);
      return cudaSuccess;
    } else {
      return typed(m);
    }
  };
  return guarded_call(need, invoke, &body);
}

}  // namespace cuguard::detail::emulator
