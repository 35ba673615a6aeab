#pragma once

#include <driver_types.h>

namespace cuguard::detail::emulator {

/// What a stream means in a file with a per-thread default stream.
inline cudaStream_t per_thread(cudaStream_t stream) noexcept { return stream ? stream : cudaStreamPerThread; }

}  // namespace cuguard::detail::emulator
