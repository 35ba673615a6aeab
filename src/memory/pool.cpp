#include "memory/pool.hpp"

#include "cuda/capture.hpp"

#include <limits>
#include <mutex>
#include <unordered_set>

namespace cuguard::detail {
namespace {

struct pool_state {
  std::atomic<bool> unsupported{false};
  std::mutex mutex;
  cudaMemPool_t pool = nullptr;
  std::unordered_set<int> guests;
};

cudaError_t find_pool(context_state& home, cudaMemPool_t& pool) {
  auto& own = home.part<pool_state>();
  const std::lock_guard lock(own.mutex);
  if (own.pool == nullptr) {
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
    own.pool = pool;
  }
  pool = own.pool;
  return cudaSuccess;
}

// The driver can spin for ever in a thread that ends while a free is queued on its per-thread stream. So that
// stream is drained as the thread ends, and again after each free by a destructor that runs later still.
thread_local bool thread_is_ending = false;

void drain_before_thread_ends(context_state& home) {
  if (thread_is_ending) return;
  struct drain {
    std::unordered_set<context_state*> homes;
    ~drain() {
      thread_is_ending = true;
      for (context_state* used : homes) {
        if (!used->alive()) continue;
        const context_scope scope(used->handle);
        const relaxed_capture relaxed;
        succeeded(cudaStreamSynchronize(cudaStreamPerThread));
      }
    }
  };
  thread_local drain at_exit;
  at_exit.homes.insert(&home);
}

}  // namespace

cudaError_t allocate_from_pool(context_state& home, void** memory, std::size_t bytes, cudaStream_t stream) {
  if (lacks_pools(home)) return cudaErrorNotSupported;
  if (stream == cudaStreamPerThread) drain_before_thread_ends(home);
  cudaMemPool_t pool = nullptr;
  const cudaError_t status = find_pool(home, pool);
  if (status == cudaErrorNotSupported) home.part<pool_state>().unsupported = true;
  return status == cudaSuccess ? cudaMallocFromPoolAsync(memory, bytes, pool, stream) : status;
}

cudaError_t free_to_pool(void* memory, cudaStream_t stream) noexcept {
  const cudaError_t status = cudaFreeAsync(memory, stream);
  if (stream == cudaStreamPerThread && thread_is_ending && !is_capturing(stream))
    succeeded(cudaStreamSynchronize(stream));
  return status;
}

bool has_pool(context_state& home) {
  auto& own = home.part<pool_state>();
  const std::lock_guard lock(own.mutex);
  return own.pool != nullptr;
}

bool lacks_pools(context_state& home) { return home.part<pool_state>().unsupported; }

std::size_t bytes_in_pool(context_state& home) {
  auto& own = home.part<pool_state>();
  const std::lock_guard lock(own.mutex);
  std::uint64_t bytes = 0;
  if (own.pool != nullptr)
    check_cuda(cudaMemPoolGetAttribute(own.pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
  return bytes;
}

void shrink_pool(context_state& home, std::size_t keep) {
  auto& own = home.part<pool_state>();
  const std::lock_guard lock(own.mutex);
  if (own.pool != nullptr) check_cuda(cudaMemPoolTrimTo(own.pool, keep));
}

bool share_pool(context_state& home, int device) {
  if (locate(home.scratch).devicePointer == nullptr) return false;
  auto& own = home.part<pool_state>();
  const std::lock_guard lock(own.mutex);
  if (own.pool == nullptr || own.guests.count(device) != 0) return true;
  const relaxed_capture relaxed;
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, device}, cudaMemAccessFlagsProtReadWrite};
  check_cuda(cudaMemPoolSetAccess(own.pool, &access, 1));
  own.guests.insert(device);
  return true;
}

}  // namespace cuguard::detail
