// How a thread ends its kernel with an error.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <cstdlib>
#include <cuguard/emulator/thread.hpp>

namespace cuguard::detail::emulator {

/// Ends the running kernel with an error that lasts until the process ends.
[[noreturn]] void abort_kernel(cudaError_t status) noexcept;

/// Reports the access if the kernel is being checked, and makes it fail as on a card.
[[noreturn]] void reject_misaligned(const void* address, std::size_t alignment) noexcept;

/// A card wants an access aligned to its size, where a CPU would carry on.
template <class T>
void require_aligned(const T* address) noexcept {
  if (reinterpret_cast<std::uintptr_t>(address) % sizeof(T) != 0 && in_kernel())
    reject_misaligned(address, sizeof(T));
}

}  // namespace cuguard::detail::emulator

[[noreturn]] inline void __trap() noexcept {
  // The host gets here through the `__CUDA_ARCH__` branch of a `__host__ __device__` function.
  if (!cuguard::detail::emulator::in_kernel()) std::abort();
  cuguard::detail::emulator::abort_kernel(cudaErrorLaunchFailure);
}
