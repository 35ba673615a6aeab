// What the emulated device says about itself.
#include <cstdio>
#include <cstring>

#include "device/limits.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

// Features that are not emulated, such as textures and clusters, stay 0.
cudaDeviceProp properties_of(machine& m, int device) {
  m.device(device);
  cudaDeviceProp p{};
  constexpr char name[] = "cuguard emulator";
  std::memcpy(p.name, name, sizeof name);
  p.major = 9;
  p.minor = 0;
  p.pciBusID = device;
  p.totalGlobalMem = m.memory.capacity();
  p.totalConstMem = 64 * 1024;
  p.memPitch = 2147483647;
  p.textureAlignment = limits::allocation_alignment;
  p.l2CacheSize = 50 << 20;
  p.memoryBusWidth = 5120;
  p.multiProcessorCount = limits::multiprocessors;
  p.warpSize = 32;
  p.maxThreadsPerBlock = limits::threads_per_block;
  for (int axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = static_cast<int>(limits::block_extent[axis]);
    p.maxGridSize[axis] = static_cast<int>(limits::grid_extent[axis]);
  }
  p.maxThreadsPerMultiProcessor = limits::threads_per_multiprocessor;
  p.maxBlocksPerMultiProcessor = limits::blocks_per_multiprocessor;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.sharedMemPerBlock = limits::shared_bytes;
  p.sharedMemPerBlockOptin = limits::opt_in_shared_bytes;
  p.reservedSharedMemPerBlock = limits::reserved_shared_bytes;
  p.sharedMemPerMultiprocessor = limits::shared_bytes_per_multiprocessor;
  p.asyncEngineCount = 3;
  p.concurrentKernels = p.cooperativeLaunch = p.streamPrioritiesSupported = 1;
  p.memoryPoolsSupported = m.features.memory_pools;
  p.hostRegisterSupported = m.features.host_register;
  p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = 1;
  p.canMapHostMemory = p.canUseHostPointerForRegisteredMem = 1;
  return p;
}

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return p.major;
    case cudaDevAttrComputeCapabilityMinor: return p.minor;
    case cudaDevAttrPciBusId: return p.pciBusID;
    case cudaDevAttrTotalConstantMemory: return static_cast<int>(p.totalConstMem);
    case cudaDevAttrMaxPitch: return static_cast<int>(p.memPitch);
    case cudaDevAttrTextureAlignment: return static_cast<int>(p.textureAlignment);
    case cudaDevAttrL2CacheSize: return p.l2CacheSize;
    case cudaDevAttrGlobalMemoryBusWidth: return p.memoryBusWidth;
    case cudaDevAttrClockRate: return 1'980'000;
    case cudaDevAttrMemoryClockRate: return 2'619'000;
    case cudaDevAttrMultiProcessorCount: return p.multiProcessorCount;
    case cudaDevAttrWarpSize: return p.warpSize;
    case cudaDevAttrMaxThreadsPerBlock: return p.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return p.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return p.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return p.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return p.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return p.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return p.maxGridSize[2];
    case cudaDevAttrMaxThreadsPerMultiProcessor: return p.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return p.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxRegistersPerBlock: return p.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return p.regsPerMultiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlock: return static_cast<int>(p.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return static_cast<int>(p.sharedMemPerBlockOptin);
    case cudaDevAttrReservedSharedMemoryPerBlock: return static_cast<int>(p.reservedSharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return static_cast<int>(p.sharedMemPerMultiprocessor);
    case cudaDevAttrAsyncEngineCount: return p.asyncEngineCount;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrConcurrentKernels: return p.concurrentKernels;
    case cudaDevAttrCooperativeLaunch: return p.cooperativeLaunch;
    case cudaDevAttrStreamPrioritiesSupported: return p.streamPrioritiesSupported;
    case cudaDevAttrMemoryPoolsSupported: return p.memoryPoolsSupported;
    case cudaDevAttrUnifiedAddressing: return p.unifiedAddressing;
    case cudaDevAttrManagedMemory: return p.managedMemory;
    case cudaDevAttrConcurrentManagedAccess: return p.concurrentManagedAccess;
    case cudaDevAttrCanMapHostMemory: return p.canMapHostMemory;
    case cudaDevAttrHostRegisterSupported: return p.hostRegisterSupported;
    case cudaDevAttrCanUseHostPointerForRegisteredMem: return p.canUseHostPointerForRegisteredMem;
    default: require(attribute > 0 && attribute < cudaDevAttrMax); return 0;
  }
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return runtime_call([&](machine& m) { required(prop) = properties_of(m, device); }, needs::nothing);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return runtime_call([&](machine& m) { required(value) = attribute_of(properties_of(m, device), attr); },
                      needs::nothing);
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  const auto spell = [&](machine& m) {
    const auto bus = static_cast<unsigned>(properties_of(m, device).pciBusID);
    require(pciBusId && len > 0);
    require(std::snprintf(pciBusId, static_cast<std::size_t>(len), "0000:%02X:00.0", bus) < len);
  };
  return runtime_call(spell, needs::nothing);
}

// All devices are alike.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* prop) {
  const auto choose = [&](machine&) {
    require(prop != nullptr);
    required(device) = 0;
  };
  return runtime_call(choose, needs::nothing);
}
