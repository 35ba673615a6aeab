// Copies and sets in one and two dimensions, and copies between devices.
#include "runtime/copies.hpp"
#include "runtime/runtime_call.hpp"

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

// The host does not wait, but the copy has its place in the legacy stream of all three devices.
cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return runtime_call([&](machine& m) {
    const auto ends = {m.default_stream(dstDevice, 0), m.default_stream(srcDevice, 0)};
    const auto own = m.use_uncaptured_stream(cudaStreamLegacy);
    for (const auto& end : ends) m.work.submit(*own, {nullptr, m.work.work_of(*end)});
    copy_between_devices(m, {dst, count}, {src, count}, {count, 1}, cudaStreamLegacy, form::blocking);
    for (const auto& end : ends) m.work.submit(*end, {nullptr, {own->end()}});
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

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* p, cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    m.device(required(p).dstDevice);
    m.device(p->srcDevice);
    require(!p->dstArray && !p->srcArray, cudaErrorNotSupported);
    const auto slice = [](const cudaPitchedPtr& all, const cudaPos& at, std::size_t z) {
      return rows(rows(all.ptr, all.pitch)[(at.z + z) * all.ysize + at.y] + at.x, all.pitch);
    };
    for (std::size_t z = 0; z < p->extent.depth; ++z) {
      copy_between_devices(m, slice(p->dstPtr, p->dstPos, z), slice(p->srcPtr, p->srcPos, z),
                           {p->extent.width, p->extent.height}, stream, form::async);
    }
  });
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

}  // extern "C"
