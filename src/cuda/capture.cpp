#include "cuda/capture.hpp"

#include "cuda/os.hpp"

namespace cuguard::detail {

bool is_capturing(cudaStream_t stream) noexcept {
  // The driver answers three times as fast, but unlike the runtime it gives the thread no context.
  auto quick = CU_STREAM_CAPTURE_STATUS_NONE;
  if (!runs_on_emulator() && driver::is_capturing(stream, &quick) == cudaSuccess)
    return quick != CU_STREAM_CAPTURE_STATUS_NONE;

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

unsigned long long work_stream::identity() const noexcept {
  if (identity_ == 0) try_twice([&] { return cudaStreamGetId(handle_, &identity_); });
  return identity_;
}

bool may_await_its_graph(const void* address) noexcept {
  return os::is_mapped(address) && !os::can_read(address);
}

}  // namespace cuguard::detail
