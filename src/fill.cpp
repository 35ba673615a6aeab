#include "fill.hpp"

#include "runtime.hpp"

#include <algorithm>
#include <vector>

namespace cuguard::detail {
namespace {

/// Up to this size the runtime takes pageable memory without waiting for the stream.
constexpr std::size_t seed_bytes = 32 << 10;

cudaError_t seed(std::byte* data, std::size_t n, const std::byte* value, std::size_t value_bytes,
                 cudaStream_t stream) {
  if (is_capturing(stream)) {
    // A captured copy would read the host at every replay, whereas a memset keeps its byte.
    cudaError_t status = cudaSuccess;
    for (std::size_t i = 0; i < value_bytes && status == cudaSuccess; ++i) {
      status = cudaMemset2DAsync(data + i, value_bytes, static_cast<int>(value[i]), 1, n, stream);
    }
    return status;
  }
  std::vector<std::byte> pattern(n * value_bytes);
  for (std::size_t i = 0; i < n; ++i) std::copy_n(value, value_bytes, &pattern[i * value_bytes]);
  return cudaMemcpyAsync(data, pattern.data(), pattern.size(), cudaMemcpyDefault, stream);
}

/// Writes the first elements, then doubles what is written, along the first row and then down the rows.
cudaError_t fill_by_doubling(const fill_target& to, const std::byte* value, std::size_t value_bytes,
                             cudaStream_t stream) {
  const std::size_t width = to.cols * value_bytes;
  const std::size_t seeded = std::clamp<std::size_t>(seed_bytes / value_bytes, 1, to.cols);
  cudaError_t status = seed(to.data, seeded, value, value_bytes, stream);
  for (std::size_t done = seeded * value_bytes; done < width && status == cudaSuccess; done *= 2) {
    status =
        cudaMemcpyAsync(to.data + done, to.data, std::min(done, width - done), cudaMemcpyDefault, stream);
  }
  for (std::size_t done = 1; done < to.rows && status == cudaSuccess; done *= 2) {
    status = cudaMemcpy2DAsync(to.data + done * to.pitch, to.pitch, to.data, to.pitch, width,
                               std::min(done, to.rows - done), cudaMemcpyDefault, stream);
  }
  return status;
}

}  // namespace

cudaError_t enqueue_fill(fill_target to, const std::byte* value, std::size_t value_bytes,
                         cudaStream_t stream) {
  if (to.cols == 0 || to.rows == 0) return cudaSuccess;
  if (to.pitch == to.cols * value_bytes) to = {to.data, to.cols * to.rows};

  if (std::all_of(value, value + value_bytes, [&](std::byte b) { return b == *value; })) {
    const auto byte = static_cast<int>(*value);
    const std::size_t width = to.cols * value_bytes;
    return to.rows == 1 ? cudaMemsetAsync(to.data, byte, width, stream)
                        : cudaMemset2DAsync(to.data, to.pitch, byte, width, to.rows, stream);
  }
  return fill_by_doubling(to, value, value_bytes, stream);
}

}  // namespace cuguard::detail
