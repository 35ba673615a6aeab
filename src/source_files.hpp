// The user's files that include cuguard.
#pragma once

#include <cuguard/detail/site.hpp>
#include <cuguard/detail/source_file.hpp>

#include <vector>

namespace cuguard::detail {

bool any_file_is_checked() noexcept;

/// Grows whenever a checked file with kernels is loaded.
unsigned kernel_files_loaded() noexcept;

struct kernel_file {
  const source_file* file;
  unsigned number;  // Counted from 0, in the order of loading.
  source_file::port_finder find_port;
};

/// Those that are still loaded.
std::vector<kernel_file> kernel_files();

/// Warns, once, if the process holds files of both modes.
void warn_of_mixed_modes(site at);

}  // namespace cuguard::detail
