// Small helpers around the CUDA runtime.
#pragma once

#include "driver.hpp"

#include <cuguard/error.hpp>

#include <optional>

namespace cuguard::detail {

/// The one instance of T. It is never destroyed, because global buffers die in any order after `main`.
template <class T>
T& forever() {
  alignas(T) static std::byte storage[sizeof(T)];
  static T* const instance = new (storage) T;
  return *instance;
}

/// A public function, as reports name it, and the user's line that called it.
struct call_site {
  const char* name;
  site at;
};

inline void check(cudaError_t status, const call_site& call) {
  if (status != cudaSuccess) throw_status(status, call.name, call.at);
}

/// For a call whose failure is not the user's business: keeps it out of their `cudaGetLastError`.
inline bool succeeded(cudaError_t status) noexcept {
  if (status != cudaSuccess && status == cudaPeekAtLastError()) cudaGetLastError();
  return status == cudaSuccess;
}

/// For a call that can be repeated, and whose failure can neither be thrown nor be made up for: tries twice.
template <class Call>
bool insist(Call call) noexcept {
  return succeeded(call()) || succeeded(call());
}

/// Whether the error lasts until the process ends.
bool kills_context(cudaError_t status) noexcept;

/// Whether the program has initialised CUDA. Asking does not.
bool cuda_has_started() noexcept;

bool runs_on_emulator() noexcept;

/// Whether the caller is a host function or a callback that a stream is running.
bool is_in_host_function() noexcept;

bool is_capturing(cudaStream_t stream) noexcept;

/// Waits for the device. Slower than `cudaDeviceSynchronize`, which would ruin a capture on any thread.
cudaError_t wait_sparing_captures() noexcept;

int device_count() noexcept;

/// 0 if the device cannot say.
int device_attribute(cudaDeviceAttr attribute, int device) noexcept;

/// Makes a CUDA context current for a scope, if one is given. The thread then gets back the one that it had,
/// or none.
class context_scope {
 public:
  explicit context_scope(CUcontext wanted) noexcept;
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope();

 private:
  std::optional<CUcontext> previous_;
};

/// The same with a device's primary context, unless that device is current. `cudaSetDevice` could not go back
/// to a context of the user's own, or to none.
class device_scope {
 public:
  explicit device_scope(std::optional<int> device) noexcept : scope_(retain(device)) {}
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope();

 private:
  CUcontext retain(std::optional<int> device) noexcept;

  std::optional<int> retained_;
  context_scope scope_;
};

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
    return insist([this] { return driver::exchange_capture_mode(&mode_); });
  }

  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
  bool entered_;
};

}  // namespace cuguard::detail
