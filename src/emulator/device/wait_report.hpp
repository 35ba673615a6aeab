// Reports about kernel threads that cannot go on. They go to stderr.
#pragma once

#include <vector>

#include "device/block.hpp"

namespace cuguard::detail::emulator {

void report_deadlock(const block& stuck);
void report_grid_deadlock(const std::vector<const block*>& waiting, std::uint64_t ended_blocks);
void report_long_spin(const std::vector<const block*>& resident, std::uint64_t unstarted_blocks);
void report_endless_spin(const std::vector<const block*>& resident, std::uint64_t unstarted_blocks);
/// Any thread may call this one.
void report_long_turn(const void* kernel, double seconds);
/// About the running thread.
void report_bad_call(const char* mistake, call_site site);

}  // namespace cuguard::detail::emulator
