// Large copies between pageable memory and a device. The runtime stages those through pinned memory on one
// thread, whose `memcpy` is several times slower than the bus. Here several threads share that work.
#pragma once

#include "cuda/capture.hpp"

namespace cuguard::detail {

struct staged_copy {
  std::byte* to;
  const std::byte* from;
  std::size_t bytes;
  bool uploads;
};

/// Below this, starting the threads costs more than they save.
inline constexpr std::size_t least_staged = std::size_t{8} << 20;

/// Copies after what is queued on `stream`, and returns once the data has arrived. Returns false, having done
/// nothing, where the runtime's own copy should be used.
bool copy_staged(const staged_copy& copy, const work_stream& stream);

}  // namespace cuguard::detail
