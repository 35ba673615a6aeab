// Copies between layouts of any strides, element for element in row-major order.
#pragma once

#include "memory/copy.hpp"
#include "memory/layout.hpp"

namespace cuguard::detail {

/// A layout, and its device if it is in device memory.
struct placed_layout {
  layout elements;
  std::optional<int> device;
};

/// Queues as few two-dimensional copies as will do. Along an axis that only one side reverses or repeats,
/// each index needs its own. The sides have the same size, and equal extents unless one has a single axis.
cudaError_t enqueue_strided_copy(const placed_layout& to, const placed_layout& from,
                                 const work_stream& stream);

/// The same for a copy to or from host memory without gaps, which it waits for. The elements travel in the
/// order that they have on the device and are rearranged on the host, so no stride makes it slow.
cudaError_t upload_rearranged(const placed_layout& to, const std::byte* from, const work_stream& stream);
cudaError_t download_rearranged(std::byte* to, const placed_layout& from, const work_stream& stream);

}  // namespace cuguard::detail
