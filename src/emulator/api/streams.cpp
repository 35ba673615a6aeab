// Making streams, waiting for them, and asking about them.
#include <algorithm>
#include <utility>

#include "device/limits.hpp"
#include "runtime/machine.hpp"

using namespace cuguard::detail::emulator;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return runtime_call([&](machine& m) {
    require(pStream && (flags == cudaStreamDefault || flags == cudaStreamNonBlocking));
    const int clamped = std::clamp(priority, limits::greatest_stream_priority, limits::least_stream_priority);
    *pStream = m.streams.add(m.make_stream(flags, clamped));
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return cudaStreamCreateWithPriority(pStream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  return runtime_call([&](machine&) {
    if (leastPriority) *leastPriority = limits::least_stream_priority;
    if (greatestPriority) *greatestPriority = limits::greatest_stream_priority;
  });
}

// The scheduler keeps a stream alive while it has work.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return runtime_call([&](machine& m) { m.streams.remove(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runtime_call([&](machine& m) { m.work.wait(m.work.work_of(*m.find_stream(stream))); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(stream);
    return m.work.query(m.work.work_of(*target), target->polls) ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags == cudaEventWaitDefault);
    const auto target = m.find_stream(stream);
    const mark recorded = m.events.at(event)->recorded;
    if (!recorded.is_reached()) m.work.submit(*target, {nullptr, {recorded}});
  });
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long* streamId) {
  return runtime_call([&](machine& m) { required(streamId) = m.find_stream(hStream)->id; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return runtime_call([&](machine& m) { required(flags) = m.find_stream(hStream)->flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
  return runtime_call([&](machine& m) { required(priority) = m.find_stream(hStream)->priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
  return runtime_call([&](machine& m) { required(device) = m.find_stream(hStream)->device; });
}

// No stream captures: a program that calls cudaStreamBeginCapture does not link.
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return runtime_call([&](machine& m) {
    m.find_stream(stream);
    required(pCaptureStatus) = cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return runtime_call([&](machine&) { std::swap(required(mode), host_thread::current().capture_mode); },
                      needs::nothing);
}
