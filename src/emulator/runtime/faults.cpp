#include "runtime/faults.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "checks/regions.hpp"
#include "device/fatal.hpp"
#include "device/observer.hpp"
#include "device/settings.hpp"

namespace cuguard::detail::emulator {
namespace {

memory_table* watched = nullptr;

struct displaced_handler {
  int signal;
  struct sigaction action;
};
std::array<displaced_handler, 3> displaced{{{SIGSEGV, {}}, {SIGBUS, {}}, {SIGFPE, {}}}};

bool is_traced() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word) {
    if (word == "TracerPid:") return status >> word && word != "0";
  }
  return false;
}

// A debugger stops at every fault, and valgrind cannot resume from one exactly.
bool faults_are_observed() {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  return (preloaded && std::strstr(preloaded, "vgpreload")) || is_traced();
}

[[noreturn]] void report_host_access(const void* address) {
  std::ostringstream report;
  report << "host code touched device memory\n  address    " << address << ", " << watched->describe(address)
         << "\n  at         " << host_place::of_caller().lines().text();
  const auto allocation = region_table::instance().find(address);
  if (allocation && checks_are_on()) report << "\n  allocated  " << allocation->allocated.lines().text();
  report << "\n  hint       copy the data to the host first";
  fatal(report.str());
}

[[noreturn]] void report_division() {
  const unobserved own_work;
  fatal("a kernel divided an integer by zero, or the least integer by -1\n  at         " +
        host_place::of_caller().lines().text() +
        "\n  hint       a card goes on with an unspecified value, and the emulator cannot; test the divisor "
        "first");
}

void on_fault(int signal, siginfo_t* info, void* context) {
  arena& device_memory = watched->device_memory();
  const bool is_access = info->si_code > 0;  // And not a signal that somebody sent.
  if (is_access && in_kernel()) {
    if (signal == SIGFPE) report_division();
    if (device_memory.open_after_fault(info->si_addr)) return;
    block::running().abort(cudaErrorIllegalAddress);
  }
  if (is_access && device_memory.contains(info->si_addr)) report_host_access(info->si_addr);

  const struct sigaction& previous = std::find_if(displaced.begin(), displaced.end(), [&](const auto& each) {
                                       return each.signal == signal;
                                     })->action;
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    sigaction(signal, &previous, nullptr);
    if (!is_access) std::raise(signal);  // An access happens again by itself.
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

// Test frameworks install handlers of their own at any time, and kernels cannot run without this one.
void install_handlers() {
  struct sigaction ours {};
  ours.sa_sigaction = on_fault;
  // The handler leaves a crashed kernel without returning, so it must not block the signal.
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (auto& [signal, action] : displaced) {
    struct sigaction previous {};
    sigaction(signal, &ours, &previous);
    if (previous.sa_sigaction != on_fault) action = previous;
  }
}

// A kernel that overflows its stack leaves the handler none. One spare is enough, as one kernel runs at a
// time.
class signal_stack {
 public:
  signal_stack() noexcept {
    static std::array<std::byte, 128 * 1024> memory;
    const stack_t spare{memory.data(), 0, memory.size()};
    is_installed_ = sigaltstack(&spare, &previous_) == 0;
  }
  signal_stack(const signal_stack&) = delete;
  signal_stack& operator=(const signal_stack&) = delete;
  ~signal_stack() {
    if (is_installed_) sigaltstack(&previous_, nullptr);
  }

 private:
  stack_t previous_{};
  bool is_installed_;
};

std::vector<memory_range> list_allocations() {
  std::vector<memory_range> ranges;
  for (const auto& [address, listed] : watched->listed()) ranges.push_back({address, listed.bytes});
  return ranges;
}

}  // namespace

void trap_thread() noexcept {
  if (is_traced()) {
    // A tracer sees even a signal that is ignored, and one that is no debugger passes it on.
    const auto previous = std::signal(SIGTRAP, SIG_IGN);
    std::raise(SIGTRAP);
    std::signal(SIGTRAP, previous);
  }
  block::running().abort(cudaErrorLaunchFailure);
}

void watch_for_faults(memory_table& memory) {
  watched = &memory;
  install_handlers();
}

cudaError_t run_with_device_memory(grid& kernel) {
  static const bool must_avoid_faults = faults_are_observed();
  if (must_avoid_faults) watched->device_memory().open_all();
  install_handlers();
  const signal_stack spare;
  return kernel.run(list_allocations);
}

}  // namespace cuguard::detail::emulator
