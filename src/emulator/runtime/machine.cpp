#include "runtime/machine.hpp"

#include <cuguard/emulator/thread.hpp>

#include "device/fatal.hpp"
#include "runtime/faults.hpp"

namespace cuguard::detail::emulator {
namespace {

long setting(const char* name, long fallback, long least, long most) {
  const char* const text = std::getenv(name);
  if (!text || *text == '\0') return fallback;
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  if (*end != '\0' || value < least || value > most) {
    fatal(std::string(name) + " is \"" + text + "\", but must be a number from " + std::to_string(least) +
          " to " + std::to_string(most));
  }
  return value;
}

cudaError_t attempt(needs need, cudaError_t (*invoke)(void*, machine&), void* body) noexcept {
  if (in_kernel() || scheduler::in_host_function()) return cudaErrorNotPermitted;
  try {
    machine& m = machine::instance();
    const std::lock_guard lock(m.lock);
    if (m.device_count() == 0) return cudaErrorNoDevice;
    if (need == needs::context && m.work.sticky_error() != cudaSuccess) return m.work.sticky_error();
    return invoke(body, m);
  } catch (const failure& failed) {
    return failed.status;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
}

}  // namespace

host_thread& host_thread::current() noexcept {
  thread_local host_thread state;
  return state;
}

machine::machine(int devices, std::size_t bytes_per_device)
    : memory(devices, bytes_per_device),
      work(lock, memory.device_memory()),
      devices_(static_cast<std::size_t>(devices)) {
  watch_for_faults(memory);
}

machine& machine::instance() {
  static machine& only =
      *new machine(static_cast<int>(setting("CUGUARD_EMULATOR_DEVICES", 1, 0, 64)),
                   static_cast<std::size_t>(setting("CUGUARD_EMULATOR_MEMORY_MB", 8192, 1, 1 << 20)) << 20);
  return only;
}

device_state& machine::device(int ordinal) {
  require(ordinal >= 0 && ordinal < device_count(), cudaErrorInvalidDevice);
  return devices_[static_cast<std::size_t>(ordinal)];
}

std::shared_ptr<stream> machine::make_stream(unsigned flags, int priority) {
  return std::make_shared<stream>(host_thread::current().device, ++stream_count_, flags, priority);
}

std::shared_ptr<stream> machine::find_stream(cudaStream_t handle) {
  const bool is_legacy = handle == nullptr || handle == cudaStreamLegacy;
  if (!is_legacy && handle != cudaStreamPerThread) return streams.at(handle);

  host_thread& caller = host_thread::current();
  if (!is_legacy && caller.number == 0) caller.number = ++thread_count_;
  std::shared_ptr<stream>& found = current_device().default_streams[is_legacy ? 0 : caller.number];
  if (!found) {
    found = make_stream(cudaStreamDefault, 0);
    found->is_legacy = is_legacy;
  }
  return found;
}

cudaError_t guarded_call(needs need, cudaError_t (*invoke)(void*, machine&), void* body) noexcept {
  const cudaError_t status = attempt(need, invoke, body);
  if (status != cudaSuccess && status != cudaErrorNotReady) host_thread::current().last_error = status;
  return status;
}

}  // namespace cuguard::detail::emulator
