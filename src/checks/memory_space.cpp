#include "checks/memory_space.hpp"

#include "checks/liveness.hpp"
#include "cuda/os.hpp"
#include "memory/pool.hpp"
#include "records/source_files.hpp"
#include "report/messages.hpp"
#include "report/warnings.hpp"

namespace cuguard::detail {

void expect_allocated(const region& r, const role& as, site at) {
  if (r.owner == nullptr || r.owner->allocated()) {
    if (tracking_is_on()) expect_live(r.id, as, at);
    return;
  }
  const vacancy& why = r.owner->why_empty();
  raise(report_unallocated(as, why, find_buffer(why.former)), at);
}

std::optional<int> expect_right_space(const region& r, const role& as, const work_stream& stream, site at) {
  if (r.size() == 0 || r.surely_on_host) return std::nullopt;
  if (r.owner != nullptr) return r.on_device ? std::optional(r.owner->device()) : std::nullopt;
  const cudaPointerAttributes found = locate(r.data);
  if (!r.on_device && found.type == cudaMemoryTypeDevice) raise(report_host_view_of_device(as, r.data), at);
  if (r.on_device && found.type == cudaMemoryTypeUnregistered && !device_can_use_pageable_memory()) {
    if (stream.captured() && may_await_its_graph(r.data)) return std::nullopt;
    raise(report_device_view_of_host(as, r.data, find_buffer(r.id), os::can_read(r.data)), at);
  }
  return found.type == cudaMemoryTypeDevice ? std::optional(found.device) : std::nullopt;
}

void expect_reachable(const region& r, int device, const role& as, site at) {
  if (r.data == nullptr || (r.owner != nullptr && r.owner->device() == device) || device_count() < 2) return;
  const cudaPointerAttributes found = locate(r.data);
  if (found.type != cudaMemoryTypeDevice || found.device == device) return;
  context_state* pools_home = nullptr;
  {
    const records_lock records;
    const record* const entry = records.find_live(r.id);
    if (entry != nullptr && entry->info.is_stream_ordered() && entry->resource == nullptr)
      pools_home = entry->home;
  }
  if (pools_home != nullptr ? !share_pool(*pools_home, device) : found.devicePointer == nullptr) {
    raise(report_wrong_device(as, found.device, device, find_buffer(r.id)), at);
  }
}

void expect_kernel_can_use(const std::byte* pointer, const role& as, const work_stream& stream, site at) {
  if (pointer == nullptr || locate(pointer).type != cudaMemoryTypeUnregistered) return;
  if (locate(pointer - 1).type != cudaMemoryTypeUnregistered) return;  // An end pointer.
  if (stream.captured() && may_await_its_graph(pointer)) return;
  if (!os::can_read(pointer)) return warn(report_pointer_to_nowhere(as, pointer), at);
  if (!device_can_use_pageable_memory()) raise(report_host_pointer(as, pointer), at);
}

int device_of_adopted(const void* pointer, site at) {
  const cudaPointerAttributes attributes = locate(pointer);
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    raise(report_bad_adoption(pointer), at);
  }
  return attributes.device;
}

void expect_whole_allocation(const buffer_info& adopted, site at) {
  const CUdeviceptr address = driver::address(adopted.data);
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  check_cuda(driver::get_pointer_attribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address));
  check_cuda(driver::get_pointer_attribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address));
  if (address != start || adopted.bytes() > bytes)
    raise(report_adopted_too_much(adopted, address - start, bytes), at);
}

void expect_within_allocations(const buffer_info& adopted, site at) {
  if (adopted.bytes() != 0 && locate(adopted.data + adopted.bytes() - 1).type == cudaMemoryTypeUnregistered)
    raise(report_adopted_beyond_the_end(adopted), at);
}

void expect_usable_from_resource(const record& entry, site at) {
  if (address_of(entry.info.data) % entry.alignment != 0)
    raise(report_misaligned_resource(entry.info, entry.alignment), at);
  if (checks_are_on() && !entry.made_in_capture &&
      locate(entry.info.data).type == cudaMemoryTypeUnregistered && !device_can_use_pageable_memory())
    raise(report_resource_of_host_memory(entry.info), at);
}

}  // namespace cuguard::detail
