#include "cuda/os.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>

// What `at_quick_exit` calls. glibc passes these handlers the status, which the standard's cannot learn.
extern "C" int __cxa_at_quick_exit(void (*handler)(void*, int), void* module);

namespace cuguard::detail::os {
namespace {

bool (*end_handler)(way_out) = nullptr;
struct sigaction displaced_by_abort_handler;
volatile std::sig_atomic_t fatal_signal = 0;

// glibc lets a handler exit again: the remaining handlers and destructors still run, under the new status.
void at_exit(int status, void*) {
  if (end_handler(way_out::exit) && status == 0) std::exit(EXIT_FAILURE);
}

void at_quick_exit(void*, int status) {
  if (end_handler(way_out::quick_exit) && status == 0) std::quick_exit(EXIT_FAILURE);
}

void die(int) { std::raise(fatal_signal); }

// The handler is not safe in a signal: the crash may have left a lock held. So an alarm ends the process
// anyway.
void at_crash(int signal, siginfo_t* info, void*) {
  constexpr unsigned seconds_allowed = 3;
  fatal_signal = signal;
  std::signal(signal, SIG_DFL);
  const auto users_alarm_handler = std::signal(SIGALRM, die);
  const unsigned users_alarm = alarm(seconds_allowed);
  end_handler(way_out::crash);
  alarm(users_alarm);
  std::signal(SIGALRM, users_alarm_handler);

  if (signal == SIGABRT) sigaction(signal, &displaced_by_abort_handler, nullptr);
  // A bad instruction runs again by itself, and a core dump then shows it.
  if (info->si_code <= 0) std::raise(signal);
}

}  // namespace

bool can_read(const void* address) noexcept {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

bool is_mapped(const void* address) noexcept {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  unsigned char resident = 0;
  return mincore(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) / page * page), 1,
                 &resident) == 0;
}

bool is_in_loaded_module(const void* address) noexcept {
  Dl_info module{};
  return dladdr(address, &module) != 0;
}

void* find_loaded_function(const char* library, const char* name) noexcept {
  void* const loaded = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return loaded != nullptr ? dlsym(loaded, name) : nullptr;
}

void keep_this_library_loaded() noexcept {
  Dl_info self{};
  if (dladdr(&end_handler, &self) != 0) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

std::size_t processors_allowed() noexcept {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                                                             : 1;
}

void on_fork(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

void on_process_end(bool (*handler)(way_out)) {
  end_handler = handler;
  on_exit(at_exit, nullptr);
  __cxa_at_quick_exit(at_quick_exit, nullptr);

  struct sigaction ours {};
  ours.sa_sigaction = at_crash;
  ours.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGABRT, &ours, &displaced_by_abort_handler);
  // Whoever handles one of these may be able to carry on after it.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction present {};
    if (sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_DFL)
      sigaction(signal, &ours, nullptr);
  }
}

}  // namespace cuguard::detail::os
