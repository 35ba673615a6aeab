#include "faults/exit.hpp"

#include "checks/stream_conflicts.hpp"
#include "cuda/capture.hpp"
#include "cuda/os.hpp"
#include "faults/collection.hpp"
#include "faults/watchdog.hpp"
#include "records/source_files.hpp"
#include "report/fault_queue.hpp"

#include <cstdlib>
#include <future>
#include <system_error>

namespace cuguard::detail {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> fault_was_uncollected{false};
std::atomic<bool> gave_up_waiting{false};
std::atomic<bool> past_main{false};

/// A kernel may have failed in a context in which the library was never called.
void connect_every_context(CUcontext callers) {
  if (callers != nullptr) {
    const context_scope scope(callers);
    connect_kernels(current_state());
  }
  for (int device = 0; device < device_count(); ++device) {
    unsigned flags = 0;
    int active = 0;
    if (driver::get_primary_state(device, &flags, &active) != cudaSuccess || active == 0) continue;
    const device_scope scope(device);
    connect_kernels(current_state());
  }
}

void wait_for_every_context(CUcontext callers) noexcept {
  const relaxed_capture relaxed;
  try {
    if (!past_main) connect_every_context(callers);
  } catch (const runtime_failure&) {  // NOLINT(bugprone-empty-catch): a lost context is the program's own
                                      // business.
  }
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    if (!c->exists()) continue;
    const context_scope scope(c->handle);
    const waiting_scope waiting;
    succeeded(cudaDeviceSynchronize());
  }
}

/// The wait is on a thread of its own, which can be left behind: a kernel may never end.
void collect_last_faults(std::chrono::seconds patience) try {
  if (!checks_are_on() || !cuda_has_started()) return;
  if (!gave_up_waiting) {
    CUcontext callers = nullptr;
    driver::get_current_context(&callers);
    std::packaged_task<void(CUcontext)> wait(wait_for_every_context);
    const std::future<void> done = wait.get_future();
    std::thread waiter(std::move(wait), callers);
    gave_up_waiting = done.wait_for(patience) != std::future_status::ready;
    gave_up_waiting ? waiter.detach() : waiter.join();
  }
  if (gave_up_waiting) {
    collect_faults(collection::from_host_memory);
  } else {
    collect_faults(collection::after_wait);
    judge_conflicts();
  }
} catch (const std::system_error&) {
  collect_faults(collection::from_host_memory);
}

bool report_uncollected(os::way_out way) noexcept {
  try {
    // The emulator starts its queued work only now, and is slow.
    collect_last_faults(way == os::way_out::crash ? 1s : runs_on_emulator() ? 10s : 2s);
    if (print_pending_faults()) fault_was_uncollected = true;
  } catch (const std::bad_alloc&) {
    if (mail_has_arrived()) fault_was_uncollected = true;
  }
  return fault_was_uncollected;
}

void leave_main() {
  if (past_main) return;
  report_uncollected(os::way_out::exit);
  past_main = true;
  abandon_states();
}

void watch_for_process_end() {
  static std::once_flag once;
  std::call_once(once, [] {
    os::on_process_end([](os::way_out way) {
      if (way == os::way_out::exit) past_main = true;
      return report_uncollected(way);
    });
    // The parent's faults are the parent's to report.
    os::on_fork([] {
      fault_was_uncollected = gave_up_waiting = false;
      forget_queued_faults();
      forget_mail();
      forget_watchdog();
    });
  });
}

}  // namespace

void watch_for_any_end() {
  watch_for_process_end();
  // `exit` destroys the thread's objects first of all. That is the last moment to add a handler for a program
  // that started CUDA and never called the library. Until then this object also keeps the library loaded.
  struct last_moment {
    ~last_moment() {
      os::keep_this_library_loaded();
      if (newest_state() == nullptr) std::atexit(leave_main);
    }
  };
  thread_local const last_moment of_this_thread;
}

void watch_for_exit() {
  static std::atomic<bool> watching{false};
  if (watching.load(std::memory_order_relaxed) || watching.exchange(true)) return;
  watch_for_process_end();
  os::keep_this_library_loaded();
  std::atexit(leave_main);
}

}  // namespace cuguard::detail
