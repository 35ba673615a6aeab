// The emulator is written to the newest runtime. These are the names that older headers lack.
#pragma once

#include <cstddef>
#include <cuguard/detail/toolkit.hpp>

#if !CUGUARD_CUDA_12_3
enum { cudaGraphDependencyTypeDefault };

struct cudaGraphEdgeData {
  unsigned char from_port, to_port, type, reserved[5];
};

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t, cudaGraph_t, const cudaGraphNode_t*,
                                          const cudaGraphEdgeData*, size_t, cudaStreamCaptureMode);
#endif

#if !CUGUARD_CUDA_12_8
cudaError_t cudaStreamGetDevice(cudaStream_t, int*);
#endif

namespace cuguard::detail::emulator {

#if CUGUARD_CUDA_12_2
inline constexpr cudaMemLocation host_location{cudaMemLocationTypeHost, 0};
#else
// These headers cannot name the host. Nothing moves in the emulator, so any valid place does as well.
inline constexpr cudaMemLocation host_location{cudaMemLocationTypeDevice, 0};
#endif

// By number, since older headers have no names for them.
inline constexpr int last_location = 4;
inline constexpr int carveout_attribute = 14;

/// 0 for no limit.
inline std::size_t largest_size_of([[maybe_unused]] const cudaMemPoolProps& pool) {
#if CUGUARD_CUDA_12_2
  return pool.maxSize;
#else
  return 0;
#endif
}

}  // namespace cuguard::detail::emulator
