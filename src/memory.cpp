#include "memory.hpp"

#include "faults.hpp"
#include "pinned.hpp"
#include "watchdog.hpp"

#include <limits>

namespace cuguard::detail {
namespace {

cudaError_t find_pool(context& home, cudaMemPool_t& pool) {
  const std::lock_guard lock(home.mutex);
  if (home.pool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = home.device;
    cudaError_t status = cudaMemPoolCreate(&pool, &properties);
    if (status != cudaSuccess) return status;
    // By default a pool gives its memory back at every wait, and is then no faster than cudaMalloc.
    auto keep = std::numeric_limits<std::uint64_t>::max();
    status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    if (status != cudaSuccess) {
      cudaMemPoolDestroy(pool);
      return status;
    }
    home.pool = pool;
  }
  pool = home.pool;
  return cudaSuccess;
}

cudaError_t try_acquire(const record& entry, buffer_facts& facts) {
  auto** const data = reinterpret_cast<void**>(&facts.data);
  switch (facts.kind) {
    case memory::device: return cudaMalloc(data, facts.bytes());
    case memory::pinned: return cudaHostAlloc(data, facts.bytes(), cudaHostAllocPortable);
    case memory::managed: return cudaMallocManaged(data, facts.bytes(), cudaMemAttachGlobal);
    case memory::pitched:
      return cudaMallocPitch(data, &facts.pitch, facts.cols * facts.type.bytes, facts.rows);
    case memory::pooled: break;
  }
  cudaMemPool_t pool = nullptr;
  const cudaError_t status = find_pool(*entry.home, pool);
  return status == cudaSuccess ? cudaMallocFromPoolAsync(data, facts.bytes(), pool, entry.on.get()) : status;
}

/// Gives back all that the library holds and no buffer needs.
void make_room(context& home) {
  const std::lock_guard lock(home.mutex);
  if (home.pool != nullptr) succeeded(cudaMemPoolTrimTo(home.pool, 0));
}

cudaError_t free_pooled(const record& entry) {
  if (entry.made_in_capture) {
    // Outside the capture this fails if the graph never ran, and then there is nothing to free.
    succeeded(cudaFreeAsync(entry.facts.data, entry.on.get()));
    return cudaSuccess;
  }
  if (!is_capturing(entry.on.get())) return cudaFreeAsync(entry.facts.data, entry.on.get());
  // A graph can free only what it allocated.
  const std::lock_guard lock(entry.home->mutex);
  entry.home->garbage.push_back(entry.facts.data);
  return cudaSuccess;
}

}  // namespace

void acquire_memory(record& entry, buffer_facts& facts, const call_site& call) {
  if (facts.bytes() == 0) return;
  const relaxed_capture relaxed;
  cudaError_t status = try_acquire(entry, facts);
  if (status == cudaErrorMemoryAllocation) {
    succeeded(status);
    make_room(*entry.home);
    status = try_acquire(entry, facts);
  }
  if (status == cudaErrorMemoryAllocation) {
    succeeded(status);
    std::size_t free = 0;
    std::size_t total = 0;
    succeeded(cudaMemGetInfo(&free, &total));
    throw out_of_memory(to_error(report_out_of_memory(facts, free, total), call.at));
  }
  check(status, call);
  if (facts.kind == memory::pinned) add_pinned(facts.data, facts.bytes());
}

void free_memory(record& entry) noexcept {
  const buffer_facts& facts = entry.facts;
  if (facts.data == nullptr) return;
  constexpr const char* call = "a buffer's destructor";
  if (facts.kind == memory::pinned) {
    check_later(wait_for_pinned(facts.data), call);
    remove_pinned(facts.data);
  }
  if (!entry.home->alive()) return;

  const relaxed_capture relaxed;
  const device_scope scope(facts.device);
  if (facts.kind == memory::pooled) return check_later(free_pooled(entry), call);
  const waiting_scope waiting;
  check_later(facts.kind == memory::pinned ? cudaFreeHost(facts.data) : cudaFree(facts.data), call);
}

cudaError_t synchronize_and_free_garbage() noexcept {
  int device = 0;
  context* home = succeeded(cudaGetDevice(&device)) ? newest_context() : nullptr;
  while (home != nullptr && home->device != device) home = home->older;

  // Taken first, since what other threads add during the wait may still be in use after it.
  std::vector<void*> garbage;
  if (home != nullptr) {
    const std::lock_guard lock(home->mutex);
    garbage.swap(home->garbage);
  }
  const cudaError_t status = cudaDeviceSynchronize();
  if (garbage.empty() || !home->alive()) return status;
  if (status == cudaSuccess) {
    for (void* memory : garbage) succeeded(cudaFree(memory));
  } else {
    const std::lock_guard lock(home->mutex);
    home->garbage.insert(home->garbage.end(), garbage.begin(), garbage.end());
  }
  return status;
}

}  // namespace cuguard::detail
