#include "api/call.hpp"
#include "checks/memory_space.hpp"
#include "records/streams.hpp"

#include <cuguard/managed_buffer.hpp>

namespace cuguard::detail {
namespace {

/// `device` may be `cudaCpuDeviceId`.
cudaError_t enqueue_prefetch(const void* data, std::size_t bytes, int device, cudaStream_t stream) {
#if CUGUARD_CUDA_13
  cudaMemLocation location{};
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return cudaMemPrefetchAsync(data, bytes, location, 0, stream);
#else
  return cudaMemPrefetchAsync(data, bytes, device, stream);
#endif
}

}  // namespace

void prefetch(const allocation& buffer, std::size_t bytes, prefetch_to where, const stream_ref& on, site at) {
  const call_site call{where == prefetch_to::host ? "prefetch_to_host" : "prefetch", at};
  public_call(call, [&] {
    shared_stream::expect_alive(on, at);
    expect_allocated({bytes_of(buffer.data()), bytes, 1, 0, true, buffer.from().id, &buffer},
                     {"the buffer", call.name}, at);
    const device_scope scope(shared_stream::device_of(on));
    int device = 0;
    int migrates_on_demand = 0;
    check_cuda(cudaGetDevice(&device));
    check_cuda(cudaDeviceGetAttribute(&migrates_on_demand, cudaDevAttrConcurrentManagedAccess, device));
    // A prefetch is only a hint, so it is left out where the runtime would refuse it.
    if (bytes == 0 || migrates_on_demand == 0 || work_stream(on.get()).captured()) return;
    check_cuda(enqueue_prefetch(buffer.data(), bytes, where == prefetch_to::host ? cudaCpuDeviceId : device,
                                on.get()));
  });
}

}  // namespace cuguard::detail
