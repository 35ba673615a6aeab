// Where pooled buffers get their memory: the library's own pool, or an allocator of the program's.
#pragma once

#include <cuguard/detail/site.hpp>

namespace cuguard {

/// A stream-ordered allocator of device memory. It must outlive the buffers that come from it.
class memory_resource {
 public:
  virtual ~memory_resource() = default;

  /// Memory that work queued on `on` from now on may use, aligned to 256 bytes. `bytes` is never 0. If there
  /// is none, throw or return null.
  virtual void* allocate(std::size_t bytes, cudaStream_t on) = 0;
  /// Takes back what `allocate` gave for these `bytes`. Work already queued on `on` may still use it.
  virtual void deallocate(void* pointer, std::size_t bytes, cudaStream_t on) noexcept = 0;
};

/// From now on, the current device's new pooled buffers and Thrust temporaries come from `resource` or, if
/// that is null, from the library's pool. Returns the resource that they came from until now.
memory_resource* set_default_resource(memory_resource* resource, source_line at = detail::site::here());

/// The device memory that the library's pool holds on the current device, in buffers and free for new ones.
std::size_t pool_bytes(source_line at = detail::site::here());

/// Waits for the current device, and gives it back what the pool holds beyond `keep_bytes` and no buffer
/// uses.
void trim_pool(detail::count keep_bytes = 0, source_line at = detail::site::here());

}  // namespace cuguard
