#include "api/wait.hpp"

#include "api/call.hpp"
#include "checks/all.hpp"
#include "checks/stream_conflicts.hpp"
#include "faults/collection.hpp"
#include "faults/emulator_findings.hpp"
#include "faults/watchdog.hpp"
#include "memory/garbage.hpp"
#include "memory/repeat_kernel.hpp"
#include "records/launch_log.hpp"
#include "report/fault_queue.hpp"
#include "report/settings.hpp"

namespace cuguard {
namespace detail {
namespace {

/// `covered` is the stream whose launches the call waits for, null for all of the device, or nothing.
template <class Wait>
void wait(Wait blocking_call, std::optional<cudaStream_t> covered, site at) {
  const std::uint64_t last = submitted_launches();
  const context_state* const home = checks_are_on() ? &enter_context(at) : nullptr;
  cudaError_t status = cudaSuccess;
  {
    const waiting_scope waiting;
    status = blocking_call();
  }
  collect_faults(collection::after_wait);
  if (covered && (status == cudaSuccess || kills_context(status))) mark_kernels_finished(home, *covered);
  if (succeeded(status)) {
    int device = 0;
    if (covered && last != 0 && succeeded(cudaGetDevice(&device))) settle_launches(last, device, *covered);
    tell_checks(&check::waited);
  }
  // A warning may tell the cause of the fault.
  if (is_anything_queued() && settings::warnings() != settings::warning_policy::raise) give_warnings();
  throw_queued_fault(status, at);
  check_cuda(status);
  give_warnings();
}

}  // namespace

void wait_for_stream(cudaStream_t stream, site at) {
  wait([&] { return cudaStreamSynchronize(stream); }, stream, at);
}

void wait_for_event(cudaEvent_t event, site at) {
  wait([&] { return cudaEventSynchronize(event); }, std::nullopt, at);
}

void wait_for_device_sparing_captures(site at) { wait(wait_sparing_captures, nullptr, at); }

void poll_faults(const work_stream& stream, site at) {
  if (!is_anything_queued() && !mail_has_arrived() && !has_emulator_findings()) return;
  if (stream.captured() || is_capturing(cudaStreamLegacy) || any_owned_stream_is_capturing()) return;
  collect_faults(collection::while_running);
  throw_queued_fault(cudaSuccess, at);
  give_warnings();
}

}  // namespace detail

void synchronize(source_line at) {
  detail::public_call({"synchronize", at}, [&] {
    detail::wait(detail::synchronize_and_free_garbage, nullptr, at);
    detail::load_wanted_repeat_kernel();
    detail::tell_checks(&detail::check::synchronized);
  });
}

void throw_if_faulted(source_line at) {
  detail::public_call({"throw_if_faulted", at}, [&] {
    if (detail::checks_are_on()) {
      detail::enter_context(at);
      detail::judge_conflicts();
    }
    detail::poll_faults(detail::work_stream(cudaStreamPerThread), at);
  });
}

}  // namespace cuguard
