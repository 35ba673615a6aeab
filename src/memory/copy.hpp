#pragma once

#include "cuda/capture.hpp"

#include <cstddef>
#include <optional>

namespace cuguard::detail {

struct copy_side {
  std::byte* data;
  std::size_t pitch;          // Not used for a single row.
  std::optional<int> device;  // If it is device memory.
  bool is_on_host = false;
};

/// Queues a copy of `rows` runs of `width` bytes, between any two memory spaces or devices.
cudaError_t enqueue_copy(const copy_side& to, const copy_side& from, std::size_t width, std::size_t rows,
                         const work_stream& stream) noexcept;

/// A graph reads its source at each replay, and pageable memory is free to die before then. Returns a copy
/// that lives as long as the graph which `stream` is capturing.
std::byte* copy_for_graph(const std::byte* first, std::size_t bytes, const work_stream& stream);

}  // namespace cuguard::detail
