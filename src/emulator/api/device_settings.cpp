// A device's limits, flags and preferences. They are kept and given back, and change nothing else.
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

std::size_t& limit_of(machine& m, cudaLimit limit) {
  auto& known = m.current_device().size_limits;
  const auto found = known.find(limit);
  require(found != known.end(), cudaErrorUnsupportedLimit);
  return found->second;
}

// Mapping host memory cannot be turned off.
void set_flags(device_state& device, unsigned flags) {
  const unsigned schedule = flags & cudaDeviceScheduleMask;
  require((flags & ~unsigned{cudaDeviceMask}) == 0 && (schedule & (schedule - 1)) == 0);
  device.flags = flags | cudaDeviceMapHost;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
  return runtime_call([&](machine& m) { required(pValue) = limit_of(m, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return runtime_call([&](machine& m) {
    require(limit != cudaLimitStackSize || value <= limits::local_bytes);
    limit_of(m, limit) = value;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return runtime_call([&](machine& m) { required(flags) = m.current_device().flags; }, needs::nothing);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return runtime_call([&](machine& m) { set_flags(m.current_device(), flags); });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return runtime_call([&](machine& m) {
    device_state& state = m.device(device);
    require(flags <= cudaInitDeviceFlagsAreValid);
    if (flags == cudaInitDeviceFlagsAreValid) set_flags(state, deviceFlags);
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* pCacheConfig) {
  return runtime_call([&](machine& m) { required(pCacheConfig) = m.current_device().cache_preference; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
  return runtime_call([&](machine& m) {
    require(static_cast<unsigned>(cacheConfig) <= cudaFuncCachePreferEqual);
    m.current_device().cache_preference = cacheConfig;
  });
}

// A card has had one width of bank since Maxwell.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* pConfig) {
  return runtime_call([&](machine&) { required(pConfig) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return runtime_call(
      [&](machine&) { require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte); });
}

// As on a card with no profiler attached, these succeed and do nothing.
// Their header is a package of its own, which not every toolkit has.
extern "C" cudaError_t cudaProfilerStart() {
  return runtime_call([](machine&) {});
}

extern "C" cudaError_t cudaProfilerStop() {
  return runtime_call([](machine&) {});
}
