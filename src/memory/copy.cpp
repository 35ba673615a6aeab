#include "memory/copy.hpp"

#include <vector>

namespace cuguard::detail {

cudaError_t enqueue_copy(const copy_side& to, const copy_side& from, std::size_t width, std::size_t rows,
                         const work_stream& stream) noexcept {
  // Only the peer calls reach a pool on another device, and only the others can be captured.
  if (!to.device || !from.device || *to.device == *from.device || stream.captured()) {
    // Naming the direction spares the driver two look-ups.
    const cudaMemcpyKind kind = to.device && from.is_on_host   ? cudaMemcpyHostToDevice
                                : from.device && to.is_on_host ? cudaMemcpyDeviceToHost
                                                               : cudaMemcpyDefault;
    return rows == 1 ? cudaMemcpyAsync(to.data, from.data, width, kind, stream.handle())
                     : cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, width, rows,
                                         cudaMemcpyDefault, stream.handle());
  }
  if (rows == 1)
    return cudaMemcpyPeerAsync(to.data, *to.device, from.data, *from.device, width, stream.handle());
  cudaMemcpy3DPeerParms copy{};
  copy.dstPtr = {to.data, to.pitch, width, rows};
  copy.dstDevice = *to.device;
  copy.srcPtr = {from.data, from.pitch, width, rows};
  copy.srcDevice = *from.device;
  copy.extent = {width, rows, 1};
  return cudaMemcpy3DPeerAsync(&copy, stream.handle());
}

std::byte* copy_for_graph(const std::byte* first, std::size_t bytes, const work_stream& stream) {
  return give_to_graph(std::make_unique<std::vector<std::byte>>(first, first + bytes), stream.handle())
      .data();
}

}  // namespace cuguard::detail
