#include "memory/sources.hpp"

#include "cuda/capture.hpp"
#include "memory/pool.hpp"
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
  if (info.has_rows())
    return cudaMallocPitch(reinterpret_cast<void**>(&info.data), &info.pitch, info.cols * info.type.bytes,
                           info.rows);
  // Checks read and poison whole words.
  return allocate_beside(entry, info.data,
                         checks_are_on() ? words_in(info.bytes()) * word_bytes : info.bytes());
}

cudaError_t free_memory(const record& entry, std::byte* data, free_order order) noexcept {
  if (data == nullptr) return cudaSuccess;
  if (entry.info.is_stream_ordered() && order == free_order::as_allocated && !lacks_pools(*entry.home))
    return free_to_pool(data, entry.on.get());
  const waiting_scope waiting;
  // Adopted memory may be a pool's, for which `cudaFree` does not wait.
  if (entry.adopted) try_twice(wait_sparing_captures);
  return entry.info.is_on_host() ? cudaFreeHost(data) : cudaFree(data);
}

}  // namespace cuguard::detail
