// Finds uses of one range on two streams that nothing orders.
//
// The library cannot see raw events and waits, so it does not reason about order: it observes it. Each use is
// followed by a marker, and one that conflicts with an unfinished use is also preceded by one. See
// stream_conflicts.hpp.
#pragma once

#include "report/info.hpp"

namespace cuguard::detail {

/// A transfer of a `host_buffer` that has not finished, and conflicts with the host's use of these bytes.
std::optional<use_info> transfer_in_flight(record_id id, std::uintptr_t first, std::size_t bytes,
                                           bool writes);

}  // namespace cuguard::detail
