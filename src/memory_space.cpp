#include "memory_space.hpp"

#include "liveness.hpp"
#include "records.hpp"
#include "source_files.hpp"
#include "warnings.hpp"

#include <sys/uio.h>
#include <unistd.h>

namespace cuguard::detail {

bool device_can_use_pageable_memory() {
  int device = 0;
  return succeeded(cudaGetDevice(&device)) && device_attribute(cudaDevAttrPageableMemoryAccess, device) != 0;
}

bool host_can_read(const void* address) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

cudaPointerAttributes locate(const void* address, const call_site& call) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), call);
  return attributes;
}

void expect_allocated(const region& r, const role& as, site at) {
  if (r.owner == nullptr || r.owner->allocated()) {
    if (any_file_is_checked()) expect_live(r.id, as, at);
    return;
  }
  const vacancy& why = r.owner->why_empty();
  raise(report_unallocated(as, why, find_buffer(why.former)), at);
}

std::optional<int> expect_right_space(const region& r, const role& as, const call_site& call) {
  if (r.size() == 0 || r.surely_on_host) return std::nullopt;
  if (r.owner != nullptr) return r.on_device ? std::optional(r.owner->device()) : std::nullopt;
  const cudaPointerAttributes found = locate(r.data, call);
  if (!r.on_device && found.type == cudaMemoryTypeDevice)
    raise(report_host_view_of_device(as, r.data), call.at);
  if (r.on_device && found.type == cudaMemoryTypeUnregistered && !device_can_use_pageable_memory()) {
    raise(report_device_view_of_host(as, r.data, find_buffer(r.id), host_can_read(r.data)), call.at);
  }
  return found.type == cudaMemoryTypeDevice ? std::optional(found.device) : std::nullopt;
}

void expect_reachable(const region& r, int device, const role& as, const call_site& call) {
  if (r.data == nullptr || (r.owner != nullptr && r.owner->device() == device) || device_count() < 2) return;
  const cudaPointerAttributes found = locate(r.data, call);
  if (found.type == cudaMemoryTypeDevice && found.device != device && found.devicePointer == nullptr) {
    raise(report_wrong_device(as, found.device, device, find_buffer(r.id)), call.at);
  }
}

void expect_kernel_can_use(const std::byte* pointer, const role& as, const call_site& call) {
  if (pointer == nullptr || locate(pointer, call).type != cudaMemoryTypeUnregistered) return;
  if (locate(pointer - 1, call).type != cudaMemoryTypeUnregistered) return;  // An end pointer.
  if (!host_can_read(pointer)) return warn(report_pointer_to_nowhere(as, pointer), call.at);
  if (!device_can_use_pageable_memory()) raise(report_host_pointer(as, pointer), call.at);
}

int device_of_adopted(const void* pointer, const call_site& call) {
  const cudaPointerAttributes attributes = locate(pointer, call);
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    raise(report_bad_adoption(pointer), call.at);
  }
  return attributes.device;
}

}  // namespace cuguard::detail
