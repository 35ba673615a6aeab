#include "exit.hpp"

#include "context.hpp"
#include "faults.hpp"
#include "mailbox.hpp"
#include "races.hpp"
#include "source_files.hpp"
#include "watchdog.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace cuguard::detail {
namespace {

pid_t owning_process = 0;
bool fault_was_uncollected = false;

void report_uncollected() {
  if (getpid() != owning_process) return;  // A forked child has neither the contexts nor the watchdog.
  for (context* c = newest_context(); c != nullptr && any_file_is_checked(); c = c->older) {
    if (!c->alive()) continue;
    const device_scope scope(c->device);
    const waiting_scope waiting;
    cudaDeviceSynchronize();
  }
  collect_faults(collection::after_wait);
  judge_races();
  stop_watchdog();
  abandon_contexts();
  fault_was_uncollected = print_pending_faults();
}

// Runs after every exit handler and static destructor, so that changing the status skips none of them.
[[gnu::destructor]] void set_exit_status() {
  if (!fault_was_uncollected) return;
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

void watch_for_exit() {
  static std::once_flag once;
  std::call_once(once, [] {
    owning_process = getpid();
    // Inside a shared library, `dlclose` would run the handler early and unmap the watchdog's code.
    Dl_info self{};
    if (dladdr(&owning_process, &self) != 0) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    std::atexit(report_uncollected);
  });
}

}  // namespace cuguard::detail
