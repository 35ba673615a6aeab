#pragma once

#include <cuguard/emulator/thread.hpp>

#include "device/kernel_call.hpp"
#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {

/// Fails the call if `kernel` is no registered kernel.
kernel_signature signature_of(const void* kernel);

/// Checks a launch and gives it to a stream. It is defined with the calls that launch.
void launch_kernel(machine& m, const void* kernel, const launch_shape& shape, void** arguments,
                   cudaStream_t handle);

/// The largest block that the device and the kernel's `__launch_bounds__` allow.
unsigned most_threads(const kernel_signature& signature) noexcept;

/// What `cudaFuncSetAttribute` has set on the current device. Fails the call like `signature_of`.
kernel_settings& settings_of(machine& m, const void* kernel);

/// A kernel's registers and static shared memory are unknown here, and limit nothing.
int blocks_per_multiprocessor(machine& m, const void* kernel, int threads, std::size_t shared_bytes);

}  // namespace cuguard::detail::emulator
