// Each file that includes cuguard announces itself at start-up, without calling CUDA. That is how its kernels
// find the mailbox, and how a mix of checked and release files is noticed.
#pragma once

#include <cuguard/detail/config.hpp>
#include <cuguard/detail/mailbox.hpp>
#include <cuguard/detail/shadow_kernel.hpp>

namespace cuguard::detail {

/// What the library asks of a checked file with kernels, whose copy of the runtime may be a private one.
struct file_calls {
  /// Finds the file's link on the current device.
  cudaError_t (*find_link)(void** link) = nullptr;
  /// Null on the emulator.
  cudaError_t (*start_shadow_kernel)(const shadow_job* job, unsigned blocks, cudaStream_t stream) = nullptr;
};

class source_file {
 public:
  source_file(const char* name, bool checked, file_calls calls = {}) noexcept;
  source_file(const source_file&) = delete;
  source_file& operator=(const source_file&) = delete;
  ~source_file();
};

// The library's own files serve both modes.
#if defined(CUGUARD_BUILDING_LIBRARY)
#elif CUGUARD_CHECKS && CUGUARD_KERNELS
static __device__ file_link this_files_link;
static cudaError_t find_this_files_link(void** link) {
  return cudaGetSymbolAddress(link, static_cast<const void*>(&this_files_link));
}
#ifdef CUGUARD_EMULATOR
static const source_file this_file(__BASE_FILE__, true, {find_this_files_link, nullptr});
#else
static const source_file this_file(__BASE_FILE__, true, {find_this_files_link, start_shadow_kernel});
#endif
#else
static const source_file this_file(__BASE_FILE__, CUGUARD_CHECKS);
#endif

}  // namespace cuguard::detail
