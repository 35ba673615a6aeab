// How the library lives with stream capture.
//
// Every public call runs under `relaxed_capture`, so its bookkeeping ruins no capture. It asks once whether
// its own stream is being captured, and hands that down in a `work_stream`.
#pragma once

#include "cuda/runtime.hpp"

#include <memory>

namespace cuguard::detail {

/// Within its scope, calls such as `cudaMalloc` and `cudaEventQuery` do not ruin any thread's capture.
class relaxed_capture {
 public:
  relaxed_capture() noexcept : entered_(exchange()) {}
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() {
    if (entered_) exchange();
  }

 private:
  bool exchange() noexcept {
    return try_twice([this] { return driver::exchange_capture_mode(&mode_); });
  }

  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
  bool entered_;
};

bool is_capturing(cudaStream_t stream) noexcept;

/// The stream of one call. It asks the runtime each question only when that is needed, and once.
class work_stream {
 public:
  explicit work_stream(cudaStream_t stream) : handle_(stream) {}

  cudaStream_t handle() const { return handle_; }
  /// Whether work goes into a graph, to run later and any number of times.
  bool captured() const noexcept { return captured_ ? *captured_ : captured_.emplace(is_capturing(handle_)); }
  /// Unlike a handle, this is never reused and means the same on every thread. Not for a captured stream.
  unsigned long long identity() const noexcept;

 private:
  cudaStream_t handle_;
  mutable std::optional<bool> captured_;
  mutable unsigned long long identity_ = 0;
};

/// Waits for the device. Slower than `cudaDeviceSynchronize`, which would ruin a capture on any thread.
cudaError_t wait_sparing_captures() noexcept;

/// Whether an address that the runtime does not know may be that of memory which a graph has yet to allocate.
bool may_await_its_graph(const void* address) noexcept;

/// Gives an object to the graph that `stream` is capturing, and returns it.
template <class T>
T& give_to_graph(std::unique_ptr<T> owned, cudaStream_t stream) {
  auto capture = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamGetCaptureInfo(stream, &capture, nullptr, &graph));

  cudaUserObject_t object = nullptr;
  const cudaHostFn_t destroy = [](void* p) { delete static_cast<T*>(p); };
  check_cuda(cudaUserObjectCreate(&object, owned.get(), destroy, 1, cudaUserObjectNoDestructorSync));
  T& given = *owned.release();
  const cudaError_t status = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  if (status != cudaSuccess) cudaUserObjectRelease(object, 1);
  check_cuda(status);
  return given;
}

}  // namespace cuguard::detail
