// Copies and sets in up to three dimensions, and copies between devices.
#include "runtime/copies.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

void set_box(machine& m, const cudaPitchedPtr& target, int value, const cudaExtent& size, cudaStream_t handle,
             form call) {
  require(size.width <= target.pitch || (size.height <= 1 && size.depth <= 1));
  set(m, box_in(target, {}, size), value, extent_of(size), handle, call);
}

// The host does not wait, but the copy has its place in the default stream, and in the legacy streams of the
// two devices.
void copy_in_device_order(machine& m, int to_device, rows to, int from_device, rows from, extent size,
                          cudaStream_t handle) {
  const auto ends = {m.default_stream(to_device, 0), m.default_stream(from_device, 0)};
  const auto own = m.use_uncaptured_stream(handle);
  for (const auto& end : ends) m.work.submit(*own, {nullptr, m.work.work_of(*end)});
  copy_between_devices(m, to, from, size, handle, form::blocking);
  for (const auto& end : ends) m.work.submit(*end, {nullptr, {own->end()}});
}

void copy_peer_box(machine& m, const cudaMemcpy3DPeerParms& p, cudaStream_t handle, form call) {
  m.device(p.dstDevice);
  m.device(p.srcDevice);
  require(!p.dstArray && !p.srcArray);
  const rows to = box_in(p.dstPtr, p.dstPos, p.extent);
  const rows from = box_in(p.srcPtr, p.srcPos, p.extent);
  if (call == form::async) return copy_between_devices(m, to, from, extent_of(p.extent), handle, call);
  copy_in_device_order(m, p.dstDevice, to, p.srcDevice, from, extent_of(p.extent), handle);
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return runtime_call([&](machine& m) { copy(m, dst, src, count, kind, cudaStreamLegacy, form::blocking); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return runtime_call([&](machine& m) { copy(m, dst, src, count, kind, stream, form::async); });
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return runtime_call([&](machine& m) {
    copy(m, {dst, dpitch}, {src, spitch}, {width, height}, kind, cudaStreamLegacy, form::blocking);
  });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    copy(m, {dst, dpitch}, {src, spitch}, {width, height}, kind, stream, form::async);
  });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return runtime_call([&](machine& m) {
    set(m, {devPtr, count}, value, {count, 1}, cudaStreamLegacy, form::blocking);
  });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return runtime_call([&](machine& m) { set(m, {devPtr, count}, value, {count, 1}, stream, form::async); });
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return runtime_call([&](machine& m) {
    set(m, {devPtr, pitch}, value, {width, height}, cudaStreamLegacy, form::blocking);
  });
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    set(m, {devPtr, pitch}, value, {width, height}, stream, form::async);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
  return runtime_call([&](machine& m) { copy(m, required(p), cudaStreamLegacy, form::blocking); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return runtime_call([&](machine& m) { copy(m, required(p), stream, form::async); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
  return runtime_call(
      [&](machine& m) { set_box(m, pitchedDevPtr, value, extent, cudaStreamLegacy, form::blocking); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return runtime_call([&](machine& m) { set_box(m, pitchedDevPtr, value, extent, stream, form::async); });
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return runtime_call([&](machine& m) {
    copy_in_device_order(m, dstDevice, {dst, count}, srcDevice, {src, count}, {count, 1}, cudaStreamLegacy);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice, size_t count,
                                cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    m.device(dstDevice);
    m.device(srcDevice);
    copy_between_devices(m, {dst, count}, {src, count}, {count, 1}, stream, form::async);
  });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* p) {
  return runtime_call([&](machine& m) { copy_peer_box(m, required(p), cudaStreamLegacy, form::blocking); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* p, cudaStream_t stream) {
  return runtime_call([&](machine& m) { copy_peer_box(m, required(p), stream, form::async); });
}

// The blocking forms, as a file with a per-thread default stream calls them.
extern "C" {

cudaError_t cudaMemcpy_ptds(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return runtime_call(
      [&](machine& m) { copy(m, dst, src, count, kind, cudaStreamPerThread, form::blocking); },
      needs::context, "cudaMemcpy");
}

cudaError_t cudaMemcpy2D_ptds(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                              size_t height, cudaMemcpyKind kind) {
  return runtime_call(
      [&](machine& m) {
        copy(m, {dst, dpitch}, {src, spitch}, {width, height}, kind, cudaStreamPerThread, form::blocking);
      },
      needs::context, "cudaMemcpy2D");
}

cudaError_t cudaMemset_ptds(void* devPtr, int value, size_t count) {
  return runtime_call(
      [&](machine& m) {
        set(m, {devPtr, count}, value, {count, 1}, cudaStreamPerThread, form::blocking);
      },
      needs::context, "cudaMemset");
}

cudaError_t cudaMemset2D_ptds(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return runtime_call(
      [&](machine& m) {
        set(m, {devPtr, pitch}, value, {width, height}, cudaStreamPerThread, form::blocking);
      },
      needs::context, "cudaMemset2D");
}

cudaError_t cudaMemcpy3D_ptds(const cudaMemcpy3DParms* p) {
  return runtime_call([&](machine& m) { copy(m, required(p), cudaStreamPerThread, form::blocking); },
                      needs::context, "cudaMemcpy3D");
}

cudaError_t cudaMemcpy3DPeer_ptds(const cudaMemcpy3DPeerParms* p) {
  return runtime_call([&](machine& m) { copy_peer_box(m, required(p), cudaStreamPerThread, form::blocking); },
                      needs::context, "cudaMemcpy3DPeer");
}

cudaError_t cudaMemset3D_ptds(cudaPitchedPtr target, int value, cudaExtent size) {
  return runtime_call(
      [&](machine& m) { set_box(m, target, value, size, cudaStreamPerThread, form::blocking); },
      needs::context, "cudaMemset3D");
}

}  // extern "C"
