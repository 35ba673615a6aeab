#include "runtime/runtime_call.hpp"

#include <cuguard/emulator/failures.hpp>
#include <cuguard/emulator/thread.hpp>
#include <system_error>
#include <utility>

#include "runtime/host_call.hpp"
#include "runtime/self_start.hpp"
#include "runtime/variables.hpp"

namespace cuguard::detail::emulator {
namespace {

struct planned_failure {
  std::size_t calls_left = 0;
  cudaError_t status = cudaSuccess;
  const char* victim = nullptr;
};
thread_local planned_failure plan;

bool is_planned_to_fail(const char* name) noexcept {
  if (plan.calls_left == 0) return false;
  if (--plan.calls_left != 0) return false;
  plan.victim = name;
  return true;
}

void admit(machine& m, needs need) {
  if (need == needs::no_device) return;
  require(m.device_count() != 0, cudaErrorNoDevice);
  if (need == needs::nothing) return;
  if (need != needs::any_context) m.enter(host_thread::current().device);
  require(m.work.sticky_error() == cudaSuccess, m.work.sticky_error());
  if (need == needs::no_capture) m.captures.admit_unsafe_call();
  list_managed_variables(m.memory);
}

// The destructors are the user's code, so they run without the lock.
void destroy_user_objects(machine& m, std::unique_lock<std::mutex>& lock) {
  if (m.due_destructors.empty()) return;
  const host_call call([due = std::exchange(m.due_destructors, {})] {
    for (const auto& destroy : due) destroy();
  });
  lock.unlock();
  call.ends_within(host_call::head_start);
}

cudaError_t attempt(needs need, cudaError_t (*invoke)(void*, machine&), void* body) noexcept {
  if (in_kernel()) return cudaErrorNotPermitted;
  if (host_call::is_caller() && need != needs::context_from_any_thread) return cudaErrorNotPermitted;
  try {
    machine& m = machine::instance();
    const call_in_progress call;
    std::unique_lock lock(m.lock);
    admit(m, need);
    const cudaError_t status = invoke(body, m);
    watch_queued_work(m);
    destroy_user_objects(m, lock);
    return status;
  } catch (const failure& failed) {
    return failed.status;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const std::system_error&) {
    return cudaErrorOperatingSystem;
  }
}

}  // namespace

cudaError_t guarded_call(const char* name, needs need, cudaError_t (*invoke)(void*, machine&),
                         void* body) noexcept {
  const cudaError_t status = is_planned_to_fail(name) ? plan.status : attempt(need, invoke, body);
  if (status != cudaSuccess && status != cudaErrorNotReady) host_thread::current().last_error = status;
  return status;
}

cudaError_t lasting_error() noexcept {
  if (in_kernel()) return cudaSuccess;
  machine& m = machine::instance();
  const std::lock_guard lock(m.lock);
  return m.device_count() == 0 ? cudaErrorNoDevice : m.work.sticky_error();
}

void fail_call(std::size_t nth, cudaError_t status) noexcept { plan = {nth, status, nullptr}; }

const char* failed_call() noexcept { return plan.victim; }

void offer(optional_features features) {
  machine& m = machine::instance();
  const std::lock_guard lock(m.lock);
  m.features = features;
}

std::size_t live_resources() {
  machine& m = machine::instance();
  const std::lock_guard lock(m.lock);
  return m.memory.count_without_symbols() + m.streams.size() + m.events.size();
}

}  // namespace cuguard::detail::emulator
