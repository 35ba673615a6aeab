#include "memory/sources.hpp"

#include "cuda/capture.hpp"
#include "memory/pool.hpp"
#include "memory/resources.hpp"
#include "records/source_files.hpp"

#include <cuguard/detail/inspect.hpp>

namespace cuguard::detail {

cudaError_t allocate_beside(const record& entry, std::byte*& data, std::size_t bytes) {
  auto** const result = reinterpret_cast<void**>(&data);
  switch (entry.info.kind) {
    case memory::pinned: return cudaHostAlloc(result, bytes, cudaHostAllocPortable);
    case memory::managed: return cudaMallocManaged(result, bytes, cudaMemAttachGlobal);
    case memory::device:
    case memory::pitched: return cudaMalloc(result, bytes);
    case memory::pooled: break;
  }
  const cudaError_t status = allocate_from_pool(*entry.home, result, bytes, entry.on.get());
  // Only a pool can give a graph memory of its own.
  if (!lacks_pools(*entry.home) || entry.made_in_capture) return status;
  succeeded(status);
  return cudaMalloc(result, bytes);
}

cudaError_t allocate_memory(record& entry) {
  buffer_info& info = entry.info;
  if (entry.resource != nullptr) {
    allocate_from_resource(entry);
    return info.data != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  }
  if (info.has_rows())
    return cudaMallocPitch(reinterpret_cast<void**>(&info.data), &info.pitch, info.cols * info.type.bytes,
                           info.rows);
  // Checks read and poison whole words.
  return allocate_beside(entry, info.data,
                         checks_are_on() ? words_in(info.bytes()) * word_bytes : info.bytes());
}

cudaError_t free_memory(record& entry, free_order order) noexcept {
  const buffer_info& info = entry.info;
  if (!std::exchange(entry.owns_memory, false) || info.data == nullptr) return cudaSuccess;
  if (entry.resource != nullptr) {
    entry.resource->deallocate(info.data, info.bytes(), entry.on.get());
    return cudaSuccess;
  }
  // A deleter may not wait, nor does `cudaFree` if adopted memory is a pool's.
  if (entry.adopted) {
    const waiting_scope waiting;
    try_twice(wait_sparing_captures);
  }
  if (entry.deleter == nullptr) return free_beside(entry, info.data, order);
  call_deleter(entry);
  return cudaSuccess;
}

cudaError_t free_beside(const record& entry, std::byte* data, free_order order) noexcept {
  if (data == nullptr) return cudaSuccess;
  if (entry.info.is_stream_ordered() && order == free_order::as_allocated && !lacks_pools(*entry.home))
    return free_to_pool(data, entry.on.get());
  const waiting_scope waiting;
  return entry.info.is_on_host() ? cudaFreeHost(data) : cudaFree(data);
}

void call_deleter(record& entry) noexcept {
  if (const auto deleter = std::move(entry.deleter)) (*deleter)(entry.info.data);
}

}  // namespace cuguard::detail
