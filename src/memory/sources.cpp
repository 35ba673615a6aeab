#include "memory/sources.hpp"

#include "cuda/capture.hpp"
#include "memory/first_temporaries.hpp"
#include "memory/pool.hpp"
#include "memory/recycling.hpp"
#include "memory/resources.hpp"
#include "records/source_files.hpp"

#include <cuguard/detail/inspect.hpp>

namespace cuguard::detail {
namespace {

/// Checks read and poison whole words. A pooled block may come to serve a checked file that is loaded later.
std::size_t padded_bytes(const buffer_info& info) {
  return tracking_is_on() || info.is_stream_ordered() ? words_in(info.bytes()) * word_bytes : info.bytes();
}

}  // namespace

cudaError_t allocate_beside(const record& entry, block& wanted) {
  if (entry.info.is_stream_ordered() && take_recycled(entry, wanted)) return cudaSuccess;
  wanted.holds = contents::unknown;
  const std::size_t bytes = wanted.bytes;
  auto** const result = reinterpret_cast<void**>(&wanted.data);
  switch (entry.info.kind) {
    case memory::pinned: return cudaHostAlloc(result, bytes, cudaHostAllocPortable);
    case memory::managed: return cudaMallocManaged(result, bytes, cudaMemAttachGlobal);
    case memory::device:
    case memory::pitched: return cudaMalloc(result, bytes);
    case memory::pooled: break;
  }
  if (entry.use == purpose::temporary && take_first_temporary(entry, wanted)) return cudaSuccess;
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
  block wanted{nullptr, padded_bytes(info), tracking_is_on() ? contents::poisoned : contents::unknown};
  const cudaError_t status = allocate_beside(entry, wanted);
  info.data = wanted.data;
  entry.holds = wanted.holds;
  return status;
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
  if (entry.deleter == nullptr)
    return free_beside(entry, {info.data, padded_bytes(info), entry.holds}, order);
  call_deleter(entry);
  return cudaSuccess;
}

cudaError_t free_beside(const record& entry, const block& memory, free_order order) noexcept {
  if (memory.data == nullptr) return cudaSuccess;
  if (entry.use == purpose::temporary && give_back_first_temporary(*entry.home, memory.data))
    return cudaSuccess;
  if (entry.info.is_stream_ordered() && order == free_order::as_allocated && !lacks_pools(*entry.home))
    return is_recycled(entry, memory.bytes) ? recycle(entry, memory)
                                            : free_to_pool(memory.data, entry.on.get());
  const waiting_scope waiting;
  return entry.info.is_on_host() ? cudaFreeHost(memory.data) : cudaFree(memory.data);
}

bool will_be_recycled(const record& entry) noexcept {
  return entry.owns_memory && entry.info.is_stream_ordered() && entry.resource == nullptr &&
         !lacks_pools(*entry.home) && is_recycled(entry, padded_bytes(entry.info));
}

std::size_t pooled_bytes(context_state& home) {
  return bytes_in_pool(home) + bytes_in_first_temporaries(home);
}

void give_back_pooled(context_state& home, std::size_t keep) {
  if (pooled_bytes(home) <= keep) return;
  free_first_temporaries(home);
  stop_recycling(home);
  shrink_pool(home, keep);
}

void call_deleter(record& entry) noexcept {
  if (const auto deleter = std::move(entry.deleter)) (*deleter)(entry.info.data);
}

}  // namespace cuguard::detail
