// Hands a kernel to the copy of the runtime that knows it, and finds out why that refuses one.
#pragma once

#include "report/info.hpp"

#include <cuguard/launch.hpp>

namespace cuguard::detail {

/// Whether the launch is cooperative, or asks for clusters.
inline bool is_grouped(const launch_info& launch) { return launch.cooperative || launch.cluster.x != 0; }

/// Whether the device has what such a launch asks for.
bool device_supports_grouping(const launch_info& launch) noexcept;

cudaError_t start_grouped_kernel(const kernel_ref& kernel, const launch_info& launch, void** values);

inline cudaError_t start_kernel(const kernel_ref& kernel, const launch_info& launch, void** values) {
  if (is_grouped(launch)) return start_grouped_kernel(kernel, launch, values);
  return kernel.runtime.launch(kernel.address, launch.grid, launch.block, values, launch.shared_bytes,
                               launch.stream);
}

/// Whether a launch that returned this had a shape or a size that it may not have.
bool blames_configuration(cudaError_t status) noexcept;

/// Throws `bad_launch` with the cause. `status` is `cudaSuccess` if the runtime never saw the launch.
[[noreturn]] void throw_bad_launch(cudaError_t status, const kernel_ref& kernel, const launch_info& launch);

}  // namespace cuguard::detail
