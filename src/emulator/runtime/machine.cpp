#include "runtime/machine.hpp"

#include <atomic>

#include "device/fatal.hpp"
#include "runtime/faults.hpp"
#include "runtime/process_end.hpp"
#include "runtime/variables.hpp"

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

bool is_switched_on(const char* name) {
  const char* const text = std::getenv(name);
  return text && std::strtol(text, nullptr, 10) != 0;
}

std::atomic<bool> started{false};

}  // namespace

host_thread& host_thread::current() noexcept {
  thread_local host_thread state;
  return state;
}

machine::machine(int devices, std::size_t bytes_per_device)
    : launches_block(is_switched_on("CUDA_LAUNCH_BLOCKING")),
      memory(devices, bytes_per_device),
      work(lock, memory.device_memory()),
      devices_(static_cast<std::size_t>(devices)) {
  watch_for_faults(memory);
  watch_for_process_end(*this);
  started = true;
}

bool machine::has_started() noexcept { return started; }

machine& machine::instance() {
  // ThreadSanitizer sees `call_once` from outside this library, but not the guard of a static.
  static std::once_flag once;
  static machine* only = nullptr;
  std::call_once(once, [] {
    only =
        new machine(static_cast<int>(setting("CUGUARD_EMULATOR_DEVICES", 1, 0, 64)),
                    static_cast<std::size_t>(setting("CUGUARD_EMULATOR_MEMORY_MB", 8192, 1, 1 << 20)) << 20);
  });
  return *only;
}

device_state& machine::device(int ordinal) {
  require(ordinal >= 0 && ordinal < device_count(), cudaErrorInvalidDevice);
  return devices_[static_cast<std::size_t>(ordinal)];
}

void machine::enter(int ordinal) {
  device(ordinal).has_context = true;
  host_thread& caller = host_thread::current();
  caller.device = ordinal;
  caller.has_context = true;
}

void machine::reset(int ordinal) {
  for (const auto& active : captures.on(ordinal)) abandon(active);
  // Other devices may be copying from this one, or to pinned memory that it owns.
  work.wait(work.all_work());
  executables.remove_all_of(ordinal);
  memory.release_all_of(ordinal);
  streams.remove_all_of(ordinal);
  events.remove_all_of(ordinal);
  pools.remove_all_of(ordinal);
  reset_variables(ordinal);
  device(ordinal) = {};
  for (device_state& other : devices_) other.peers.erase(ordinal);
}

std::shared_ptr<stream> machine::make_stream(int ordinal, unsigned flags, int priority) {
  return std::make_shared<stream>(ordinal, ++stream_count_, flags, priority);
}

std::shared_ptr<stream> machine::default_stream(int ordinal, std::uint64_t thread) {
  std::shared_ptr<stream>& found = device(ordinal).default_streams[thread];
  if (!found) {
    found = make_stream(ordinal, cudaStreamDefault, 0);
    found->is_legacy = thread == 0;
  }
  return found;
}

std::shared_ptr<stream> machine::find_stream(cudaStream_t handle) {
  host_thread& caller = host_thread::current();
  if (handle == nullptr || handle == cudaStreamLegacy) return default_stream(caller.device, 0);
  if (handle != cudaStreamPerThread) return streams.at(handle);
  if (caller.number == 0) caller.number = ++thread_count_;
  return default_stream(caller.device, caller.number);
}

std::shared_ptr<stream> machine::use_stream(cudaStream_t handle) {
  auto found = find_stream(handle);
  if (found->is_legacy) captures.admit_legacy_stream(found->device);
  require(!found->capturing || !found->capturing->is_invalidated, cudaErrorStreamCaptureInvalidated);
  return found;
}

std::shared_ptr<stream> machine::use_uncaptured_stream(cudaStream_t handle) {
  auto found = use_stream(handle);
  if (found->capturing) found->capturing->invalidate(cudaErrorStreamCaptureUnsupported);
  return found;
}

void machine::submit(stream& target, cudaGraphNodeType type, operation action, node_parameters parameters) {
  if (target.capturing) {
    captures.append(target, {type, std::move(action), nullptr, nullptr, std::move(parameters)});
  } else {
    work.submit(target, std::move(action));
  }
}

void machine::record(event& recorded, stream& target) {
  const auto time = std::make_shared<std::int64_t>();
  const auto note_time = [this, time] {
    *time = work.clock_nanoseconds();
    return cudaSuccess;
  };
  work.submit(target, {note_time});
  recorded.recorded = target.end();
  recorded.time = time;
  recorded.captured_in = nullptr;
}

const allocation* machine::find_known(const void* address) const {
  const allocation* const found = memory.find(address);
  const auto of_graph = found ? found->of_graph.lock() : nullptr;
  return of_graph && left_by_graphs.count(of_graph) == 0 ? nullptr : found;
}

void machine::abandon(const std::shared_ptr<capture>& active) {
  captures.end(active);
  if (active->owns_graph) graphs.remove(active->graph_handle);
}

}  // namespace cuguard::detail::emulator
