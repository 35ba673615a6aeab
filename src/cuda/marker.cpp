#include "cuda/marker.hpp"

#include "cuda/capture.hpp"

#include <mutex>
#include <vector>

namespace cuguard::detail {
namespace {

/// Events to be reused. They go with their context.
struct idle_events {
  std::mutex mutex;
  std::vector<cudaEvent_t> untimed;
  std::vector<cudaEvent_t> timed;

  std::vector<cudaEvent_t>& of(timing kind) { return kind == timing::on ? timed : untimed; }
};

/// Waits for the whole device, counted from 1.
struct device_waits {
  std::atomic<std::uint64_t> begun{0};
  std::atomic<std::uint64_t> ended{0};
};

}  // namespace

cudaError_t marker::synchronize_device(context_state& current) noexcept try {
  auto& waits = current.part<device_waits>();
  const std::uint64_t number = ++waits.begun;
  const cudaError_t status = cudaDeviceSynchronize();
  // A green context waits only for its own streams.
  CUcontext waited_for = nullptr;
  driver::get_current_context(&waited_for);
  if (status == cudaSuccess && waited_for == current.handle) waits.ended = number;
  return status;
} catch (const std::bad_alloc&) {
  return cudaDeviceSynchronize();
}

marker_ptr marker::place(context_state& home, cudaStream_t stream, timing kind) noexcept try {
  auto& events = home.part<idle_events>();
  auto& idle = events.of(kind);
  cudaEvent_t event = nullptr;
  {
    const std::lock_guard lock(events.mutex);
    if (!idle.empty()) {
      event = idle.back();
      idle.pop_back();
    }
  }
  if (event == nullptr) {
    const context_scope scope(home.handle);
    if (!succeeded(
            cudaEventCreateWithFlags(&event, kind == timing::on ? cudaEventDefault : cudaEventDisableTiming)))
      return nullptr;
  }
  const auto placed = std::make_shared<marker>(home, event, kind);
  if (!succeeded(cudaEventRecord(event, stream))) return nullptr;
  placed->first_covering_wait_ = home.part<device_waits>().begun + 1;
  return placed;
} catch (const std::bad_alloc&) {
  return nullptr;
}

marker::~marker() {
  auto& events = home_.part<idle_events>();
  const std::lock_guard lock(events.mutex);
  try {
    events.of(kind_).push_back(event_);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the event is only not reused.
  }
}

bool marker::pending() const noexcept {
  if (home_.part<device_waits>().ended >= first_covering_wait_) reached_ = true;
  if (reached_ || !home_.alive()) return false;
  const context_scope scope(home_.handle);
  const relaxed_capture relaxed;
  const cudaError_t status = cudaEventQuery(event_);
  if (succeeded(status)) reached_ = true;
  return status == cudaErrorNotReady;
}

bool marker::came_before(const marker& other) const noexcept {
  if (!reached_) return false;
  if (other.pending()) return true;
  if (&home_ != &other.home_ || !home_.alive()) return false;  // Two devices have no common clock.
  constexpr float resolution_ms = 0.001F;
  const relaxed_capture relaxed;
  float ms = 0;
  return succeeded(cudaEventElapsedTime(&ms, event_, other.event_)) && ms > resolution_ms;
}

cudaError_t marker::hold_back(cudaStream_t stream) const noexcept {
  return passed() ? cudaSuccess : cudaStreamWaitEvent(stream, event_, 0);
}

cudaError_t marker::wait() const noexcept {
  if (reached_ || !home_.alive()) return cudaSuccess;
  const context_scope scope(home_.handle);
  const relaxed_capture relaxed;
  const waiting_scope waiting;
  return cudaEventSynchronize(event_);
}

}  // namespace cuguard::detail
