#include "faults.hpp"

#include "launch_log.hpp"
#include "mailbox.hpp"
#include "memory.hpp"
#include "races.hpp"
#include "repeat_kernel.hpp"
#include "shared_stream.hpp"
#include "source_files.hpp"
#include "stream_order.hpp"
#include "unwritten_copies.hpp"
#include "warnings.hpp"
#include "watchdog.hpp"

#include <algorithm>
#include <deque>

namespace cuguard {
namespace detail {
namespace {

struct fault_queue {
  struct entry {
    report fault;
    std::thread::id culprit;
    site about;
  };

  std::mutex mutex;
  std::deque<entry> entries;
  std::deque<std::pair<report, site>> warnings;
};

std::atomic<bool> any_pending{false};
std::atomic<bool> any_warning{false};

std::optional<report> take_fault() {
  if (!any_pending) return std::nullopt;
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  if (queue.entries.empty()) return std::nullopt;
  auto chosen = std::find_if(queue.entries.begin(), queue.entries.end(),
                             [](const auto& e) { return e.culprit == std::this_thread::get_id(); });
  if (chosen == queue.entries.end()) chosen = queue.entries.begin();
  report fault = std::move(chosen->fault);
  queue.entries.erase(chosen);
  any_pending = !queue.entries.empty();
  return fault;
}

void give_warnings() {
  auto& queue = forever<fault_queue>();
  while (any_warning.load(std::memory_order_relaxed)) {
    std::unique_lock lock(queue.mutex);
    if (queue.warnings.empty()) return;
    const auto [finding, at] = std::move(queue.warnings.front());
    queue.warnings.pop_front();
    any_warning = !queue.warnings.empty();
    lock.unlock();
    warn(finding, at);
  }
}

report describe_status(cudaError_t status, const char* call) {
  cudaGetLastError();
  if (!kills_context(status)) return report_status(status, call);
  mark_context_lost();
  return report_lost_context(status, call, unsettled_launches());
}

/// Throws the oldest fault, if there is one. Its report says so if the context has been lost since.
void throw_queued_fault(cudaError_t status, site at) {
  std::optional<report> fault = take_fault();
  if (!fault) return;
  succeeded(status);
  if (context* const home = kills_context(status) ? nullptr : find_current_context()) {
    const relaxed_capture relaxed;
    status = cudaStreamQuery(home->private_stream);
    succeeded(status);
  }
  if (kills_context(status)) {
    mark_context_lost();
    fault = report_context_lost_since(std::move(*fault), status);
  }
  raise(*fault, at);
}

/// `stream` is what the call waits for: null for the device, or nothing for an event. `settled` runs if the
/// wait itself went well, and before a fault is thrown.
template <class Wait, class Settled>
void wait(const call_site& call, std::optional<cudaStream_t> stream, Wait blocking_call, Settled settled) {
  const relaxed_capture relaxed;
  cudaError_t status = cudaSuccess;
  if (any_file_is_checked()) {
    const context& home = connected_context(call);
    const waiting_scope waiting;
    status = blocking_call();
    collect_faults(collection::after_wait);
    if (stream && (status == cudaSuccess || kills_context(status))) note_kernels_finished(&home, *stream);
    note_wait();
    if (succeeded(status)) judge_races();
  } else {
    status = blocking_call();
  }
  if (status == cudaSuccess) settled();
  throw_queued_fault(status, call.at);
  check(status, call);
  if (!any_file_is_checked()) return;
  give_warnings();
  review_finished_downloads();
}

void settle(std::uint64_t last, cudaStream_t stream) {
  int device = 0;
  if (last != 0 && succeeded(cudaGetDevice(&device))) settle_launches(last, device, stream);
}

}  // namespace

bool is_fault_queued(site about) {
  if (!any_pending) return false;
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  return std::any_of(queue.entries.begin(), queue.entries.end(),
                     [&](const auto& e) { return same_site(e.about, about); });
}

void queue_fault(report fault, std::thread::id culprit, site about) {
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  queue.entries.push_back({std::move(fault), culprit, about});
  any_pending = true;
}

void queue_warning(report finding, site at) {
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  const bool queued = std::any_of(queue.warnings.begin(), queue.warnings.end(),
                                  [&](const auto& other) { return same_site(other.second, at); });
  if (!queued) queue.warnings.emplace_back(std::move(finding), at);
  any_warning = true;
}

void check_later(cudaError_t status, const char* call) noexcept try {
  if (succeeded(status) || status == cudaErrorCudartUnloading) return;
  if (kills_context(status) && is_context_lost()) return;
  queue_fault(describe_status(status, call), std::this_thread::get_id());
} catch (const std::bad_alloc&) {
  print_without_memory(status, call);
}

void forget_queued_faults() noexcept {
  if (any_pending.exchange(false) || any_warning) new (&forever<fault_queue>()) fault_queue;
  any_warning = false;
}

void throw_status(cudaError_t status, const char* call, site at) {
  const report failure = describe_status(status, call);
  if (failure.facts.context_lost) {
    // An earlier finding is the likelier cause, and one that a destructor made says the same as this.
    collect_faults(collection::from_host_memory);
    throw_queued_fault(status, at);
  }
  raise(failure, at);
}

void poll_faults(cudaStream_t stream, site at) {
  if (!any_pending && !any_warning && !mail_has_arrived()) return;
  if (is_capturing(stream) || is_capturing(cudaStreamLegacy) || any_owned_stream_is_capturing()) return;
  collect_faults(collection::while_running);
  throw_queued_fault(cudaSuccess, at);
  give_warnings();
}

void wait_for_stream(cudaStream_t stream, const call_site& call) {
  const std::uint64_t last = submitted_launches();
  wait(
      call, stream, [&] { return cudaStreamSynchronize(stream); }, [&] { settle(last, stream); });
}

void wait_for_event(cudaEvent_t event, const call_site& call) {
  wait(
      call, std::nullopt, [&] { return cudaEventSynchronize(event); }, [] {});
}

void wait_for_device(const call_site& call) {
  const std::uint64_t last = submitted_launches();
  wait(call, nullptr, synchronize_and_free_garbage, [&] { settle(last, nullptr); });
  load_wanted_repeat_kernel();
}

void wait_for_device_sparing_captures(const call_site& call) {
  wait(call, nullptr, wait_sparing_captures, [] {});
}

bool print_pending_faults() {
  bool any = false;
  try {
    give_warnings();
  } catch (const error& e) {
    print(e);
    any = true;
  }
  for (; const auto fault = take_fault(); any = true) print(report_uncollected(*fault));
  return any;
}

}  // namespace detail

void throw_if_faulted(detail::site at) {
  if (detail::any_file_is_checked()) {
    detail::connected_context({"throw_if_faulted", at});
    detail::judge_races();
  }
  detail::poll_faults(cudaStreamPerThread, at);
}

}  // namespace cuguard
