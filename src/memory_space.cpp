#include "memory_space.hpp"

#include "liveness.hpp"
#include "memory.hpp"
#include "os.hpp"
#include "records.hpp"
#include "source_files.hpp"
#include "warnings.hpp"

namespace cuguard::detail {

bool device_can_use_pageable_memory() {
  int device = 0;
  return succeeded(cudaGetDevice(&device)) && device_attribute(cudaDevAttrPageableMemoryAccess, device) != 0;
}

bool may_await_its_graph(const void* address) { return os::is_mapped(address) && !os::can_read(address); }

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

std::optional<int> expect_right_space(const region& r, const role& as, cudaStream_t stream,
                                      const call_site& call) {
  if (r.size() == 0 || r.surely_on_host) return std::nullopt;
  if (r.owner != nullptr) return r.on_device ? std::optional(r.owner->device()) : std::nullopt;
  const cudaPointerAttributes found = locate(r.data, call);
  if (!r.on_device && found.type == cudaMemoryTypeDevice)
    raise(report_host_view_of_device(as, r.data), call.at);
  if (r.on_device && found.type == cudaMemoryTypeUnregistered && !device_can_use_pageable_memory()) {
    if (is_capturing(stream) && may_await_its_graph(r.data)) return std::nullopt;
    raise(report_device_view_of_host(as, r.data, find_buffer(r.id), os::can_read(r.data)), call.at);
  }
  return found.type == cudaMemoryTypeDevice ? std::optional(found.device) : std::nullopt;
}

void expect_reachable(const region& r, int device, const role& as, const call_site& call) {
  if (r.data == nullptr || (r.owner != nullptr && r.owner->device() == device) || device_count() < 2) return;
  const cudaPointerAttributes found = locate(r.data, call);
  if (found.type != cudaMemoryTypeDevice || found.device == device) return;
  context* pools_home = nullptr;
  {
    const records_lock records;
    const record* const entry = records.find_live(r.id);
    if (entry != nullptr && entry->facts.kind == memory::pooled) pools_home = entry->home;
  }
  if (pools_home != nullptr ? !share_pool(*pools_home, device, call) : found.devicePointer == nullptr) {
    raise(report_wrong_device(as, found.device, device, find_buffer(r.id)), call.at);
  }
}

void expect_kernel_can_use(const std::byte* pointer, const role& as, cudaStream_t stream,
                           const call_site& call) {
  if (pointer == nullptr || locate(pointer, call).type != cudaMemoryTypeUnregistered) return;
  if (locate(pointer - 1, call).type != cudaMemoryTypeUnregistered) return;  // An end pointer.
  if (is_capturing(stream) && may_await_its_graph(pointer)) return;
  if (!os::can_read(pointer)) return warn(report_pointer_to_nowhere(as, pointer), call.at);
  if (!device_can_use_pageable_memory()) raise(report_host_pointer(as, pointer), call.at);
}

int device_of_adopted(const void* pointer, const call_site& call) {
  const cudaPointerAttributes attributes = locate(pointer, call);
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    raise(report_bad_adoption(pointer), call.at);
  }
  return attributes.device;
}

void expect_whole_allocation(const buffer_facts& adopted, const call_site& call) {
  const CUdeviceptr address = driver::address(adopted.data);
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  check(driver::get_pointer_attribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address), call);
  check(driver::get_pointer_attribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address), call);
  if (address != start || adopted.bytes() > bytes)
    raise(report_adopted_too_much(adopted, address - start, bytes), call.at);
}

}  // namespace cuguard::detail
