#include "runtime/process_end.hpp"

#include <pthread.h>

#include <cstdlib>
#include <cuguard/emulator/thread.hpp>
#include <future>

#include "checks/findings.hpp"
#include "device/settings.hpp"
#include "runtime/machine.hpp"
#include "runtime/self_start.hpp"
#include "runtime/status.hpp"

// What `at_quick_exit` calls. glibc passes these handlers the status, which the standard's cannot learn.
extern "C" int __cxa_at_quick_exit(void (*handler)(void*, int), void* module);

namespace cuguard::detail::emulator {
namespace {

constexpr std::chrono::seconds patience_at_exit{10};

bool is_forked_child = false;

void run_remaining_work(machine& m) {
  const std::lock_guard lock(m.lock);
  try {
    // A host function may use what `main` has taken with it.
    if (m.work.host_functions().empty()) m.work.wait(m.work.all_work());
  } catch (const failure&) {  // NOLINT(bugprone-empty-catch): what lost the context has been reported.
  }
  note_all_finished();
}

// glibc lets a handler exit again: the remaining handlers and destructors still run, under the new status.
void finish_at_exit(int status, void* erased) {
  stop_watching_queued_work();
  if (checks_are_on() && !are_findings_kept() && !is_forked_child && !in_kernel()) {
    // On a thread that can be left behind, since a kernel may never end.
    std::packaged_task<void(machine&)> task(run_remaining_work);
    const std::future<void> done = task.get_future();
    std::thread runner(std::move(task), std::ref(*static_cast<machine*>(erased)));
    done.wait_for(patience_at_exit) == std::future_status::ready ? runner.join() : runner.detach();
  }
  if (has_printed_failure() && status == 0) std::exit(EXIT_FAILURE);
}

void finish_at_quick_exit(void*, int status) {
  if (has_printed_failure() && status == 0) std::quick_exit(EXIT_FAILURE);
}

}  // namespace

void watch_for_process_end(machine& m) {
  on_exit(finish_at_exit, &m);
  __cxa_at_quick_exit(finish_at_quick_exit, nullptr);
  // The parent's work and faults are the parent's.
  pthread_atfork(nullptr, nullptr, [] {
    is_forked_child = true;
    stop_watching_queued_work();
    forget_findings();
  });
}

}  // namespace cuguard::detail::emulator
