// What copies and sets mean to the checks. Each function is for work that is running.
#pragma once

#include "checks/unordered.hpp"
#include "checks/unwritten_reads.hpp"

namespace cuguard::detail::emulator {

/// For work that the calling thread is about to queue. Null if the checks are off.
std::shared_ptr<const work_origin> origin_of_work(const char* title);

void note_copy(const work_origin& origin, const copied_rows& to, const copied_rows& from, bool to_host);
void note_set(const work_origin& origin, const copied_rows& to);

}  // namespace cuguard::detail::emulator
