// Reports about kernel threads that cannot go on. They go to stderr.
#pragma once

#include <vector>

#include "device/block.hpp"

namespace cuguard::detail::emulator {

void report_deadlock(const block& stuck);
void report_endless_spin(const std::vector<const block*>& resident, std::uint64_t unstarted_blocks);
/// About the running thread.
void report_bad_call(const char* mistake, call_site site);

}  // namespace cuguard::detail::emulator
