#include "cuda/runtime.hpp"

#include "cuda/os.hpp"

#include <atomic>

namespace cuguard::detail {

bool kills_context(cudaError_t status) noexcept {
  // By number, since not every toolkit names them all.
  const int code = status;
  return code == 226 || code == 700 || code == 702 || code == 710 || (code >= 714 && code <= 719) ||
         code == 721 || code == 810 || code == 911;
}

bool cuda_has_started() noexcept {
  if (runs_on_emulator()) return cuguard_emulator_has_started();
  void* const function = os::find_loaded_function("libcuda.so.1", "cuCtxGetCurrent");
  CUcontext current = nullptr;
  return function != nullptr &&
         reinterpret_cast<decltype(&cuCtxGetCurrent)>(function)(&current) == CUDA_SUCCESS;
}

// The driver has threads of its own for them, and refuses this call there.
bool is_in_host_function() noexcept {
  CUcontext current = nullptr;
  return driver::get_current_context(&current) == cudaErrorNotPermitted;
}

int device_count() noexcept {
  static std::atomic<int> known{0};
  int devices = known.load(std::memory_order_relaxed);
  if (devices == 0 && try_twice([&] { return cudaGetDeviceCount(&devices); }))
    known.store(devices, std::memory_order_relaxed);
  return devices;
}

int device_attribute(cudaDeviceAttr attribute, int device) noexcept {
  int value = 0;
  return try_twice([&] { return cudaDeviceGetAttribute(&value, attribute, device); }) ? value : 0;
}

bool device_can_use_pageable_memory() noexcept {
  int device = 0;
  return succeeded(cudaGetDevice(&device)) && device_attribute(cudaDevAttrPageableMemoryAccess, device) != 0;
}

cudaPointerAttributes locate(const void* address) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, address));
  return attributes;
}

context_scope::context_scope(CUcontext wanted) noexcept {
  CUcontext current = nullptr;
  if (wanted != nullptr && try_twice([&] { return driver::get_current_context(&current); }) &&
      current != wanted && try_twice([&] { return driver::set_current_context(wanted); })) {
    previous_ = current;
  }
}

context_scope::~context_scope() {
  if (previous_) try_twice([this] { return driver::set_current_context(*previous_); });
}

CUcontext device_scope::retain(std::optional<int> device) noexcept {
  int current = 0;
  CUcontext primary = nullptr;
  if (device && device_count() > 1 && try_twice([&] { return cudaGetDevice(&current); }) &&
      current != *device && try_twice([&] { return driver::retain_primary(&primary, *device); })) {
    retained_ = device;
  }
  return primary;
}

device_scope::~device_scope() {
  if (retained_) driver::release_primary(*retained_);
}

}  // namespace cuguard::detail
