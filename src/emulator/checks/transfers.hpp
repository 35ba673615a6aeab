// What copies and sets mean to the checks.
#pragma once

#include "checks/unordered.hpp"
#include "checks/unwritten_reads.hpp"

namespace cuguard::detail::emulator {

/// For work that the calling thread is about to queue. Null if the checks are off.
std::shared_ptr<const work_origin> origin_of_work(const char* title);

// For a call of the program's that is about to fail, since programs often ignore the status.

/// `side` is "source" or "destination".
void explain_host_pointer(const char* side, const void* address);
void explain_range(const void* address, std::size_t bytes);

// For work that is running.

void note_copy(const work_origin& origin, const copied_rows& to, const copied_rows& from, bool to_host);
void note_set(const work_origin& origin, const copied_rows& to);

}  // namespace cuguard::detail::emulator
