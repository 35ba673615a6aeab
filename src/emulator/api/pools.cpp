// Stream-ordered allocation.
#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {
namespace {

cudaMemPool_t default_pool(machine& m, int device) {
  cudaMemPool_t& pool = m.device(device).default_pool;
  if (!pool) pool = m.pools.add(std::make_shared<memory_pool>(memory_pool{device}));
  return pool;
}

void* reuse(machine& m, stream& target, std::size_t bytes, int device) {
  const auto found = target.reusable.find(arena::footprint(bytes));
  if (found == target.reusable.end() || found->second.device != device) return nullptr;
  std::byte* const address = target.reusable.extract(found).mapped().address;
  m.memory.add({address, bytes, memory_kind::pooled, device});
  return address;
}

void allocate(machine& m, void** result, std::size_t bytes, cudaMemPool_t pool, stream& target) {
  const int device = m.pools.at(pool)->device;
  required(result) = nullptr;
  if (bytes == 0) return;
  require(bytes <= m.memory.capacity(), cudaErrorMemoryAllocation);
  *result = reuse(m, target, bytes, device);
  if (!*result) *result = m.memory.allocate(bytes, memory_kind::pooled, device);
  if (*result) return;
  m.work.wait(m.work.work_of(device));  // Queued frees may make room.
  *result = m.memory.allocate(bytes, memory_kind::pooled, device);
  require(*result != nullptr, cudaErrorMemoryAllocation);
}

void free_in_order(machine& m, const allocation& freed, stream& target) {
  const std::size_t footprint = arena::footprint(freed.bytes);
  target.reusable.emplace(footprint, freed);
  // Equal keys stay in the order of the frees, so this one is first unless it has been reused.
  m.work.submit(target, {[&m, &target, footprint, number = freed.number] {
                  const auto oldest = target.reusable.lower_bound(footprint);
                  if (oldest != target.reusable.end() && oldest->second.number == number) {
                    m.memory.release(target.reusable.extract(oldest).mapped());
                  }
                  return cudaSuccess;
                }});
}

bool is_reuse_policy(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolReuseFollowEventDependencies ||
         attribute == cudaMemPoolReuseAllowOpportunistic ||
         attribute == cudaMemPoolReuseAllowInternalDependencies;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
  return runtime_call([&](machine& m) {
    const cudaMemLocation location = required(poolProps).location;
    require(memPool && poolProps->allocType == cudaMemAllocationTypePinned);
    require(location.type == cudaMemLocationTypeDevice && location.id >= 0 && location.id < m.device_count());
    *memPool = m.pools.add(std::make_shared<memory_pool>(memory_pool{location.id}));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
  return runtime_call([&](machine& m) {
    require(memPool != m.device(m.pools.at(memPool)->device).default_pool);
    m.pools.remove(memPool);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
  return runtime_call([&](machine& m) { required(memPool) = default_pool(m, device); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return runtime_call([&](machine& m) {
    require(value && (is_reuse_policy(attr) || attr == cudaMemPoolAttrReleaseThreshold));
    m.pools.at(memPool)->settings[attr] = is_reuse_policy(attr)
                                              ? std::uint64_t{*static_cast<int*>(value) != 0}
                                              : *static_cast<std::uint64_t*>(value);
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return runtime_call([&](machine& m) {
    const auto pool = m.pools.at(memPool);
    if (is_reuse_policy(attr)) {
      required(static_cast<int*>(value)) =
          static_cast<int>(pool->settings.try_emplace(attr, 1).first->second);
    } else {
      require(attr == cudaMemPoolAttrReleaseThreshold, cudaErrorNotSupported);
      required(static_cast<std::uint64_t*>(value)) = pool->settings[attr];
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t) {
  return runtime_call([&](machine& m) { m.pools.at(memPool); });
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream) {
  return runtime_call([&](machine& m) { allocate(m, ptr, size, memPool, *m.find_stream(stream)); });
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(hStream);
    allocate(m, devPtr, size, default_pool(m, target->device), *target);
  });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(hStream);
    if (!devPtr) return;
    const allocation& listed = required(m.memory.find(devPtr));
    require(listed.address == devPtr &&
            (listed.kind == memory_kind::pooled || listed.kind == memory_kind::device));
    free_in_order(m, m.memory.remove(listed), *target);
  });
}
