// Making streams, waiting for them, asking about them, and giving them host functions.
#include <algorithm>

#include "device/limits.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

void create(machine& m, cudaStream_t* result, unsigned flags, int priority) {
  require(result && (flags == cudaStreamDefault || flags == cudaStreamNonBlocking));
  const int clamped = std::clamp(priority, limits::greatest_stream_priority, limits::least_stream_priority);
  *result = m.streams.add(m.make_stream(host_thread::current().device, flags, clamped));
}

std::shared_ptr<stream> stream_to_wait_for(machine& m, cudaStream_t handle) {
  auto target = m.use_uncaptured_stream(handle);
  m.captures.admit_unsafe_call();
  return target;
}

operation host_operation(std::function<void()> function) {
  operation call;
  call.host_function = std::move(function);
  return call;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return runtime_call([&](machine& m) { create(m, pStream, flags, priority); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return runtime_call([&](machine& m) { create(m, pStream, flags, 0); });
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return runtime_call([&](machine& m) { create(m, pStream, cudaStreamDefault, 0); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  return runtime_call([&](machine&) {
    if (leastPriority) *leastPriority = limits::least_stream_priority;
    if (greatestPriority) *greatestPriority = limits::greatest_stream_priority;
  });
}

// The scheduler keeps a stream alive while it has work.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    const auto target = m.streams.at(stream);
    if (const auto active = target->capturing; active && active->streams.front() == target) m.abandon(active);
    m.streams.remove(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runtime_call([&](machine& m) { m.work.wait(m.work.work_of(*stream_to_wait_for(m, stream))); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    const auto target = stream_to_wait_for(m, stream);
    return m.work.query(m.work.work_of(*target), target->polls) ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags == cudaEventWaitDefault || flags == cudaEventWaitExternal);
    const auto target = m.use_stream(stream);
    const auto awaited = m.events.at(event);
    if (flags == cudaEventWaitExternal) {
      require(target->capturing != nullptr, cudaErrorIllegalState);
      m.captures.append(*target, {cudaGraphNodeTypeWaitEvent, {}, nullptr, awaited});
    } else if (awaited->captured_in) {
      capture_list::follow(*target, *awaited);
    } else if (target->capturing) {
      if (awaited->recorded.where) target->capturing->invalidate(cudaErrorStreamCaptureIsolation);
    } else if (!awaited->recorded.is_reached()) {
      m.work.submit(*target, {nullptr, {awaited->recorded}});
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return runtime_call([&](machine& m) {
    require(fn != nullptr);
    m.submit(*m.use_stream(stream), cudaGraphNodeTypeHost, host_operation([=] { fn(userData); }),
             cudaHostNodeParams{fn, userData});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData,
                                  unsigned flags) {
  return runtime_call([&](machine& m) {
    require(callback && flags == 0);
    m.work.submit(*m.use_uncaptured_stream(stream),
                  host_operation([=] { callback(stream, cudaSuccess, userData); }));
  });
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long* streamId) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(hStream);
    if (target->capturing) target->capturing->invalidate(cudaErrorStreamCaptureUnsupported);
    required(streamId) = target->id;
  });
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
