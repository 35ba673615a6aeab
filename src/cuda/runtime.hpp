// Small helpers around the CUDA runtime.
#pragma once

#include "cuda/driver.hpp"
#include "cuda/emulator.hpp"

#include <optional>

namespace cuguard::detail {

/// A CUDA call failed. It is thrown up to `api/`, which knows the user's call and line, and words the error.
struct runtime_failure {
  cudaError_t status;
};

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw runtime_failure{status};
}

/// For a call whose failure is not the user's business: keeps it out of their `cudaGetLastError`.
inline bool succeeded(cudaError_t status) noexcept {
  if (status != cudaSuccess && status == cudaPeekAtLastError()) cudaGetLastError();
  return status == cudaSuccess;
}

/// For a call that can be repeated, and whose failure can neither be thrown nor be made up for: tries twice.
template <class Call>
bool try_twice(Call call) noexcept {
  return succeeded(call()) || succeeded(call());
}

/// Whether the error lasts until the process ends.
bool kills_context(cudaError_t status) noexcept;

/// Whether the program has initialised CUDA. Asking does not.
bool cuda_has_started() noexcept;

/// Whether the caller is a host function or a callback that a stream is running.
bool is_in_host_function() noexcept;

int device_count() noexcept;

/// 0 if the device cannot say.
int device_attribute(cudaDeviceAttr attribute, int device) noexcept;

/// Whether kernels on the current device may use plain host memory.
bool device_can_use_pageable_memory() noexcept;

/// What the runtime knows of an address. Plain host memory and nonsense both come back as unregistered.
cudaPointerAttributes locate(const void* address);

/// Marks a call that blocks until the device has done some work.
class waiting_scope {
 public:
  waiting_scope() noexcept { threads.fetch_add(1, std::memory_order_relaxed); }
  waiting_scope(const waiting_scope&) = delete;
  waiting_scope& operator=(const waiting_scope&) = delete;
  ~waiting_scope() { threads.fetch_sub(1, std::memory_order_relaxed); }

  static inline std::atomic<int> threads{0};
};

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

}  // namespace cuguard::detail
