// All that is particular to Linux and glibc.
#pragma once

#include <cstddef>

namespace cuguard::detail::os {

/// Asks the kernel, since reading the byte here could crash.
bool can_read(const void* address) noexcept;
/// Whether the address is in any mapping, readable or not. The driver keeps device addresses in one.
bool is_mapped(const void* address) noexcept;
/// Whether the address is in the program or in a library that is still loaded.
bool is_in_loaded_module(const void* address) noexcept;

/// A function of a shared library that is loaded already, or null.
void* find_loaded_function(const char* library, const char* name) noexcept;
/// Keeps `dlclose` from unmapping this code, which threads and handlers go on running. At start-up this would
/// run the constructors of other libraries early.
void keep_this_library_loaded() noexcept;

/// How many processors the calling thread, and so any that it starts, may run on.
std::size_t processors_allowed() noexcept;

/// Calls `handler` in the child after each `fork`.
void on_fork(void (*handler)());

enum class way_out { exit, quick_exit, crash };

/// Calls `handler` as the process ends: after the destructors of the statics that are constructed from now
/// on, in `quick_exit`, and at `abort` or a crash. If it returns true, an exit status of 0 becomes 1.
void on_process_end(bool (*handler)(way_out));

}  // namespace cuguard::detail::os
