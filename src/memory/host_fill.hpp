#pragma once

#include "cuda/capture.hpp"

#include <vector>

namespace cuguard::detail {

/// The filling of host memory with a value of any size.
struct host_fill {
  std::byte* first;
  std::size_t n;
  std::vector<std::byte> value;

  void run() const;
};

/// Has a host function of the stream run it.
void enqueue_host_fill(host_fill fill, const work_stream& stream);

}  // namespace cuguard::detail
