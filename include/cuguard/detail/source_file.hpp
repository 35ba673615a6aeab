// Each file that includes cuguard announces itself at start-up, without calling CUDA. That is how its kernels
// find the mailbox, and how a mix of checked and release files is noticed.
#pragma once

#include <cuguard/detail/config.hpp>
#include <cuguard/detail/mailbox.hpp>

namespace cuguard::detail {

class source_file {
 public:
  /// Finds the file's link on the current device.
  using link_finder = cudaError_t (*)(void** link);

  source_file(const char* name, bool checked, link_finder find_link) noexcept;
  source_file(const source_file&) = delete;
  source_file& operator=(const source_file&) = delete;
  ~source_file();
};

// The library's own files serve both modes.
#if defined(CUGUARD_BUILDING_LIBRARY)
#elif CUGUARD_CHECKS && CUGUARD_KERNELS
static __device__ file_link this_files_link;
static const source_file this_file(__BASE_FILE__, true, [](void** link) {
  return cudaGetSymbolAddress(link, static_cast<const void*>(&this_files_link));
});
#else
static const source_file this_file(__BASE_FILE__, CUGUARD_CHECKS, nullptr);
#endif

}  // namespace cuguard::detail
