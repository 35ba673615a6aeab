// Allocating device, managed and pinned memory, and asking about pointers.
#include <algorithm>

#include "runtime/machine.hpp"
#include "runtime/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

void allocate(machine& m, void** result, std::size_t bytes, memory_kind kind) {
  required(result) = nullptr;
  if (bytes == 0) return;
  *result = m.memory.allocate(bytes, kind, host_thread::current().device);
  require(*result != nullptr, cudaErrorMemoryAllocation);
}

void free_after_work(machine& m, void* address, std::initializer_list<memory_kind> kinds,
                     cudaError_t otherwise = cudaErrorInvalidValue) {
  const auto listed = [&]() -> const allocation& {
    const allocation* const found = m.memory.find(address);
    if (!found || found->address != address || std::count(kinds.begin(), kinds.end(), found->kind) == 0)
      throw failure{otherwise};
    return *found;
  };
  // Like the driver, this waits for work that may use the memory, except when it is a pool's.
  if (listed().kind != memory_kind::pooled) m.work.wait(m.work.all_work());
  m.memory.release(m.memory.remove(listed()));
}

// A __device__ variable is an ordinary static, which counts as device memory once it has been asked for.
const allocation& symbol_allocation(machine& m, const void* address) {
  if (!m.memory.find(address) && is_static_address(address)) {
    m.memory.add({static_cast<std::byte*>(const_cast<void*>(address)), find_symbol(address).bytes,
                  memory_kind::symbol, host_thread::current().device});
  }
  const allocation* const found = m.memory.find(address);
  if (!found || found->kind != memory_kind::symbol || found->address != address)
    throw failure{cudaErrorInvalidSymbol};
  return *found;
}

cudaMemoryType type_of(const allocation& found) {
  if (found.is_host()) return cudaMemoryTypeHost;
  return found.kind == memory_kind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return runtime_call([&](machine& m) { allocate(m, devPtr, size, memory_kind::device); });
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  return runtime_call([&](machine& m) {
    required(pitch) = arena::footprint(width);
    std::size_t bytes = 0;
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes), cudaErrorMemoryAllocation);
    allocate(m, devPtr, bytes, memory_kind::device);
  });
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(m, devPtr, size, memory_kind::managed);
  });
}

cudaError_t cudaFree(void* devPtr) {
  return runtime_call([&](machine& m) {
    if (devPtr) free_after_work(m, devPtr, {memory_kind::device, memory_kind::pooled, memory_kind::managed});
  });
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags) {
  return runtime_call([&](machine& m) {
    require((flags & ~unsigned{cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined}) ==
            0);
    allocate(m, pHost, size, memory_kind::pinned);
  });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) { return cudaHostAlloc(ptr, size, cudaHostAllocDefault); }

cudaError_t cudaFreeHost(void* ptr) {
  return runtime_call([&](machine& m) {
    if (ptr) free_after_work(m, ptr, {memory_kind::pinned});
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(ptr && size != 0 && flags < 2 * cudaHostRegisterReadOnly &&
            !m.memory.device_memory().contains(ptr));
    require(!m.memory.overlaps(ptr, size), cudaErrorHostMemoryAlreadyRegistered);
    m.memory.add(
        {static_cast<std::byte*>(ptr), size, memory_kind::registered, host_thread::current().device});
  });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return runtime_call([&](machine& m) {
    free_after_work(m, ptr, {memory_kind::registered}, cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned flags) {
  return runtime_call([&](machine& m) {
    const allocation* const found = m.memory.find(pHost);
    require(flags == 0 && found && found->is_host());
    required(pDevice) = pHost;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return runtime_call([&](machine& m) {
    if (free) *free = m.memory.free_bytes(host_thread::current().device);
    if (total) *total = m.memory.capacity();
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return runtime_call([&](machine& m) {
    required(attributes) = {};
    const allocation* const found = m.memory.find(ptr);
    attributes->type = found ? type_of(*found) : cudaMemoryTypeUnregistered;
    attributes->device = found ? found->device : cudaInvalidDeviceId;
    if (found) attributes->devicePointer = const_cast<void*>(ptr);
    if (attributes->type != cudaMemoryTypeDevice) attributes->hostPointer = const_cast<void*>(ptr);
  });
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return runtime_call([&](machine& m) { required(devPtr) = symbol_allocation(m, symbol).address; });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return runtime_call([&](machine& m) {
    required(size) = symbol_allocation(m, symbol).bytes;
    require(*size != 0, cudaErrorNotSupported);
  });
}

// Labels an allocation for reports. This is no runtime call: it cannot fail, and leaves the last error alone.
extern "C" void cuguard_emulator_name_allocation(const void* address, const char* description) {
  machine& m = machine::instance();
  const std::lock_guard lock(m.lock);
  m.memory.name(address, description ? description : "");
}
