#include "runtime/self_start.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "device/own_thread.hpp"
#include "runtime/host_activity.hpp"
#include "runtime/machine.hpp"
#include "runtime/status.hpp"

namespace cuguard::detail::emulator {
namespace {

using namespace std::chrono_literals;

constexpr auto look_interval = 5ms;
// Host functions, and the work that they wait for, start after either of these.
constexpr auto sleep_before_host_functions = 20ms;
constexpr auto computing_before_host_functions = 200ms;
// For a poll that the access hooks do not see.
constexpr auto time_before_all_work = 5s;

std::atomic<std::uint64_t> calls_begun{0};
std::atomic<std::uint64_t> calls_ended{0};
std::atomic<bool> has_work{false};
std::atomic<bool> is_stopped{false};

bool is_shared_with_host(const allocation* memory) {
  return memory && (memory->is_host() || memory->is_managed());
}

bool may_wait_for_host_function(const host_activity& host) {
  return host.asleep() >= sleep_before_host_functions || host.computing() >= computing_before_host_functions;
}

bool may_poll_shared_memory(const memory_table& memory, const host_activity& host) {
  if (host.total() >= time_before_all_work) {
    return std::any_of(memory.listed().begin(), memory.listed().end(),
                       [](const auto& entry) { return is_shared_with_host(&entry.second); });
  }
  return std::any_of(host.polled().begin(), host.polled().end(),
                     [&](const void* address) { return is_shared_with_host(memory.find(address)); });
}

// Stops early if the host calls again, which it does once a kernel that runs on has set its flag.
void run_awaited_work(machine& m, const host_activity& host, std::uint64_t calls) {
  const std::lock_guard lock(m.lock);
  std::vector<mark> goals;
  if (may_poll_shared_memory(m.memory, host)) {
    goals = m.work.all_work();
  } else if (may_wait_for_host_function(host)) {
    goals = m.work.host_functions();
  }
  try {
    while (calls_begun == calls && !is_stopped && !m.work.approach(goals)) continue;
    has_work = !m.work.is_idle();
  } catch (const failure&) {
    has_work = false;  // The context is lost, as the host's next call will say.
  }
}

void watch(machine& m) {
  host_activity host;
  for (std::uint64_t calls = 0; !is_stopped; std::this_thread::sleep_for(look_interval)) {
    if (std::exchange(calls, calls_ended) != calls_begun || !has_work) {
      host = {};
      continue;
    }
    host.look(look_interval);
    if (may_wait_for_host_function(host) || !host.polled().empty() || host.total() >= time_before_all_work)
      run_awaited_work(m, host, calls);
  }
}

}  // namespace

call_in_progress::call_in_progress() noexcept { ++calls_begun; }
call_in_progress::~call_in_progress() { ++calls_ended; }

void watch_queued_work(machine& m) {
  static bool has_thread = false;
  has_work.store(!m.work.is_idle(), std::memory_order_relaxed);
  if (m.work.is_idle() || is_stopped || std::exchange(has_thread, true)) return;
  start_own_thread([&m] { watch(m); });
}

void stop_watching_queued_work() noexcept { is_stopped = true; }

}  // namespace cuguard::detail::emulator
