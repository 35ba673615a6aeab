// Events, and the times between them.
#include "runtime/machine.hpp"

using namespace cuguard::detail::emulator;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(event && (flags & ~unsigned{cudaEventBlockingSync | cudaEventDisableTiming}) == 0);
    using state = cuguard::detail::emulator::event;
    *event = m.events.add(std::make_shared<state>(state{host_thread::current().device, flags}));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return runtime_call([&](machine& m) { m.events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    const auto state = m.events.at(event);
    const auto target = m.find_stream(stream);
    require(state->device == target->device, cudaErrorInvalidResourceHandle);
    const auto time = std::make_shared<std::int64_t>();
    m.work.submit(*target, {[&m, time] {
      *time = m.work.clock_nanoseconds();
      return cudaSuccess;
    }});
    state->recorded = target->end();
    state->time = time;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return runtime_call([&](machine& m) {
    const auto state = m.events.at(event);
    return m.work.query({state->recorded}, state->polls) ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return runtime_call([&](machine& m) { m.work.wait({m.events.at(event)->recorded}); });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return runtime_call([&](machine& m) {
    const auto first = m.events.at(start);
    const auto last = m.events.at(end);
    const bool are_timed = ((first->flags | last->flags) & cudaEventDisableTiming) == 0;
    require(are_timed && first->time && last->time && first->device == last->device,
            cudaErrorInvalidResourceHandle);
    if (!first->recorded.is_reached() || !last->recorded.is_reached()) return cudaErrorNotReady;
    required(ms) = static_cast<float>(static_cast<double>(*last->time - *first->time) * 1e-6);
    return cudaSuccess;
  });
}
