#include "context.hpp"

#include "exit.hpp"
#include "warnings.hpp"

#include <memory>

namespace cuguard::detail {
namespace {

std::atomic<context*> newest{nullptr};
std::atomic<bool> abandoned{false};

struct creation_lock : std::mutex {};

context* find_context(int device) {
  for (context* c = newest_context(); c != nullptr; c = c->older) {
    if (c->device == device) return abandoned || c->alive() ? c : nullptr;
  }
  return nullptr;
}

context& create_context(int device, const call_site& call) {
  const relaxed_capture relaxed;
  auto fresh = std::make_unique<context>(device);

  // The highest priority keeps bookkeeping from queueing behind the user's kernels.
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest), call);
  check(cudaStreamCreateWithPriority(&fresh->private_stream, cudaStreamNonBlocking, greatest), call);
  const cudaError_t status =
      cudaHostRegister(&fresh->box, sizeof(mailbox), cudaHostRegisterMapped | cudaHostRegisterPortable);
  if (status != cudaSuccess) cudaStreamDestroy(fresh->private_stream);
  check(status, call);

  fresh->older = newest_context();
  newest.store(fresh.get(), std::memory_order_release);
  watch_for_exit();
  validate_warning_policy();
  return *fresh.release();
}

}  // namespace

bool context::alive() noexcept {
  if (abandoned || was_reset) return false;
  cudaPointerAttributes attributes{};
  if (insist([&] { return cudaPointerGetAttributes(&attributes, &box); }) &&
      attributes.type == cudaMemoryTypeUnregistered) {
    was_reset = true;
  }
  return !was_reset;
}

cudaError_t context::copy_now(void* to, const void* from, std::size_t bytes) noexcept {
  const relaxed_capture relaxed;
  const cudaError_t status = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, private_stream);
  return status == cudaSuccess ? cudaStreamSynchronize(private_stream) : status;
}

cudaError_t context::allocate_zeroed(void** memory, std::size_t bytes) noexcept {
  const relaxed_capture relaxed;
  const device_scope scope(device);
  void* fresh = nullptr;
  cudaError_t status = cudaMalloc(&fresh, bytes);
  if (status != cudaSuccess) return status;
  status = cudaMemsetAsync(fresh, 0, bytes, private_stream);
  if (status == cudaSuccess) status = cudaStreamSynchronize(private_stream);
  if (status == cudaSuccess) {
    *memory = fresh;
  } else {
    cudaFree(fresh);
  }
  return status;
}

context& current_context(const call_site& call) {
  int device = 0;
  check(cudaGetDevice(&device), call);
  if (context* found = find_context(device)) return *found;
  const std::lock_guard lock(forever<creation_lock>());
  context* found = find_context(device);
  return found != nullptr ? *found : create_context(device, call);
}

context* newest_context() noexcept { return newest.load(std::memory_order_acquire); }

void abandon_contexts() noexcept { abandoned = true; }

}  // namespace cuguard::detail
