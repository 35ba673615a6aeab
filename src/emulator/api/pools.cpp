// Stream-ordered allocation.
#include "runtime/graph_editing.hpp"

namespace cuguard::detail::emulator {
namespace {

cudaMemPool_t default_pool(machine& m, int device) {
  require(m.features.memory_pools, cudaErrorNotSupported);
  cudaMemPool_t& pool = m.device(device).default_pool;
  if (!pool) pool = m.pools.add(std::make_shared<memory_pool>(memory_pool{device}));
  return pool;
}

cudaMemPool_t current_pool(machine& m, int device) {
  const cudaMemPool_t chosen = m.device(device).chosen_pool;
  return m.pools.find(chosen) ? chosen : default_pool(m, device);
}

allocation* reuse(machine& m, stream& target, std::size_t bytes, int device) {
  const auto found = target.reusable.find(arena::footprint(bytes));
  if (found == target.reusable.end() || found->second.device != device) return nullptr;
  return &m.memory.add({target.reusable.extract(found).mapped().address, bytes, memory_kind::pooled, device});
}

allocation& find_room(machine& m, stream& target, std::size_t bytes, int device) {
  require(bytes <= m.memory.capacity(), cudaErrorMemoryAllocation);
  allocation* made =
      target.capturing || m.memory.device_memory().is_sparse() ? nullptr : reuse(m, target, bytes, device);
  if (!made) made = m.memory.allocate(bytes, memory_kind::pooled, device);
  if (made) return *made;
  m.work.wait(m.work.work_of(device));  // Queued frees may make room.
  return required(m.memory.allocate(bytes, memory_kind::pooled, device), cudaErrorMemoryAllocation);
}

void allocate(machine& m, void** result, std::size_t bytes, cudaMemPool_t handle, stream& target) {
  const auto pool = m.pools.at(handle);
  if (!target.capturing) m.captures.admit_unsafe_call();
  required(result) = nullptr;
  if (bytes == 0) return;
  require(pool->limit == 0 || bytes <= pool->limit - pool->used, cudaErrorMemoryAllocation);
  allocation& made = find_room(m, target, bytes, pool->device);
  if (target.capturing) {
    const auto owner = std::make_shared<graph_allocation>(made);
    made.of_graph = owner;
    m.captures.append(target, {cudaGraphNodeTypeMemAlloc, {}, owner});
  } else {
    made.pool = pool;
    pool->used += bytes;
    pool->untrimmed = std::max(pool->untrimmed, pool->used);
    pool->most_used = std::max(pool->most_used, pool->used);
    pool->most_reserved = std::max(pool->most_reserved, pool->used);
  }
  *result = made.address;
}

void free_in_order(machine& m, const allocation& freed, stream& target) {
  const std::size_t footprint = arena::footprint(freed.bytes);
  target.reusable.emplace(footprint, freed);
  // Equal keys stay in the order of the frees, so this one is first unless it has been reused.
  const auto release = [&m, &target, footprint, number = freed.number] {
    const auto oldest = target.reusable.lower_bound(footprint);
    if (oldest != target.reusable.end() && oldest->second.number == number)
      m.memory.release(target.reusable.extract(oldest).mapped());
    return cudaSuccess;
  };
  m.work.submit(target, {release});
}

bool is_reuse_policy(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolReuseFollowEventDependencies ||
         attribute == cudaMemPoolReuseAllowOpportunistic ||
         attribute == cudaMemPoolReuseAllowInternalDependencies;
}

std::uint64_t& byte_count(memory_pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
    case cudaMemPoolAttrUsedMemCurrent: return pool.used;
    case cudaMemPoolAttrReservedMemHigh: return pool.most_reserved;
    case cudaMemPoolAttrUsedMemHigh: return pool.most_used;
    default: throw failure{cudaErrorInvalidValue};
  }
}

int device_at(const machine& m, cudaMemLocation location) {
  require(location.type == cudaMemLocationTypeDevice && location.id >= 0 && location.id < m.device_count());
  return location.id;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
  return runtime_call([&](machine& m) {
    require(m.features.memory_pools, cudaErrorNotSupported);
    require(memPool && required(poolProps).allocType == cudaMemAllocationTypePinned);
    *memPool = m.pools.add(std::make_shared<memory_pool>(
        memory_pool{device_at(m, poolProps->location), largest_size_of(*poolProps)}));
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

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return runtime_call([&](machine& m) { required(memPool) = current_pool(m, device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
  return runtime_call([&](machine& m) {
    device_state& state = m.device(device);
    require(m.pools.at(memPool)->device == device);
    state.chosen_pool = memPool;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return runtime_call([&](machine& m) {
    const auto pool = m.pools.at(memPool);
    if (is_reuse_policy(attr)) {
      pool->reuse_policies[attr] = required(static_cast<int*>(value)) != 0;
      return;
    }
    const std::uint64_t bytes = required(static_cast<std::uint64_t*>(value));
    const bool is_peak = attr == cudaMemPoolAttrReservedMemHigh || attr == cudaMemPoolAttrUsedMemHigh;
    require(is_peak ? bytes == 0 : attr == cudaMemPoolAttrReleaseThreshold);
    byte_count(*pool, attr) = is_peak ? pool->used : bytes;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return runtime_call([&](machine& m) {
    const auto pool = m.pools.at(memPool);
    if (is_reuse_policy(attr)) {
      required(static_cast<int*>(value)) = pool->reuse_policies.try_emplace(attr, true).first->second;
    } else if (attr == cudaMemPoolAttrReservedMemCurrent) {
      required(static_cast<std::uint64_t*>(value)) =
          std::max(pool->used, std::min(pool->untrimmed, pool->release_threshold));
    } else {
      required(static_cast<std::uint64_t*>(value)) = byte_count(*pool, attr);
    }
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc* descList, size_t count) {
  return runtime_call([&](machine& m) {
    const auto pool = m.pools.at(memPool);
    require(descList || count == 0);
    for (std::size_t i = 0; i < count; ++i) {
      const int device = device_at(m, descList[i].location);
      if (descList[i].flags == cudaMemAccessFlagsProtReadWrite) {
        pool->guests.insert(device);
      } else {
        require(descList[i].flags == cudaMemAccessFlagsProtNone, cudaErrorNotSupported);
        require(device != pool->device, cudaErrorInvalidDevice);
        pool->guests.erase(device);
      }
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t memPool,
                                 cudaMemLocation* location) {
  return runtime_call([&](machine& m) {
    const auto pool = m.pools.at(memPool);
    const int device = device_at(m, required(location));
    const bool has_access = device == pool->device || pool->guests.count(device) != 0;
    required(flags) = has_access ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
  return runtime_call([&](machine& m) {
    const auto pool = m.pools.at(memPool);
    pool->untrimmed = std::clamp<std::uint64_t>(minBytesToKeep, pool->used, pool->untrimmed);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream) {
  return runtime_call([&](machine& m) { allocate(m, ptr, size, memPool, *m.use_stream(stream)); });
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return runtime_call([&](machine& m) {
    const auto target = m.use_stream(hStream);
    allocate(m, devPtr, size, current_pool(m, target->device), *target);
  });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return runtime_call([&](machine& m) {
    const auto target = m.use_stream(hStream);
    if (!target->capturing) m.captures.admit_unsafe_call();
    if (!devPtr) return;
    const allocation& listed = required(m.memory.find(devPtr));
    require(listed.address == devPtr &&
            (listed.kind == memory_kind::pooled || listed.kind == memory_kind::device));
    const auto of_graph = listed.of_graph.lock();
    if (target->capturing) {
      require(of_graph != nullptr);
      m.captures.append(*target, {cudaGraphNodeTypeMemFree, {}, of_graph});
    } else if (of_graph) {
      require(m.left_by_graphs.erase(of_graph) != 0);
      m.work.submit(*target, keep_alive(of_graph));
    } else {
      free_in_order(m, m.memory.remove(listed), *target);
    }
  });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                     cudaMemAllocNodeParams* nodeParams) {
  const auto queue = [&](machine& m, cudaStream_t stream) {
    const cudaMemPoolProps& wanted = required(nodeParams).poolProps;
    require(wanted.allocType == cudaMemAllocationTypePinned &&
            wanted.location.type == cudaMemLocationTypeDevice && nodeParams->bytesize != 0);
    allocate(m, &nodeParams->dptr, nodeParams->bytesize, default_pool(m, wanted.location.id),
             *m.find_stream(stream));
  };
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  captured_node(cudaGraphNodeTypeMemAlloc, queue));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                    const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                    void* dptr) {
  const auto make = [&](machine& m, const graph_node&) {
    const allocation& listed = required(m.memory.find(dptr));
    require(listed.address == dptr && !listed.of_graph.expired());
    return graph_node{cudaGraphNodeTypeMemFree, {}, listed.of_graph.lock()};
  };
  return add_node(pGraphNode, graph, pDependencies, numDependencies, make);
}
