// Asking about kernels and their occupancy, and changing their settings.
#include <algorithm>

#include "runtime/kernels.hpp"
#include "runtime/runtime_call.hpp"
#include "symbols/symbols.hpp"

using namespace cuguard::detail::emulator;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return runtime_call([&](machine& m) {
    const kernel_settings& settings = settings_of(m, func);
    required(attr) = {};
    attr->maxThreadsPerBlock = static_cast<int>(most_threads(signature_of(func)));
    attr->maxDynamicSharedSizeBytes = static_cast<int>(settings.dynamic_shared_limit);
    attr->preferredShmemCarveout = settings.carveout;
    attr->numRegs = 32;
    attr->ptxVersion = attr->binaryVersion = 90;
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return runtime_call([&](machine& m) {
    kernel_settings& settings = settings_of(m, func);
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && static_cast<std::size_t>(value) <= limits::opt_in_shared_bytes);
      settings.dynamic_shared_limit = static_cast<std::size_t>(value);
    } else {
      require(attr == cudaFuncAttributePreferredSharedMemoryCarveout, cudaErrorNotSupported);
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      settings.carveout = value;
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache cacheConfig) {
  return runtime_call([&](machine&) {
    signature_of(func);
    require(static_cast<unsigned>(cacheConfig) <= cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig config) {
  return runtime_call([&](machine&) {
    signature_of(func);
    require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* func) {
  return runtime_call([&](machine&) {
    signature_of(func);
    const symbol found = find_symbol(func);
    required(name) = found.name ? found.name : "(stripped)";
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
  return runtime_call([&](machine& m) {
    required(numBlocks) = blocks_per_multiprocessor(m, func, blockSize, dynamicSMemSize);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize, size_t dynamicSMemSize,
                                                                   unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags <= cudaOccupancyDisableCachingOverride);
    required(numBlocks) = blocks_per_multiprocessor(m, func, blockSize, dynamicSMemSize);
  });
}

// The emulator has no clusters, which is to say that each block is a cluster of its own.
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* clusterSize, const void* func,
                                                 const cudaLaunchConfig_t* launchConfig) {
  return runtime_call([&](machine&) {
    signature_of(func);
    require(launchConfig != nullptr);
    required(clusterSize) = 1;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int*, const void*, const cudaLaunchConfig_t*) {
  return runtime_call([](machine&) { require(false, cudaErrorNotSupported); });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* dynamicSmemSize, const void* func,
                                                      int numBlocks, int blockSize) {
  return runtime_call([&](machine& m) {
    const kernel_settings& settings = settings_of(m, func);
    require(numBlocks > 0 && numBlocks <= blocks_per_multiprocessor(m, func, blockSize, 0));
    const std::size_t share = limits::shared_bytes_per_multiprocessor / static_cast<std::size_t>(numBlocks);
    required(dynamicSmemSize) =
        std::min(settings.dynamic_shared_limit,
                 share / limits::shared_unit * limits::shared_unit - limits::reserved_shared_bytes);
  });
}
