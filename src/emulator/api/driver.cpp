// The few functions of the driver API that are emulated. They are reached through the runtime, by name.
#include <cuda.h>

#include <cstring>
#include <string_view>
#include <utility>

#include "runtime/copies.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

// The two APIs number their errors alike, but only the runtime keeps a last one.
template <class Body>
CUresult driver_call(Body body, needs need, const char* name = __builtin_FUNCTION()) {
  const cudaError_t last = host_thread::current().last_error;
  const cudaError_t status = runtime_call(body, need, name);
  host_thread::current().last_error = last;
  return static_cast<CUresult>(status);
}

// A device has one context, its primary one.
CUcontext context_of(int device) { return reinterpret_cast<CUcontext>(std::intptr_t{device} + 1); }
int device_of(CUcontext context) { return static_cast<int>(reinterpret_cast<std::intptr_t>(context) - 1); }

void* address_at(CUdeviceptr pointer) { return reinterpret_cast<void*>(pointer); }

CUresult get_current(CUcontext* context) {
  const host_thread& caller = host_thread::current();
  return driver_call(
      [&](machine&) { required(context) = caller.has_context ? context_of(caller.device) : nullptr; },
      needs::nothing);
}

CUresult set_current(CUcontext context) {
  host_thread& caller = host_thread::current();
  const auto body = [&](machine& m) {
    if (context) m.device(device_of(context));
    caller.device = context ? device_of(context) : caller.chosen_device;
    caller.has_context = context != nullptr;
  };
  return driver_call(body, needs::nothing);
}

CUresult get_context_id(CUcontext context, unsigned long long* id) {
  return driver_call([&](machine&) { required(id) = reinterpret_cast<std::uintptr_t>(context); },
                     needs::nothing);
}

CUresult retain_primary(CUcontext* context, CUdevice device) {
  const auto body = [&](machine& m) {
    m.device(device).has_context = true;
    required(context) = context_of(device);
  };
  return driver_call(body, needs::nothing);
}

// The runtime's own reference keeps the context.
CUresult release_primary(CUdevice device) {
  return driver_call([&](machine& m) { m.device(device); }, needs::nothing);
}

CUresult get_primary_state(CUdevice device, unsigned* flags, int* active) {
  const auto body = [&](machine& m) {
    required(flags) = m.device(device).flags;
    required(active) = m.device(device).has_context;
  };
  return driver_call(body, needs::nothing);
}

CUresult get_pointer_attribute(void* data, CUpointer_attribute attribute, CUdeviceptr pointer) {
  const auto body = [&](machine& m) {
    const allocation& found = required(m.find_known(address_at(pointer)));
    const auto give = [&](auto value) { std::memcpy(data, &value, sizeof(std::uint64_t)); };
    switch (attribute) {
      case CU_POINTER_ATTRIBUTE_BUFFER_ID: return give(found.number);
      case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give(found.address);
      case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return give(found.bytes);
      case CU_POINTER_ATTRIBUTE_CONTEXT:
        return give(found.kind == memory_kind::pooled ? nullptr : context_of(found.device));
      default: throw failure{cudaErrorNotSupported};
    }
  };
  return driver_call(body, needs::nothing);
}

CUresult exchange_capture_mode(CUstreamCaptureMode* mode) {
  const auto body = [&](machine&) {
    const auto given = static_cast<cudaStreamCaptureMode>(required(mode));
    *mode = static_cast<CUstreamCaptureMode>(std::exchange(host_thread::current().capture_mode, given));
  };
  return driver_call(body, needs::nothing);
}

template <class T>
CUresult set_elements(CUdeviceptr first, T value, std::size_t n, CUstream stream) {
  const auto body = [&](machine& m) {
    require(first % sizeof(T) == 0);
    const std::size_t bytes = n * sizeof(T);
    set(m, {address_at(first), bytes}, static_cast<int>(value), {bytes, 1}, stream, form::async, sizeof(T));
  };
  return driver_call(body, needs::context);
}

void* find_entry_point(std::string_view name) {
  const auto erased = [](auto* function) { return reinterpret_cast<void*>(function); };
  static const auto& entry_points = *new std::map<std::string_view, void*>{
      {"cuCtxGetCurrent", erased(get_current)},
      {"cuCtxGetId", erased(get_context_id)},
      {"cuCtxSetCurrent", erased(set_current)},
      {"cuDevicePrimaryCtxGetState", erased(get_primary_state)},
      {"cuDevicePrimaryCtxRelease", erased(release_primary)},
      {"cuDevicePrimaryCtxRetain", erased(retain_primary)},
      {"cuMemsetD16Async", erased(set_elements<unsigned short>)},
      {"cuMemsetD32Async", erased(set_elements<unsigned>)},
      {"cuPointerGetAttribute", erased(get_pointer_attribute)},
      {"cuThreadExchangeStreamCaptureMode", erased(exchange_capture_mode)}};
  const auto found = entry_points.find(name);
  return found != entry_points.end() ? found->second : nullptr;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

extern "C" cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** funcPtr, unsigned,
                                                        unsigned long long,
                                                        cudaDriverEntryPointQueryResult* driverStatus) {
  const auto body = [&](machine&) {
    required(funcPtr) = find_entry_point(&required(symbol));
    if (driverStatus)
      *driverStatus = *funcPtr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  };
  return runtime_call(body, needs::nothing);
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** funcPtr, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* driverStatus) {
  return cudaGetDriverEntryPointByVersion(symbol, funcPtr, CUDART_VERSION, flags, driverStatus);
}
