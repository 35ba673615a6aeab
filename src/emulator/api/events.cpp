// Events, and the times between them.
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

void create(machine& m, cudaEvent_t* result, unsigned flags) {
  require(result && (flags & ~unsigned{cudaEventBlockingSync | cudaEventDisableTiming}) == 0);
  *result = m.events.add(std::make_shared<event>(event{host_thread::current().device, flags}));
}

void record(machine& m, cudaEvent_t handle, cudaStream_t where, unsigned flags) {
  const auto state = m.events.at(handle);
  const auto target = m.use_stream(where);
  require(flags == cudaEventRecordDefault || flags == cudaEventRecordExternal);
  require(state->device == target->device, cudaErrorInvalidResourceHandle);
  if (flags == cudaEventRecordExternal) {
    require(target->capturing != nullptr, cudaErrorIllegalState);
    m.captures.append(*target, {cudaGraphNodeTypeEventRecord, {}, nullptr, state});
  } else if (target->capturing) {
    state->captured_in = target->capturing;
    state->frontier = target->frontier;
  } else {
    m.record(*state, *target);
  }
}

// A captured event stands for nodes of a graph, and the host cannot wait for those.
std::shared_ptr<event> uncaptured_event(machine& m, cudaEvent_t handle) {
  auto state = m.events.at(handle);
  if (state->captured_in) {
    require(!state->captured_in->has_ended());
    state->captured_in->invalidate(cudaErrorCapturedEvent);
  }
  return state;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return runtime_call([&](machine& m) { create(m, event, flags); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return runtime_call([&](machine& m) { create(m, event, cudaEventDefault); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return runtime_call([&](machine& m) { m.events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return runtime_call([&](machine& m) { record(m, event, stream, cudaEventRecordDefault); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return runtime_call([&](machine& m) { record(m, event, stream, flags); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto body = [&](machine& m) {
    const auto state = uncaptured_event(m, event);
    m.captures.admit_unsafe_call();
    return m.work.query({state->recorded}, state->polls) ? cudaSuccess : cudaErrorNotReady;
  };
  return runtime_call(body, needs::context_from_any_thread);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return runtime_call([&](machine& m) {
    const auto state = uncaptured_event(m, event);
    m.captures.admit_unsafe_call();
    m.work.wait({state->recorded});
  });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return runtime_call([&](machine& m) {
    const auto first = uncaptured_event(m, start);
    const auto last = uncaptured_event(m, end);
    const bool are_timed = ((first->flags | last->flags) & cudaEventDisableTiming) == 0;
    require(are_timed && first->time && last->time && first->device == last->device,
            cudaErrorInvalidResourceHandle);
    if (!first->recorded.is_reached() || !last->recorded.is_reached()) return cudaErrorNotReady;
    required(ms) = static_cast<float>(static_cast<double>(*last->time - *first->time) * 1e-6);
    return cudaSuccess;
  });
}
