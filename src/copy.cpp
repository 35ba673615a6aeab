#include "copy.hpp"

#include "runtime.hpp"

namespace cuguard::detail {

cudaError_t enqueue_copy(const copy_side& to, const copy_side& from, std::size_t width, std::size_t rows,
                         cudaStream_t stream) noexcept {
  // Only the peer calls reach a pool on another device, and only the others can be captured.
  if (!to.device || !from.device || *to.device == *from.device || is_capturing(stream)) {
    return rows == 1 ? cudaMemcpyAsync(to.data, from.data, width, cudaMemcpyDefault, stream)
                     : cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, width, rows,
                                         cudaMemcpyDefault, stream);
  }
  if (rows == 1) return cudaMemcpyPeerAsync(to.data, *to.device, from.data, *from.device, width, stream);
  cudaMemcpy3DPeerParms copy{};
  copy.dstPtr = {to.data, to.pitch, width, rows};
  copy.dstDevice = *to.device;
  copy.srcPtr = {from.data, from.pitch, width, rows};
  copy.srcDevice = *from.device;
  copy.extent = {width, rows, 1};
  return cudaMemcpy3DPeerAsync(&copy, stream);
}

}  // namespace cuguard::detail
