// Choosing, waiting for, connecting and resetting devices.
#include "runtime/machine.hpp"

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
    m.device(device);
    host_thread::current().device = device;
  };
  return runtime_call(choose, needs::nothing);
}

cudaError_t cudaDeviceSynchronize() {
  return runtime_call([](machine& m) { m.work.wait(m.work.work_of(host_thread::current().device)); });
}

cudaError_t cudaDeviceReset() {
  return runtime_call([](machine& m) {
    const int device = host_thread::current().device;
    m.work.wait(m.work.work_of(device));
    m.memory.release_all_of(device);
    m.streams.remove_all_of(device);
    m.events.remove_all_of(device);
    m.pools.remove_all_of(device);
    m.device(device) = {};
    for (int other = 0; other < m.device_count(); ++other) m.device(other).peers.erase(device);
  });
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

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  if (!runtimeVersion) return cudaErrorInvalidValue;
  *runtimeVersion = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* driverVersion) { return cudaRuntimeGetVersion(driverVersion); }
