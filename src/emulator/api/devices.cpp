// Choosing, waiting for, connecting and resetting devices.
#include "runtime/runtime_call.hpp"

using namespace cuguard::detail::emulator;

cudaError_t cudaGetDeviceCount(int* count) {
  if (count) *count = 0;
  return runtime_call([&](machine& m) { required(count) = m.device_count(); }, needs::nothing);
}

cudaError_t cudaGetDevice(int* device) {
  return runtime_call([&](machine&) { required(device) = host_thread::current().device; }, needs::nothing);
}

cudaError_t cudaSetDevice(int device) {
  const auto choose = [&](machine& m) {
    m.enter(device);
    host_thread::current().chosen_device = device;
  };
  return runtime_call(choose, needs::nothing);
}

cudaError_t cudaDeviceSynchronize() {
  return runtime_call([](machine& m) {
    const int device = host_thread::current().device;
    m.captures.admit_device_wait(device);
    m.work.wait(m.work.work_of(device));
  });
}

cudaError_t cudaDeviceReset() {
  return runtime_call([](machine& m) { m.reset(host_thread::current().device); });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  const auto answer = [&](machine& m) {
    required(canAccessPeer) = &m.device(device) != &m.device(peerDevice);
  };
  return runtime_call(answer, needs::nothing);
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  return runtime_call([&](machine& m) {
    require(flags == 0);
    require(&m.device(peerDevice) != &m.current_device(), cudaErrorInvalidDevice);
    require(m.current_device().peers.insert(peerDevice).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return runtime_call([&](machine& m) {
    m.device(peerDevice);
    require(m.current_device().peers.erase(peerDevice) != 0, cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attr, int srcDevice, int dstDevice) {
  const auto answer = [&](machine& m) {
    require(&m.device(srcDevice) != &m.device(dstDevice), cudaErrorInvalidDevice);
    required(value) = attr == cudaDevP2PAttrAccessSupported || attr == cudaDevP2PAttrNativeAtomicSupported;
  };
  return runtime_call(answer, needs::nothing);
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  return runtime_call([&](machine&) { required(runtimeVersion) = CUDART_VERSION; }, needs::no_device);
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return runtime_call([&](machine&) { required(driverVersion) = CUDART_VERSION; }, needs::no_device);
}
