#include "cuda/context_state.hpp"

#include "cuda/capture.hpp"
#include "cuda/forever.hpp"
#include "cuda/os.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace cuguard::detail {
namespace {

std::atomic<context_state*> newest{nullptr};
std::atomic<bool> abandoned{false};

constexpr std::size_t scratch_bytes = 128;

/// A green context shares the memory and the variables of its device's primary one.
struct green_contexts {
  std::mutex mutex;
  std::map<unsigned long long, context_state*> primary_of;  // By id, since a handle may be reused.
};

struct creation_lock : std::mutex {};

context_state* find_state(CUcontext handle) noexcept {
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    if (c->handle == handle && (abandoned || c->exists())) return c;
  }
  unsigned long long id = 0;
  if (handle == nullptr || driver::get_context_id(handle, &id) != cudaSuccess) return nullptr;
  auto& green = forever<green_contexts>();
  const std::lock_guard lock(green.mutex);
  const auto found = green.primary_of.find(id);
  return found != green.primary_of.end() ? found->second : nullptr;
}

/// Frees what a context that could not be completed has.
struct dismantle {
  void operator()(context_state* c) const noexcept {
    if (c->box != nullptr)
      succeeded(c->box == &c->own_box ? cudaHostUnregister(c->box) : cudaFreeHost(c->box));
    for (cudaStream_t stream : {c->private_stream, c->probe_stream}) {
      if (stream != nullptr) succeeded(cudaStreamDestroy(stream));
    }
    succeeded(cudaFree(c->scratch));
    delete c;
  }
};

void map_mailbox(context_state& c) {
  if (succeeded(
          cudaHostRegister(&c.own_box, sizeof(mailbox), cudaHostRegisterMapped | cudaHostRegisterPortable))) {
    c.box = &c.own_box;
  } else {
    void* pinned = nullptr;
    check_cuda(cudaHostAlloc(&pinned, sizeof(mailbox), cudaHostAllocMapped | cudaHostAllocPortable));
    c.box = new (pinned) mailbox{};
  }
  check_cuda(
      driver::get_pointer_attribute(&c.box_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, driver::address(c.box)));
}

context_state& create_state() {
  const relaxed_capture relaxed;
  check_cuda(cudaFree(nullptr));  // Gives the thread a context, if it has none.
  if (context_state* const found = find_current_state()) return *found;

  std::unique_ptr<context_state, dismantle> fresh(new context_state);
  CUcontext current = nullptr;
  check_cuda(driver::get_current_context(&current));
  check_cuda(cudaGetDevice(&fresh->device));
  check_cuda(cudaMalloc(reinterpret_cast<void**>(&fresh->scratch), scratch_bytes));
  check_cuda(driver::get_pointer_attribute(&fresh->handle, CU_POINTER_ATTRIBUTE_CONTEXT,
                                           driver::address(fresh->scratch)));

  context_state* home = find_state(fresh->handle);
  if (home != nullptr) {
    static_cast<void>(std::exchange(fresh->scratch, nullptr));  // Freeing it would wait for the device.
  } else {
    const context_scope scope(fresh->handle);
    // The highest priority keeps bookkeeping from queueing behind the user's kernels.
    int least = 0;
    int greatest = 0;
    check_cuda(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    for (cudaStream_t* stream : {&fresh->private_stream, &fresh->probe_stream})
      check_cuda(cudaStreamCreateWithPriority(stream, cudaStreamNonBlocking, greatest));
    map_mailbox(*fresh);
    fresh->older = newest_state();
    home = fresh.release();
    newest.store(home, std::memory_order_release);
  }
  if (current != home->handle) {
    unsigned long long id = 0;
    check_cuda(driver::get_context_id(current, &id));
    auto& green = forever<green_contexts>();
    const std::lock_guard lock(green.mutex);
    green.primary_of[id] = home;
  }
  return *home;
}

}  // namespace

std::atomic<std::size_t> context_state::part_types{0};

bool context_state::exists() noexcept {
  if (was_reset) return false;
  unsigned long long id = box_id;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const cudaError_t status =
        driver::get_pointer_attribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, driver::address(box));
    if (status == cudaSuccess && id == box_id) break;
    // The last two are the answers in a forked child, and once the driver has shut down.
    if (status == cudaSuccess || status == cudaErrorInvalidValue || status == cudaErrorInitializationError ||
        status == cudaErrorCudartUnloading) {
      was_reset = true;
      break;
    }
  }
  return !was_reset;
}

bool context_state::alive() noexcept { return !abandoned && exists(); }

mailbox* context_state::readable_box() noexcept {
  return box == &own_box || (box != nullptr && !was_reset && (os::can_read(box) || exists())) ? box : nullptr;
}

context_scope context_state::enter() const noexcept {
  CUcontext current = nullptr;
  driver::get_current_context(&current);
  return context_scope(current == handle || find_state(current) == this ? nullptr : handle);
}

// A copy within the device needs one too.
bool context_state::has_room_for_a_kernel() const noexcept {
  if (runs_on_emulator()) return true;
  const auto is_idle = [&] { return succeeded(cudaStreamQuery(probe_stream)); };
  constexpr std::size_t half = scratch_bytes / 2;
  if (!is_idle() ||
      !succeeded(cudaMemcpyAsync(scratch, scratch + half, half, cudaMemcpyDefault, probe_stream)))
    return false;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (std::chrono::steady_clock::now() < deadline && !is_idle()) continue;
  return is_idle();
}

cudaError_t context_state::copy_now(void* to, const void* from, std::size_t bytes) noexcept {
  const calling_for library(emulator::author::bookkeeping);
  const context_scope scope(handle);
  const relaxed_capture relaxed;
  const cudaError_t status = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, private_stream);
  return status == cudaSuccess ? cudaStreamSynchronize(private_stream) : status;
}

// A set of more than a page is a kernel, and would wait until the user's leave it a multiprocessor. An upload
// needs none, but is slow for much memory.
cudaError_t context_state::set_now(void* to, std::uint32_t pattern, std::size_t bytes) noexcept try {
  constexpr std::size_t page = 4096;
  constexpr std::size_t chunk = std::size_t{256} << 10;
  const calling_for library(emulator::author::bookkeeping);
  const context_scope scope(handle);
  const relaxed_capture relaxed;
  cudaError_t status = cudaSuccess;
  if (bytes > page && (bytes <= chunk || !has_room_for_a_kernel())) {
    const std::vector<std::uint32_t> source(std::min(chunk, bytes) / sizeof pattern + 1, pattern);
    for (std::size_t done = 0; done < bytes && status == cudaSuccess; done += chunk) {
      status = cudaMemcpyAsync(static_cast<std::byte*>(to) + done, source.data(),
                               std::min(chunk, bytes - done), cudaMemcpyDefault, private_stream);
    }
    const cudaError_t finished = cudaStreamSynchronize(private_stream);
    return status != cudaSuccess ? status : finished;
  }
  status = pattern == (pattern & 0xFF) * 0x01010101U
               ? cudaMemsetAsync(to, static_cast<int>(pattern & 0xFF), bytes, private_stream)
               : driver::set_32_bits(driver::address(to), pattern, bytes / sizeof pattern, private_stream);
  return status == cudaSuccess ? cudaStreamSynchronize(private_stream) : status;
} catch (const std::bad_alloc&) {
  return cudaErrorMemoryAllocation;
}

cudaError_t context_state::allocate_zeroed(void** memory, std::size_t bytes) noexcept {
  const context_scope scope(handle);
  const relaxed_capture relaxed;
  void* fresh = nullptr;
  cudaError_t status = cudaMalloc(&fresh, bytes);
  if (status != cudaSuccess) return status;
  status = set_now(fresh, 0, bytes);
  if (status == cudaSuccess) {
    *memory = fresh;
  } else {
    cudaFree(fresh);
  }
  return status;
}

context_state* find_current_state() noexcept {
  CUcontext current = nullptr;
  return try_twice([&] { return driver::get_current_context(&current); }) ? find_state(current) : nullptr;
}

context_state& current_state() {
  if (context_state* const found = find_current_state()) return *found;
  const std::lock_guard lock(forever<creation_lock>());
  return create_state();
}

context_state* newest_state() noexcept { return newest.load(std::memory_order_acquire); }

void abandon_states() noexcept { abandoned = true; }

}  // namespace cuguard::detail
