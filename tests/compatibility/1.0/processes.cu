// The environment variables, and what ends a process or its context. Some of these print a report.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <numeric>

#include "check.hpp"

using namespace cuguard;

namespace {

__global__ void set(int* flag) { *flag = 1; }
__global__ void trap() { __trap(); }

void large_copy() {
  ints values(std::size_t{1} << 23);
  std::iota(values.begin(), values.end(), 0);
  CHECK(to_vector(to_device(values)) == values);
}

void blocking_launch() {
  host_buffer<int> pinned(1);
  int* const flag = pinned.data();
  *flag = 0;
  launch(set, {1, 1}, flag);
  CHECK(*flag == 1);
}

void lost_context() {
  const auto e = error_of([] {
    launch(trap, {1, 1});
    synchronize();
  });
  CHECK(e && e->kind() == errc::cuda && e->status() != cudaSuccess && e->context_lost());
}

#if CUGUARD_CHECKS
__global__ void ignore(const int*) {}
__global__ void overrun(device_span<int> a) { a[a.size()] = 1; }

/// Gives a kernel the same doubtful pointer twice.
void expect_warnings(int handled, int thrown) {
  set_warning_handler([&](const error& w) { handled -= w.kind() == errc::unallocated; });
  const device_buffer<int> first_use(1);
  const auto* const nowhere = reinterpret_cast<const int*>(4096);
  for (int i = 0; i < 2; ++i) {
    thrown -= throws(errc::unallocated, [&] { launch(ignore, {1, 1}, nowhere); });
  }
  synchronize();
  set_warning_handler({});
  CHECK(handled == 0 && thrown == 0);
}

void uncollected_fault() {
  device_buffer<int> a(1);
  launch(overrun, {1, 1}, a);
}
#endif

#ifdef CUGUARD_EMULATOR
__global__ void spin(int* flag) {
  while (atomicAdd(flag, 0) == 0) {
  }
}

void expect_machine(int devices, std::size_t mebibytes) {
  int count = 0;
  std::size_t free = 0, total = 0;
  throw_on_error(cudaGetDeviceCount(&count));
  throw_on_error(cudaMemGetInfo(&free, &total));
  CHECK(count == devices && total == mebibytes << 20);
}

void two_devices() {
  expect_machine(2, 8192);
  throw_on_error(cudaSetDevice(1));
  device_buffer<int> remote(1);
  throw_on_error(cudaSetDevice(0));
  CHECK(remote.device() == 1);
  THROWS(wrong_device, launch(overrun, {1, 1}, remote));
}

void endless_spin() {
  auto flag = to_device(ints{0});
  launch(spin, {1, 1}, flag);
  THROWS(cuda, synchronize());
  CHECK(std::clock() < 2 * CLOCKS_PER_SEC);  // The default is 4 seconds.
}
#endif

struct process {
  const char* variable;
  const char* value;
  void (*body)();
  bool succeeds = true;
};

const process processes[] = {
    {"CUGUARD_COPY_THREADS", "0", large_copy},
    {"CUGUARD_COPY_THREADS", "3", large_copy},
    {"CUDA_LAUNCH_BLOCKING", "1", blocking_launch},
    {"CUDA_LAUNCH_BLOCKING", "0", lost_context},
#if CUGUARD_CHECKS
    {"CUDA_LAUNCH_BLOCKING", "0", uncollected_fault, false},
    {"CUGUARD_WARNINGS", "on", [] { expect_warnings(1, 0); }},
    {"CUGUARD_WARNINGS", "error", [] { expect_warnings(0, 2); }},
    {"CUGUARD_WARNINGS", "off", [] { expect_warnings(0, 0); }},
#endif
#ifdef CUGUARD_EMULATOR
    {"CUGUARD_EMULATOR_DEVICES", "2", two_devices},
    {"CUGUARD_EMULATOR_MEMORY_MB", "64", [] { expect_machine(1, 64); }},
    {"CUGUARD_EMULATOR_SPIN_SECONDS", "0.1", endless_spin},
#endif
};

}  // namespace

void run_process(const std::string& name) { processes[std::stoul(name)].body(); }

void check_processes(const char* program) {
  int number = 0;
  for (const process& p : processes) {
    const std::string name = std::to_string(number++);
    const std::string setting = std::string(p.variable) + "=" + p.value;
    const pid_t child = fork();
    if (child == 0) {
      execl("/usr/bin/env", "env", setting.c_str(), program, name.c_str(), nullptr);
      _exit(127);
    }
    int status = 0;
    const bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    check(exited && (WEXITSTATUS(status) == 0) == p.succeeds, setting.c_str(), "process", number - 1);
  }
}
