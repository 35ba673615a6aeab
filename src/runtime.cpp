#include "runtime.hpp"

#include <atomic>

namespace cuguard::detail {

bool kills_context(cudaError_t status) noexcept {
  // By number, since not every toolkit names them all.
  const int code = status;
  return code == 226 || code == 700 || code == 702 || code == 710 || (code >= 714 && code <= 719) ||
         code == 721 || code == 810 || code == 911;
}

bool is_capturing(cudaStream_t stream) noexcept {
  auto capture = cudaStreamCaptureStatusNone;
  const cudaError_t status = cudaStreamIsCapturing(stream, &capture);
  // The legacy stream answers with this error while a stream that it would wait for is being captured.
  return succeeded(status) ? capture != cudaStreamCaptureStatusNone
                           : status == cudaErrorStreamCaptureImplicit;
}

cudaError_t wait_sparing_captures() noexcept {
  const relaxed_capture relaxed;
  void* byte = nullptr;
  return succeeded(cudaMalloc(&byte, 1)) ? cudaFree(byte) : cudaDeviceSynchronize();
}

int device_count() noexcept {
  static std::atomic<int> known{0};
  int devices = known.load(std::memory_order_relaxed);
  if (devices == 0 && insist([&] { return cudaGetDeviceCount(&devices); }))
    known.store(devices, std::memory_order_relaxed);
  return devices;
}

int device_attribute(cudaDeviceAttr attribute, int device) noexcept {
  int value = 0;
  return insist([&] { return cudaDeviceGetAttribute(&value, attribute, device); }) ? value : 0;
}

device_scope::device_scope(std::optional<int> device) noexcept {
  int current = 0;
  if (device && device_count() > 1 && insist([&] { return cudaGetDevice(&current); }) && current != *device &&
      insist([&] { return cudaSetDevice(*device); })) {
    previous_ = current;
  }
}

device_scope::~device_scope() {
  if (previous_ >= 0) insist([this] { return cudaSetDevice(previous_); });
}

}  // namespace cuguard::detail
