#pragma once

#include "cuda/capture.hpp"

#include <cstddef>

namespace cuguard::detail {

struct fill_target {
  std::byte* data;
  std::size_t cols;
  std::size_t rows = 1;
  std::size_t pitch = 0;
};

/// Queues the filling of device memory with a value of any size. What lies between the rows is left alone.
/// `value` may die on return, also in a capture.
cudaError_t enqueue_fill(fill_target to, const std::byte* value, std::size_t value_bytes,
                         const work_stream& stream);

}  // namespace cuguard::detail
