// The user's files that include cuguard.
#pragma once

#include <cuguard/detail/site.hpp>
#include <cuguard/detail/source_file.hpp>

#include <vector>

namespace cuguard::detail {

bool any_file_is_checked() noexcept;

/// Grows whenever a checked file with kernels is loaded.
unsigned kernel_files_loaded() noexcept;

/// One for each such file that was loaded after the first `skipped`, and is still there.
std::vector<source_file::port_finder> port_finders(unsigned skipped);

/// Warns, once, if the process holds files of both modes.
void warn_of_mixed_modes(site at);

}  // namespace cuguard::detail
