#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <optional>

namespace cuguard::detail {

struct copy_side {
  std::byte* data;
  std::size_t pitch;          // Not used for a single row.
  std::optional<int> device;  // If it is device memory.
};

/// Queues a copy of `rows` runs of `width` bytes, between any two memory spaces or devices.
cudaError_t enqueue_copy(const copy_side& to, const copy_side& from, std::size_t width, std::size_t rows,
                         cudaStream_t stream) noexcept;

}  // namespace cuguard::detail
