// The user's files that include cuguard.
#pragma once

#include <cuguard/detail/site.hpp>
#include <cuguard/detail/source_file.hpp>

#include <vector>

namespace cuguard::detail {

void add_source_file(const source_file& file, const char* name, bool checked, file_calls calls);
void remove_source_file(const source_file& file) noexcept;

/// The library's one source for the build mode: whether any file of the program is a checked one.
bool checks_are_on() noexcept;
/// Whether those checks also follow what is alive, written and in use on each stream.
bool tracking_is_on();

/// Grows whenever a checked file with kernels is loaded.
unsigned kernel_files_loaded() noexcept;

struct kernel_file {
  const source_file* file;
  unsigned number;  // Counted from 0, in the order of loading.
  file_calls calls;
};

/// Those that are still loaded.
std::vector<kernel_file> kernel_files();

/// Warns, once, if the process holds files of both modes.
void warn_of_mixed_modes(site at);

}  // namespace cuguard::detail
