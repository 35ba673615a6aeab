// Allocating device, managed and pinned memory, and asking about pointers.
#include <algorithm>

#include "checks/regions.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

void allocate(machine& m, void** result, std::size_t bytes, memory_kind kind, unsigned flags = 0) {
  required(result) = nullptr;
  if (bytes == 0) return;
  allocation* const made = m.memory.allocate(bytes, kind, host_thread::current().device);
  required(made, cudaErrorMemoryAllocation).host_flags = flags;
  *result = made->address;
}

void allocate_rows(machine& m, void** result, std::size_t& pitch, std::size_t width, std::size_t rows) {
  constexpr std::size_t unit = limits::allocation_alignment;
  pitch = (width + unit - 1) / unit * unit;
  std::size_t bytes = 0;
  require(pitch >= width && !__builtin_mul_overflow(pitch, rows, &bytes), cudaErrorMemoryAllocation);
  allocate(m, result, bytes, memory_kind::device);
  // Programs copy a row's padding along with it.
  if (const auto made = region_table::instance().find(*result)) {
    for (std::size_t row = 0; row < rows; ++row) made->written.set(row * pitch + width, pitch - width, true);
  }
}

void free_after_work(machine& m, void* address, std::initializer_list<memory_kind> kinds,
                     cudaError_t otherwise = cudaErrorInvalidValue) {
  const auto listed = [&]() -> const allocation& {
    const allocation& found = required(m.memory.find(address), otherwise);
    require(found.address == address && std::count(kinds.begin(), kinds.end(), found.kind) != 0, otherwise);
    return found;
  };
  // Like the driver, this waits for work that may use the memory, except when it is a pool's.
  if (listed().kind != memory_kind::pooled) m.work.wait(m.work.all_work());
  if (const auto of_graph = listed().of_graph.lock()) {
    require(m.left_by_graphs.erase(of_graph) != 0);
  } else {
    m.memory.release(m.memory.remove(listed()));
  }
}

cudaMemoryType type_of(const allocation& found) {
  if (found.is_host()) return cudaMemoryTypeHost;
  return found.is_managed() ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

// A pool grants access by itself, whatever the devices have agreed.
bool is_reachable(machine& m, const allocation& found) {
  const int device = host_thread::current().device;
  if (type_of(found) != cudaMemoryTypeDevice || found.device == device) return true;
  if (found.pool) return found.pool->guests.count(device) != 0;
  return m.current_device().peers.count(found.device) != 0;
}

// Managed memory never moves here, so hints about it are only checked.
void require_managed(machine& m, const void* address, std::size_t bytes) {
  require(bytes != 0 && required(m.memory.find_range(address, bytes)).is_managed());
}

void require_location(machine& m, cudaMemLocation location) {
  require(location.type > cudaMemLocationTypeInvalid && location.type <= last_location);
  if (location.type == cudaMemLocationTypeDevice) m.device(location.id);
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return runtime_call([&](machine& m) { allocate(m, devPtr, size, memory_kind::device); }, needs::no_capture);
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  return runtime_call([&](machine& m) { allocate_rows(m, devPtr, required(pitch), width, height); },
                      needs::no_capture);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
  const auto body = [&](machine& m) {
    required(pitchedDevPtr) = {nullptr, 0, extent.width, extent.height};
    std::size_t rows = 0;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    allocate_rows(m, &pitchedDevPtr->ptr, pitchedDevPtr->pitch, extent.width, rows);
  };
  return runtime_call(body, needs::no_capture);
}

// Arrays are not emulated, but programs describe their elements in static initialisers and shared set-up
// code.
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags) {
  const auto body = [&](machine& m) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(m, devPtr, size, memory_kind::managed);
  };
  return runtime_call(body, needs::no_capture);
}

cudaError_t cudaFree(void* devPtr) {
  const auto body = [&](machine& m) {
    if (devPtr) free_after_work(m, devPtr, {memory_kind::device, memory_kind::pooled, memory_kind::managed});
  };
  return runtime_call(body, needs::no_capture);
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags) {
  const auto body = [&](machine& m) {
    require(flags < 2 * cudaHostAllocWriteCombined);
    allocate(m, pHost, size, memory_kind::pinned, flags);
  };
  return runtime_call(body, needs::no_capture);
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return runtime_call([&](machine& m) { allocate(m, ptr, size, memory_kind::pinned); }, needs::no_capture);
}

cudaError_t cudaFreeHost(void* ptr) {
  const auto body = [&](machine& m) {
    if (ptr) free_after_work(m, ptr, {memory_kind::pinned});
  };
  return runtime_call(body, needs::no_capture);
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags) {
  const auto body = [&](machine& m) {
    require(m.features.host_register, cudaErrorNotSupported);
    require(ptr && size != 0 && flags < 2 * cudaHostRegisterReadOnly &&
            !m.memory.device_memory().contains(ptr));
    require(!m.memory.overlaps(ptr, size), cudaErrorHostMemoryAlreadyRegistered);
    m.memory.add({static_cast<std::byte*>(ptr), size, memory_kind::registered, host_thread::current().device})
        .host_flags = flags & cudaHostRegisterPortable;
  };
  return runtime_call(body, needs::no_capture);
}

cudaError_t cudaHostUnregister(void* ptr) {
  return runtime_call(
      [&](machine& m) {
        free_after_work(m, ptr, {memory_kind::registered}, cudaErrorHostMemoryNotRegistered);
      },
      needs::no_capture);
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags == 0 && required(m.memory.find(pHost)).is_host());
    required(pDevice) = pHost;
  });
}

// With unified addressing, all pinned memory is mapped.
cudaError_t cudaHostGetFlags(unsigned* pFlags, void* pHost) {
  return runtime_call([&](machine& m) {
    const allocation& found = required(m.memory.find(pHost));
    require(found.is_host());
    required(pFlags) = found.host_flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    m.use_stream(stream);
    require(flags == 0);
    require_managed(m, devPtr, count);
    require_location(m, location);
  });
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return runtime_call([&](machine& m) {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    require_managed(m, devPtr, count);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
      require_location(m, location);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* devPtr, size_t length, unsigned flags) {
  return runtime_call([&](machine& m) {
    const auto target = m.use_uncaptured_stream(stream);
    const allocation& found = required(m.memory.find(devPtr));
    require(found.is_managed() && found.address == devPtr && (length == 0 || length == found.bytes));
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && !target->is_legacy));
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return runtime_call([&](machine& m) {
    if (free) *free = m.memory.free_bytes(host_thread::current().device);
    if (total) *total = m.memory.capacity();
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  const auto body = [&](machine& m) {
    required(attributes) = {};
    const allocation* const found = m.find_known(ptr);
    attributes->type = found ? type_of(*found) : cudaMemoryTypeUnregistered;
    attributes->device = found ? found->device : cudaInvalidDeviceId;
    if (found && is_reachable(m, *found)) attributes->devicePointer = const_cast<void*>(ptr);
    if (attributes->type != cudaMemoryTypeDevice) attributes->hostPointer = const_cast<void*>(ptr);
  };
  return runtime_call(body, needs::any_context);
}
